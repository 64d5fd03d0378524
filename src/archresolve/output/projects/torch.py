"""The targets as TORCH_CUDA_ARCH_LIST takes them."""

from ...cuda.plan import CudaPlan
from ...cuda.targets import Suffix, Target, Targets


def arch_list(cuda: CudaPlan) -> str:
    targets = Targets.merged(part for target in cuda.targets for part in _for_torch(target, cuda))
    # torch cannot say "PTX alone"; the machine code that comes with it does no harm.
    return ";".join(map(spell, targets))


def spell(target: Target) -> str:
    name = f"{target.capability}{target.suffix.letter}"
    return f"{name}+PTX" if target.ptx else name


def _for_torch(target: Target, cuda: CudaPlan) -> list[Target]:
    gpu = target.capability
    if not (gpu.is_mainstream or gpu.is_jetson):
        return []
    if target.suffix is not Suffix.FAMILY:
        return [target]
    # torch.utils.cpp_extension rejects `f`, so name each chip of the family.
    chips = (t for t in sorted(cuda.buildable) if t.suffix is Suffix.SPECIFIC)
    return [chip._replace(ptx=False) for chip in chips if target.runs_on(chip.capability)]
