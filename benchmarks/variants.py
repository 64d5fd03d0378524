"""archresolve_cpu_variants() against -march=native and `portable`: variants.py [COMPILER...]"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE

KERNELS = ("float", "half", "int8")
PROGRAMS = ("variants", "native", "portable")
LEVELS = "x86-64-v3;x86-64-v3+avxvnni;x86-64-v4+avx512vnni"


def times(program: str) -> list[float]:
    return list(map(float, subprocess.check_output([program]).split()))


modules = subprocess.check_output([*ARCHRESOLVE, "--print", "cmake-dir"], text=True).strip()
for compiler in sys.argv[1:] or ["g++"]:
    with tempfile.TemporaryDirectory() as folder:
        defines = [f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_MODULE_PATH={modules}"]
        defines += [
            "-DCMAKE_BUILD_TYPE=Release",
            "-DARCHRESOLVE_CPU=portable",
            f"-DLEVELS={LEVELS}",
        ]
        source = str(Path(__file__).with_suffix(""))
        for words in (["-S", source, "-B", folder, *defines], ["--build", folder]):
            subprocess.run(["cmake", *words], check=True, stdout=subprocess.DEVNULL)
        # A shared machine's speed drifts, so each ratio is taken between neighbouring runs.
        rounds = [[times(f"{folder}/{name}") for name in PROGRAMS] for _ in range(101)]
    for index, kernel in enumerate(KERNELS):
        of_native = statistics.median(native[index] / ours[index] for ours, native, _ in rounds)
        gain = statistics.median(portable[index] / ours[index] for ours, _, portable in rounds)
        ratios = f"{of_native:5.2f} of native (aim: 0.95),{gain:5.1f} times portable"
        print(f"{compiler:12}{kernel:7}{ratios}")
    added = statistics.median(ours[-1] - native[-1] for ours, native, _ in rounds)
    print(f"{compiler:12}a call gains {added * 1e9:.2f} ns (aim: 2)")
