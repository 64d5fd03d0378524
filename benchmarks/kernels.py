"""The speed of code built with our flags against -march=native: kernels.py [COMPILER...]"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import archresolve

KERNELS = ("float", "int8 dot product", "bit counting")
SOURCE = Path(__file__).with_suffix(".cpp")

for compiler in sys.argv[1:] or ["g++"]:
    ours = archresolve.resolve(cpu="native", cuda="off", cxx=compiler).cpu.flags
    with tempfile.TemporaryDirectory() as folder:
        programs = {f"{folder}/ours": ours, f"{folder}/native": ["-march=native"]}
        for program, flags in programs.items():
            subprocess.run([compiler, "-O3", *flags, SOURCE, "-o", program], check=True)
        runs: dict[str, list[list[float]]] = {program: [] for program in programs}
        for _ in range(15):
            for program in programs:
                runs[program].append(list(map(float, subprocess.check_output([program]).split())))
    best = [list(map(statistics.median, zip(*each, strict=True))) for each in runs.values()]
    for kernel, with_ours, with_native in zip(KERNELS, *best, strict=True):
        print(f"{compiler:14}{kernel:18}{with_native / with_ours:6.3f} of native speed (aim: 0.98)")
