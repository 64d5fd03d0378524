"""The answer for torch, which has variables of its own and refuses some targets and toolkits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build, GpuBuild
from ..base.notes import Note, ResolveError
from ..base.system import System
from ..cuda import torch as installed
from ..cuda.plan import CudaPlan
from ..cuda.targets import CudaTarget
from ..cuda.torch import Torch
from ..output.projects.torch import arch_list, notes_on_list
from ..resolver.plan import Plan
from ..settings import sources
from ..settings.values import Rank, SettingValue

_VARIABLES = ("TORCH_CUDA_ARCH_LIST", "CUDA_HOME")


class ForTorch(NamedTuple):
    cuda: CudaPlan | None = None
    arch_list: str = ""
    notes: Sequence[Note] = ()
    torch: Torch | None = None


def release_of(torch: Torch | None) -> str:
    return str(torch.cuda) if torch and torch.cuda else ""


def resolve(own: Iterable[SettingValue], torch: Torch | None, system: System) -> Plan:
    gpu_build = GpuBuild(host_origin="CC", torch_release=release_of(torch))
    build = Build(for_torch=True, gpus={"cuda": gpu_build})
    return resolver.resolve(sources.gather(own, system.env, build), build, system, ["cuda"])


def fitted(cuda: CudaPlan | None, notes: Sequence[Note], torch: Torch | None) -> ForTorch:
    if cuda is None:
        return ForTorch(notes=notes, torch=torch)
    if torch and any(CudaTarget(gpu.capability) not in torch.targets for gpu in cuda.gpus):
        also = f"; {torch} has no target for it either, so that needs a newer torch too"
        notes = [
            n._replace(fix=n.fix + also) if n.code == "gpu-newer-than-toolkit" else n for n in notes
        ]
    return ForTorch(cuda, arch_list(cuda, torch), [*notes, *notes_on_list(cuda, torch)], torch)


def has_variables(system: System) -> bool:
    return any(map(system.env.chosen, _VARIABLES))


def beside(plan: Plan, system: System, program: str = "") -> ForTorch:
    """For a build that may have nothing to do with torch. It has the notes that the plan lacks."""
    torch = installed.find(system, program)
    if torch is None and not has_variables(system):
        return fitted(plan.cuda, [], None)
    own = [value for value in plan.settings if value.rank is Rank.OPTION]
    lenient = SettingValue("strict", "off", Rank.OPTION, "")
    try:
        for_torch = resolve([lenient, *own], torch, system)
    except ResolveError as error:
        aside = "\nTORCH_CUDA_ARCH_LIST is left as it is."
        notes = [n._replace(severity="warning", message=n.message + aside) for n in error.notes]
        return fitted(None, notes, torch)
    known = {note.message for note in plan.notes}
    return fitted(for_torch.cuda, [n for n in for_torch.notes if n.message not in known], torch)
