"""The projects whose entries take a few lines."""

from ...cpu.plan import CpuPlan
from ...cpu.x86 import X86_64
from ...cuda.plan import CudaPlan
from ...cuda.targets import Capability, CudaTarget, CudaTargets, Suffix
from .entry import Entry, Options, as_cmake_list, on_or_off, plain_numbers
from .torch import spell

_HOPPER = Capability(9, 0)


def _cutlass(cuda: CudaPlan) -> Options:
    """From Hopper on, its kernels are stubs that abort unless they have a suffix."""
    names = []
    for target in cuda.targets:
        specific = CudaTarget(target.capability, Suffix.SPECIFIC)
        needs_suffix = target.suffix is Suffix.PLAIN and specific in cuda.buildable
        if needs_suffix and target.machine_code:
            names.append(specific.name)
        else:
            names.append(target.name)
    listed = ";".join(names)
    # The second is copied from the first only once, and is the one that is built.
    return {"CUTLASS_NVCC_ARCHS": listed, "CUTLASS_NVCC_ARCHS_ENABLED": listed}


def _ctranslate2(cuda: CudaPlan) -> Options:
    """FindCUDA parses the list, and takes no suffix and nothing after 9.x, which get PTX."""
    targets = CudaTargets.merged(
        target._replace(suffix=Suffix.PLAIN)
        if target.capability <= _HOPPER
        else CudaTarget(_HOPPER)
        for target in cuda.targets
    )
    return {"CUDA_ARCH_LIST": ";".join(map(spell, targets))}


def _paddle_cpu(cpu: CpuPlan) -> Options:
    return {"WITH_AVX": on_or_off("avx" in cpu.feature_set)} if cpu.family is X86_64 else {}


ENTRIES = (
    Entry(
        "bitsandbytes",
        lambda cuda: {"COMPUTE_CAPABILITY": cuda.targets.names},
        cuda_group="COMPUTE_CAPABILITY",
        cuda_switch="COMPUTE_BACKEND",
    ),
    Entry("ctranslate2", _ctranslate2, cuda_group="CUDA_ARCH_LIST", cuda_switch="WITH_CUDA"),
    Entry("CUTLASS", _cutlass, cuda_group="CUTLASS_NVCC_ARCHS(_ENABLED)?"),
    Entry(
        "paddle",
        lambda cuda: {"CUDA_ARCH_NAME": "Manual", "CUDA_ARCH_BIN": plain_numbers(cuda)},
        cuda_group="CUDA_ARCH_(NAME|BIN)",
        cpu=_paddle_cpu,
        cpu_group="WITH_AVX",
    ),
    Entry(
        "tiny-cuda-nn",
        lambda cuda: {"TCNN_CUDA_ARCHITECTURES": plain_numbers(cuda)},
        cuda_group="TCNN_CUDA_ARCHITECTURES",
        cuda_environment="TCNN_CUDA_ARCHITECTURES",
    ),
    # It discards GPU_COMPUTE_VER wherever CMake's own variable is defined.
    Entry("xgboost", as_cmake_list, cuda_group="GPU_COMPUTE_VER", cuda_switch="USE_CUDA"),
)
