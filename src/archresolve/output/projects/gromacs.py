"""GROMACS."""

from ...cpu.plan import CpuPlan
from ...cuda.plan import CudaPlan
from .entry import Entry, Options, Spelling, first_fitting

# The first that the CPU has. ARM_SVE would also need the length of the target's vectors.
_SIMD = {
    "AVX_512": "avx512f avx512bw avx512cd avx512dq avx512vl",
    "AVX2_256": "avx2 fma",
    "AVX_256": "avx",
    "SSE4.1": "sse4.1",
    "SSE2": "sse2",
    "ARM_NEON_ASIMD": "simd",
}


def _cuda(cuda: CudaPlan) -> list[Spelling]:
    before_2026 = {
        "GMX_CUDA_TARGET_SM": ";".join(each.name for each in cuda.targets if each.machine_code),
        "GMX_CUDA_TARGET_COMPUTE": ";".join(each.name for each in cuda.targets if each.ptx),
    }
    return [
        Spelling(before_2026, "cmake/gmxManageNvccConfig.cmake", "list [$]{GMX_CUDA_TARGET_SM}"),
        Spelling({"GMX_CUDA_ARCHITECTURES": cuda.targets.names}),
    ]


def _cpu(cpu: CpuPlan) -> Options:
    return {"GMX_SIMD": first_fitting(_SIMD, cpu) or "None"}


ENTRY = Entry(
    "Gromacs",
    _cuda,
    cuda_group="GMX_CUDA_(ARCHITECTURES|TARGET_SM|TARGET_COMPUTE)",
    cuda_switch="GMX_GPU",
    cpu=_cpu,
    cpu_group="GMX_SIMD",
)
