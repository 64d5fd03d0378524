"""What the commands share: settings from options, and notes to standard error."""

import sys
from argparse import Namespace
from collections.abc import Collection, Iterable

from .. import resolver, sources
from ..build import Build
from ..cuda.plan import CudaPlan
from ..given import Given, Rank
from ..notes import Note, ResolveError
from ..plan import Plan
from ..settings import SETTINGS
from ..system import System


def options(arguments: Namespace) -> list[Given]:
    values = ((s, getattr(arguments, s.keyword, None)) for s in SETTINGS.values())
    return [given for s, value in values if value is not None for given in s.given(value, Rank.OPTION)]


def resolve(
    own: Iterable[Given],
    system: System,
    parts: Collection[str] = resolver.EVERYTHING,
    *,
    for_torch: bool = False,
) -> Plan:
    build = Build(for_torch=for_torch)
    return resolver.resolve(sources.gather(own, system, build), build, system, parts)


def plan_for_torch(plan: Plan, system: System) -> CudaPlan | None:
    """torch has variables of its own for the list and the toolkit, so its answer may differ."""
    if not (system.chosen("TORCH_CUDA_ARCH_LIST") or system.chosen("CUDA_HOME")):
        return plan.cuda
    own = [given for given in plan.given if given.rank is Rank.OPTION]
    try:
        return resolve(own, system, ["cuda"], for_torch=True).cuda
    except ResolveError as error:  # the build may have nothing to do with torch
        aside = "\nTORCH_CUDA_ARCH_LIST is left as it is."
        show(n._replace(severity="warning", message=n.message + aside) for n in error.notes)
        return None


def show(notes: Iterable[Note]) -> None:
    sys.stdout.flush()
    for note in notes:
        print(note, file=sys.stderr)
