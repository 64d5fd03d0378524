"""What the CPU guard adds to the start of a program."""

import subprocess
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE, in_turns, ratio

PROJECT = """cmake_minimum_required(VERSION 3.19)
project(p C)
include(ArchResolve)
archresolve_cpu()
add_executable(bare main.c)
add_executable(guarded main.c)
archresolve_cpu_guard(guarded)
"""

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "CMakeLists.txt").write_text(PROJECT)
    Path(folder, "main.c").write_text("int main(void) { return 0; }\n")
    for command in (["-S", folder, "-B", folder], ["--build", folder]):
        subprocess.run(
            [*ARCHRESOLVE, "run", "--", "cmake", *command], capture_output=True, check=True
        )
    costs = in_turns({name: [f"{folder}/{name}"] for name in ("bare", "guarded")}, rounds=1000)
ratio(costs, "guarded", "bare", "none")
added = costs["guarded"].seconds - costs["bare"].seconds
print(f"the guard adds {added * 1000:.2f} ms (aim: 1)")
