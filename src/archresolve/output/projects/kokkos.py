"""Kokkos, which names each architecture and builds for one."""

from ...cuda.limits import best_for
from ...cuda.plan import CudaPlan
from ...cuda.targets import CudaTarget
from .entry import Entry, Spelling

_NAMES = """KEPLER30 KEPLER32 KEPLER35 KEPLER37 MAXWELL50 MAXWELL52 MAXWELL53 PASCAL60 PASCAL61
VOLTA70 VOLTA72 TURING75 AMPERE80 AMPERE86 AMPERE87 ADA89 HOPPER90 BLACKWELL100 BLACKWELL103
BLACKWELL120 BLACKWELL121"""
_BY_TARGET = {CudaTarget.named("".join(filter(str.isdigit, name))): name for name in _NAMES.split()}


def _cuda(cuda: CudaPlan) -> list[Spelling]:
    """The oldest, whose PTX also runs on the others; or the nearest that this version knows."""
    spellings, known = [], dict(_BY_TARGET)
    while best := best_for(min(cuda.targets).capability, known):
        name = known.pop(best.real_and_virtual)
        spellings.append(Spelling({f"Kokkos_ARCH_{name}": "ON"}, "cmake/kokkos_arch.cmake", name))
    return spellings


ENTRY = Entry(
    "Kokkos",
    _cuda,
    cuda_group=r"Kokkos_ARCH_(KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)\d+",
    cuda_switch="Kokkos_ENABLE_CUDA",
    takes_one_architecture=True,
)
