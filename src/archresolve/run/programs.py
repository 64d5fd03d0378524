"""Telling a compiler from the other programs whose names resemble one's."""

import os
import re
from typing import NamedTuple

from ..base.system import System
from .channel import Started

_COMPILER = re.compile(
    # Before `cc`, only a target's name counts: idl-to-cc is no compiler.
    r"(?:.+-(?=[ng]|cl)|.*(?:linux|none|elf|mingw).*-)?(nvcc|gcc|g\+\+|cc|c\+\+|clang|clang\+\+)"
    r"(?:-[\d.]+)?(?:-posix|-win32)?(?:\.real|\.orig|\.bin)?"
)
# A cache has to hash the line that is really compiled, so it is the one whose line is rewritten.
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")


class Program(NamedTuple):
    path: str
    first_option: int  # where the compiler's own words begin
    is_nvcc: bool

    @property
    def identity(self) -> str:
        """The same for each name of one compiler."""
        real = os.path.realpath(self.path)
        return self.path if os.path.basename(real) in _LAUNCHERS else real


def compiler_of(started: Started) -> Program | None:
    """None also for a wrapper script: the compiler that it starts will show the whole line."""
    path = os.path.join(started.folder, started.program)
    if not _is_same_file(path, started.executable):
        return None
    name = os.path.basename(path)
    if name in _LAUNCHERS:
        return _behind_launcher(started)
    # A link may have any name, but clang-cl and clang-cpp are clang with other options.
    found = _COMPILER.fullmatch(name)
    if not found and "clang" not in name:
        found = _COMPILER.fullmatch(os.path.basename(started.executable))
    return Program(path, 1, found[1] == "nvcc") if found else None


def is_ccache_for_a_wrapper(started: Started) -> bool:
    """Such as `ccache mpicc`, given that compiler_of() found none."""
    if os.path.basename(started.program) != "ccache":
        return os.path.basename(started.executable) == "ccache"  # by a link with the wrapper's name
    return len(started.words) > 1 and not started.words[1].startswith("-")


def is_behind_sccache(started: Started, system: System) -> bool:
    """A static sccache is not seen itself, and would keep our object under the line's old hash."""
    return (system.read(f"/proc/{started.parent}/comm") or "").strip() == "sccache"


def on_path_of(started: Started, name: str) -> str | None:
    """The program that this one would start by that name."""
    if "/" in name:
        name = os.path.join(started.folder, name)
    folders = (os.path.join(started.folder, each) for each in started.env.paths("PATH"))
    return System({"PATH": os.pathsep.join(folders)}).which(name)


def _behind_launcher(started: Started) -> Program | None:
    for number, word in enumerate(started.words[1:], 1):
        name = os.path.basename(word)
        if name in _LAUNCHERS or re.fullmatch(r"\w+=.*", word):  # ccache takes its settings so
            continue
        found, path = _COMPILER.fullmatch(name), on_path_of(started, word)
        return Program(path, number + 1, found[1] == "nvcc") if found and path else None
    return None


def _is_same_file(path: str, executable: str) -> bool:
    try:
        return os.path.samefile(path, executable or path)  # with no /proc, it is not known
    except OSError:
        return False
