"""A fresh configure with both calls against one with `native`: configure.py [CMAKE]"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE, in_turns, ratio

HEADS = {
    "native": "set(CMAKE_CUDA_ARCHITECTURES native)\nproject(p CXX CUDA)",
    "calls after project()": (
        "project(p CXX CUDA)\ninclude(ArchResolve)\narchresolve_cuda()\narchresolve_cpu()"
    ),
    "calls around enable_language()": (
        "project(p CXX)\ninclude(ArchResolve)\narchresolve_cuda()\nenable_language(CUDA)\n"
        "archresolve_cpu()"
    ),
}

cmake = sys.argv[1] if sys.argv[1:] else "cmake"
print(subprocess.check_output([cmake, "--version"], text=True).splitlines()[0])
module = subprocess.check_output([*ARCHRESOLVE, "--print", "cmake-dir"], text=True).strip()
with tempfile.TemporaryDirectory() as folder:
    build, commands = Path(folder, "build"), {}
    for number, (name, head) in enumerate(HEADS.items()):
        source = Path(folder, str(number))
        source.mkdir()
        (source / "k.cu").touch()
        text = f"cmake_minimum_required(VERSION 3.24)\n{head}\nadd_library(k k.cu)\n"
        (source / "CMakeLists.txt").write_text(text)
        ours = [f"-DCMAKE_MODULE_PATH={module}", f"-DArchResolve_PYTHON={sys.executable}"]
        commands[name] = [cmake, "-S", source, "-B", build, "-G", "Ninja", *ours]
    costs = in_turns(commands, rounds=3, before=lambda: shutil.rmtree(build, ignore_errors=True))
for name in list(HEADS)[1:]:
    ratio(costs, name, "native", "0.6")
