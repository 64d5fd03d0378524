"""Resolving for a command that has to describe the machine, whatever is wrong with it."""

from collections.abc import Collection
from typing import NamedTuple

from ..base.build import Build
from ..base.notes import InputError, Note, ResolveError
from ..base.system import System
from ..settings.values import Rank
from .decide import decide
from .facts import DEVICES, Facts
from .look import look
from .plan import Plan
from .request import Request


class Attempt(NamedTuple):
    facts: Facts
    plan: Plan | None
    notes: tuple[Note, ...]  # the plan's, or why there is none


def attempt(request: Request, build: Build, system: System, parts: Collection[str]) -> Attempt:
    """Raises only InputError, for a mistake in the user's settings or machine files."""
    facts = None
    try:
        facts = look(request, build, system, {*parts, DEVICES})
        plan = decide(request, facts)
    except ResolveError as failure:
        if isinstance(failure, InputError) and not _is_stale_variable(failure, request):
            raise
        return Attempt(facts or look(request, build, system, [DEVICES]), None, failure.notes)
    return Attempt(facts, plan, plan.notes)


def _is_stale_variable(failure: InputError, request: Request) -> bool:
    """A CXX or CUDACXX that names nothing is a fault of the machine, and not of the command."""
    named = (request.settings.winner(name) for name in ("cxx", "nvcc", "hipcxx"))
    is_ours = any(value and value.rank <= Rank.ENVIRONMENT for value in named)
    return failure.code == "missing-compiler" and not is_ours
