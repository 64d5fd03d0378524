"""OpenCV."""

from ...cpu.plan import CpuPlan
from ...cuda.plan import CudaPlan
from .entry import Entry, Options, first_fitting

# The first that the CPU has. Each implies those after it.
_BASELINES = {
    "AVX512_SKX": "avx512f avx512bw avx512cd avx512dq avx512vl",
    "AVX2": "avx2 fma f16c",
    "AVX": "avx",
    "SSE4_2": "sse4.2",
    "SSE3": "sse3",
    "SSE2": "sse2",
}


def _cuda(cuda: CudaPlan) -> Options:
    # With dots: it takes a bare 100, 110 or 120 for the long gone 1.0, and refuses it.
    real = dict.fromkeys(str(t.capability) for t in cuda.targets if t.machine_code)
    virtual = dict.fromkeys(str(t.capability) for t in cuda.targets if t.ptx)
    return {"CUDA_ARCH_BIN": ";".join(real or virtual), "CUDA_ARCH_PTX": ";".join(virtual)}


def _cpu(cpu: CpuPlan) -> Options:
    name = first_fitting(_BASELINES, cpu)
    return {"CPU_BASELINE": name} if name else {}


ENTRY = Entry(
    "OpenCV",
    _cuda,
    cuda_group="CUDA_(ARCH_BIN|ARCH_PTX|GENERATION)",
    cuda_switch="WITH_CUDA",
    prefers_cmakes_list=True,
    cpu=_cpu,
    cpu_group="CPU_BASELINE(_REQUIRE|_DISABLE)?",
    detects_cpu=False,
)
