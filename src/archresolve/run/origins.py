"""Telling where in a build a compiler call comes from."""

import os
import re

from ..base.environment import EXPORT_MARK
from ..base.system import System
from ..flags.call import Call
from .channel import Started

_CMAKE_PROBE = re.compile(
    r"/CMakeFiles/(CMakeScratch|CMakeTmp|_CMakeLTOTest|Check\w+(/|$)|\d+\.\d+)"
)
# Meson's, autoconf's, and a Makefile's.
_OTHER_PROBE = re.compile(r"/meson-private/|/tmp\w+/testfile\.\w+$|/conftest\.\w+$|^/dev/null$")
_CMAKE_OBJECT = re.compile(r"CMakeFiles/([^/]+)\.dir/(.*)")
_CONFIGURING = EXPORT_MARK + "CONFIGURING"  # from cmake/apply/start.cmake


def is_probe(call: Call, started: Started) -> bool:
    """A configure's test of the compiler, which is no part of what gets built."""
    paths = [os.path.join(started.folder, name) for name in (call.output, *call.inputs)]
    return any(_CMAKE_PROBE.search(path) or _OTHER_PROBE.search(path) for path in paths)


def were_removed(source: str, output: str, folder: str) -> bool:
    """As a probe's files are. pip removes a real build's too, but together with its folder."""
    return os.path.isdir(folder) and not (os.path.exists(source) or os.path.exists(output))


def is_settled_by_cmake(call: Call, started: Started, request: str, system: System) -> bool:
    """Whether archresolve has dealt with this line in CMake, where it saw the whole project."""
    if started.env.get(_CONFIGURING) and _CMAKE_PROBE.search(started.folder):
        return True
    found = _CMAKE_OBJECT.search(call.output)
    if found is None:
        return False
    target, name = found[1], os.path.basename(found[2])
    if name.startswith((f"{target}_generated_", f"{target}_intermediate_link")):  # FindCUDA's
        return False
    folder = started.folder
    while (cache := system.read(os.path.join(folder, "CMakeCache.txt"))) is None:
        if folder == os.path.dirname(folder):
            return False
        folder = os.path.dirname(folder)
    if not os.path.isdir(os.path.join(folder, "CMakeFiles", "archresolve")):
        return False
    remembered = re.search(r"^_ArchResolve_REQUEST:\w+=(.*)$", cache, re.M)
    return request == "auto" or (remembered is not None and remembered[1] == request)
