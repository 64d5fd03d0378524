"""The projects whose entries take a few lines."""

from collections.abc import Sequence

from ...cpu.plan import CpuPlan
from ...cpu.x86 import X86_64
from ...cuda.plan import CudaPlan
from ...cuda.targets import CudaTarget, Suffix
from .entry import Entry, Options, Spelling, as_cmake_list, first_fitting, on_or_off, plain_numbers
from .torch import up_to_hopper

# The first that the CPU has.
_OPENBLAS_TARGETS = {
    "SKYLAKEX": "avx512f avx512bw avx512cd avx512dq avx512vl",
    "HASWELL": "avx2 fma",
    "SANDYBRIDGE": "avx",
    "NEHALEM": "sse4.2",
    "PRESCOTT": "sse3",
    "GENERIC": "sse2",
    "ARMV8": "simd",
}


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
    plain = (target._replace(suffix=Suffix.PLAIN) for target in cuda.targets)
    return {"CUDA_ARCH_LIST": up_to_hopper(plain)}


def _lammps(cuda: CudaPlan) -> Options:
    """Its GPU package builds for one architecture, or else for all that the toolkit has."""
    if len(cuda.targets) > 1:
        return {}
    return {"GPU_ARCH": f"sm_{cuda.targets[0].name}", "CUDA_BUILD_MULTIARCH": "OFF"}


def _openblas(cpu: CpuPlan) -> Options:
    name = first_fitting(_OPENBLAS_TARGETS, cpu)
    return {"TARGET": name} if name else {}


def _paddle_cuda(cuda: CudaPlan) -> list[Spelling]:
    """`portable` ends at the newest architecture that this version knows, or it would stop."""

    def options(sms: Sequence[int]) -> Options:
        return {"CUDA_ARCH_NAME": "Manual", "CUDA_ARCH_BIN": ";".join(map(str, sms))}

    sms, spellings = cuda.targets.sms, []
    if cuda.is_portable:
        for count in range(len(sms), 0, -1):
            known = f"paddle_known_gpu_archs.* {sms[count - 1]}[^0-9]"
            spellings.append(Spelling(options(sms[:count]), "cmake/cuda.cmake", known))
    return [*spellings, Spelling(options(sms))]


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
    Entry("lammps", _lammps, cuda_group="GPU_ARCH|CUDA_BUILD_MULTIARCH", cuda_switch="GPU_API"),
    Entry("OpenBLAS", cpu=_openblas, cpu_group="TARGET"),
    Entry(
        "paddle",
        _paddle_cuda,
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
    Entry("xmrig-cuda", lambda cuda: {"CUDA_ARCH": plain_numbers(cuda)}, cuda_group="CUDA_ARCH"),
)
