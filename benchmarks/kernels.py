"""The speed of code built with our flags against -march=native: kernels.py [COMPILER...]"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import archresolve

KERNELS = ("float", "int8 dot product", "bit counting")
SOURCE = Path(__file__).with_suffix(".cpp")


def times(program: str) -> list[float]:
    return list(map(float, subprocess.check_output([program]).split()))


for compiler in sys.argv[1:] or ["g++"]:
    flags = archresolve.resolve(cpu="native", cuda="off", cxx=compiler).cpu.flags
    with tempfile.TemporaryDirectory() as folder:
        programs = {f"{folder}/ours": flags, f"{folder}/native": ["-march=native"]}
        for program, options in programs.items():
            subprocess.run([compiler, "-O3", *options, SOURCE, "-o", program], check=True)
        # A shared machine's speed drifts, so each ratio is taken between neighbouring runs.
        pairs = [[times(program) for program in programs] for _ in range(151)]
    for index, kernel in enumerate(KERNELS):
        ratio = statistics.median(native[index] / ours[index] for ours, native in pairs)
        print(f"{compiler:14}{kernel:18}{ratio:6.3f} of native speed (aim: 0.98)")
