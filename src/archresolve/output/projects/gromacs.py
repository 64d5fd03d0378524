"""GROMACS."""

from ...cpu.plan import CpuPlan
from .entry import Entry, Options

# The first that the CPU has. ARM_SVE would also need the length of the target's vectors.
_SIMD = {
    "AVX_512": "avx512f avx512bw avx512cd avx512dq avx512vl",
    "AVX2_256": "avx2 fma",
    "AVX_256": "avx",
    "SSE4.1": "sse4.1",
    "SSE2": "sse2",
    "ARM_NEON_ASIMD": "simd",
}


def _cpu(cpu: CpuPlan) -> Options:
    fitting = (name for name, needs in _SIMD.items() if cpu.feature_set.issuperset(needs.split()))
    return {"GMX_SIMD": next(fitting, "None")}


ENTRY = Entry(
    "Gromacs",
    lambda cuda: {"GMX_CUDA_ARCHITECTURES": cuda.targets.names},
    cuda_group="GMX_CUDA_(ARCHITECTURES|TARGET_SM|TARGET_COMPUTE)",
    cuda_switch="GMX_GPU",
    cpu=_cpu,
    cpu_group="GMX_SIMD",
)
