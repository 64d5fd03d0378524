"""Resolving for the commands that print or apply a plan."""

from collections.abc import Collection, Iterable

from .. import resolver
from ..base.build import Build
from ..base.notes import ResolveError
from ..base.system import System
from ..cuda.plan import CudaPlan
from ..resolver.plan import Plan
from ..settings import sources
from ..settings.values import Rank, SettingValue
from .common import show


def resolve(
    own: Iterable[SettingValue],
    system: System,
    parts: Collection[str] = resolver.EVERYTHING,
    *,
    for_torch: bool = False,
) -> Plan:
    build = Build(for_torch=for_torch)
    return resolver.resolve(sources.gather(own, system.env, build), build, system, parts)


def plan_for_torch(plan: Plan, system: System) -> CudaPlan | None:
    """torch has variables of its own for the list and the toolkit, so its answer may differ."""
    if not (system.env.chosen("TORCH_CUDA_ARCH_LIST") or system.env.chosen("CUDA_HOME")):
        return plan.cuda
    own = [given for given in plan.settings if given.rank is Rank.OPTION]
    try:
        return resolve(own, system, ["cuda"], for_torch=True).cuda
    except ResolveError as error:  # the build may have nothing to do with torch
        aside = "\nTORCH_CUDA_ARCH_LIST is left as it is."
        show(n._replace(severity="warning", message=n.message + aside) for n in error.notes)
        return None
