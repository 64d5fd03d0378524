"""The C++ compiler and CMake."""

import re

from ..base.notes import Note, ResolveError, error, note, warning
from ..base.system import System
from ..cpu.compiler import find
from ..resolver.facts import CPU, working_on
from .case import Case, Checked

_UPGRADE = "python3 -m pip install cmake"


def check(case: Case) -> Checked:
    (cxx, cxx_notes), (cmake, cmake_notes) = _cxx(case), _cmake(case.system)
    return Checked([("C++", cxx), ("CMake", cmake)], cxx_notes + cmake_notes)


def _cxx(case: Case) -> tuple[str, list[Note]]:
    try:
        with working_on(CPU):  # so that it is known as the resolver's own failure
            compiler = case.facts.cxx or find((), case.request.cpu.cxx, case.system)
    except ResolveError as failure:
        return "broken", list(failure.notes)
    if compiler is None:
        fix = case.system.platform.how_to_get_a_compiler
        return "none", [error("missing-compiler", "there is no C++ compiler on PATH", fix)]
    output = case.system.run([*compiler.command, "--version"])
    banner = (output.out or output.err).strip().partition("\n")[0]
    return f"{banner[:80]}, {compiler}", []


def _cmake(system: System) -> tuple[str, list[Note]]:
    program = system.which("cmake")
    said = system.run([program, "--version"], seconds=10).out if program else ""
    found = re.search(r"version ([0-9]+)\.([0-9]+)\S*", said)
    if found is None:
        return "none", [note("no-cmake", "there is no working CMake on PATH", _UPGRADE)]
    version, name = (int(found[1]), int(found[2])), found[0].removeprefix("version ")
    notes = []
    if version < (3, 18):
        notes = [error("cmake-too-old", f"CMake {name} cannot set CUDA architectures", _UPGRADE)]
    elif version < (3, 24):
        message = f"CMake {name} is too old for `native`, and hands nvcc 'compute_native'"
        other = (
            ", or configure with `cmake $(archresolve --cmake-args)`" if version >= (3, 19) else ""
        )
        notes = [warning("cmake-lacks-native", message, _UPGRADE + other)]
    return f"{name}, {program}", notes
