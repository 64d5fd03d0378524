"""Reading a project's CMake files as text, for the little that CMake cannot tell as it runs."""

import functools
import os
import re
from collections.abc import Iterator

from ..base.system import System
from ..flags.protocol import GpuHardware

_DEEPEST = 3  # what matters here stands near the top, and a large tree takes seconds to walk


def with_default_list(hardware: GpuHardware, source_dir: str, system: System) -> str:
    """All the code of a project that sets CMake's list of architectures. Otherwise nothing."""
    code = _code(source_dir, system)
    assignment = rf"(?i:set\s*\(|APPEND|PREPEND)\s*CMAKE_{hardware.LANGUAGE}_ARCHITECTURES\s"
    return code if re.search(assignment, code) else ""


def may_have_refined_default(hardware: GpuHardware, source_dir: str, system: System) -> bool:
    """Only a hint: CMake then lets the project set its default, and so learns what it really is."""
    if not hardware.REFINEMENT:
        return False
    return bool(re.search(hardware.REFINEMENT, with_default_list(hardware, source_dir, system)))


def writes_out_options(source_dir: str, system: System) -> bool:
    """file(GENERATE) refuses a target's options if they differ from one language to another."""
    code = _code(source_dir, system)
    return "GENERATE" in code and bool(re.search(r"TARGET_PROPERTY:\S*COMPILE_OPTIONS", code))


@functools.cache
def _code(source_dir: str, system: System) -> str:
    texts = (system.read(path) or "" for path in _cmake_files(source_dir))
    return re.sub(r"(?m)(^|\s)#.*", "", "\n".join(texts))


def _cmake_files(top: str) -> Iterator[str]:
    for folder, subfolders, files in os.walk(top):
        if folder != top and ("CMakeCache.txt" in files or "CMakeFiles" in subfolders):
            subfolders.clear()  # a build folder
            continue
        if folder[len(top) :].count(os.sep) >= _DEEPEST:
            subfolders.clear()
        subfolders[:] = [name for name in subfolders if name[0] != "." and name != "CMakeFiles"]
        for name in files:
            if name == "CMakeLists.txt" or name.endswith(".cmake"):
                yield os.path.join(folder, name)
