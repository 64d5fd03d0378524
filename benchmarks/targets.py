"""Configuring many targets over a core of 100 chained libraries: targets.py [CMAKE]

Each route is held against the plain configure of the same project, in a fresh folder.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE, in_turns

PROJECT = """cmake_minimum_required(VERSION 3.19)
project(many CXX)
if(CALL)
    include(ArchResolve)
    archresolve_cpu()
endif()
add_library(core0 STATIC a.cpp)
target_compile_options(core0 PUBLIC -march=native)
foreach(number RANGE 1 99)
    math(EXPR previous "${number} - 1")
    add_library(core${number} STATIC a.cpp)
    target_link_libraries(core${number} PUBLIC core${previous})
endforeach()
foreach(number RANGE 1 ${COUNT})
    add_library(leaf${number} STATIC a.cpp)
    target_link_libraries(leaf${number} PRIVATE core99)
endforeach()
"""


def printed(*arguments: str) -> str:
    return subprocess.check_output([*ARCHRESOLVE, "--cuda", "off", *arguments], text=True).strip()


cmake = sys.argv[1] if sys.argv[1:] else "cmake"
print(subprocess.check_output([cmake, "--version"], text=True).splitlines()[0])
routes = {
    "plain": [],
    "--cmake-args": printed("--cmake-args").split(),
    "archresolve_cpu()": [
        "-DCALL=ON",
        f"-DCMAKE_MODULE_PATH={printed('--print', 'cmake-dir')}",
        f"-DArchResolve_PYTHON={sys.executable}",
    ],
}
with tempfile.TemporaryDirectory() as folder:
    build = Path(folder, "build")
    Path(folder, "CMakeLists.txt").write_text(PROJECT)
    Path(folder, "a.cpp").touch()
    for count in (200, 2000):
        print(f"{count} targets")
        configure = [cmake, "-S", folder, "-B", build, "-G", "Ninja", f"-DCOUNT={count}"]
        commands = {name: [*configure, *arguments] for name, arguments in routes.items()}
        costs = in_turns(commands, 3, before=lambda: shutil.rmtree(build, ignore_errors=True))
        allowed = 1.5 * costs["plain"].seconds + 1
        for name in list(routes)[1:]:
            print(f"{name} / (1.5 plain + 1 s) = {costs[name].seconds / allowed:.2f} (aim: 1)")
