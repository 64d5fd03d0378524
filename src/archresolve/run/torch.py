"""The answer for torch, which has variables of its own and refuses some targets and toolkits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build, GpuBuild
from ..base.notes import InputError, Note, as_warnings, distinct
from ..base.system import System
from ..cuda import torch as installed
from ..cuda.plan import CudaPlan
from ..cuda.targets import CudaTarget
from ..cuda.torch import Torch
from ..output.projects.torch import arch_list, notes_on_list
from ..resolver.attempt import Attempt, attempt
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


def resolve(own: Iterable[SettingValue], torch: Torch | None, system: System) -> Attempt:
    gpu_build = GpuBuild(host_origin="CC", torch_release=release_of(torch))
    build = Build(for_torch=True, gpus={"cuda": gpu_build})
    request = resolver.parse_request(sources.gather(own, system.env, build), build, system)
    return attempt(request, build, system, ["cuda"])


def fitted(cuda: CudaPlan | None, notes: Sequence[Note], torch: Torch | None) -> ForTorch:
    if cuda is None:
        return ForTorch(notes=notes, torch=torch)
    if torch and any(CudaTarget(gpu.capability) not in torch.targets for gpu in cuda.gpus):
        notes = [_with_newer_torch(each, torch) for each in notes]
    return ForTorch(cuda, arch_list(cuda, torch), [*notes, *notes_on_list(cuda, torch)], torch)


def _with_newer_torch(said: Note, torch: Torch) -> Note:
    if said.code != "gpu-newer-than-toolkit":
        return said
    also = f"; {torch} has no target for it either, so that needs a newer torch too"
    return said._replace(fix=said.fix + also)


def has_variables(system: System) -> bool:
    return any(map(system.env.chosen, _VARIABLES))


def beside(plan: Plan, system: System, program: str = "") -> ForTorch:
    """For a build that may have nothing to do with torch. It has the notes that the plan lacks."""
    torch = installed.find(system, program)
    if torch is None and not has_variables(system):
        return fitted(plan.cuda, [], None)
    own = [value for value in plan.settings if value.rank is Rank.OPTION]
    try:
        tried = resolve(own, torch, system)
        errors: Sequence[Note] = tried.errors
    except InputError as mistake:  # in torch's own variables, since the plan has read the others
        errors = mistake.notes
    if errors:
        aside = "\nTORCH_CUDA_ARCH_LIST is left as it is."
        notes = [each._replace(message=each.message + aside) for each in as_warnings(errors)]
        return fitted(None, notes, torch)
    notes = distinct(tried.plan.notes, said=(note.key for note in plan.notes))
    return fitted(tried.plan.cuda, notes, torch)
