"""Resolving for a project that has not said whether it needs a GPU."""

from collections.abc import Collection
from typing import NamedTuple

from .. import resolver
from ..base.build import Build
from ..base.notes import InputError, Note, ResolveError
from ..base.system import System
from ..resolver.facts import Facts
from ..resolver.plan import Plan
from ..resolver.request import Request

_CARD_CANNOT_BE_SERVED = ("toolkit-too-new", "toolkit-too-old", "gpu-not-supported")


class Outcome(NamedTuple):
    plan: Plan
    facts: Facts
    gpu_failure: ResolveError | None = None  # why the plan has no GPU part

    def is_only_about_this_card(self, request: Request) -> bool:
        """A project with a list of its own builds all the same, for other machines."""
        failure = self.gpu_failure
        unasked = not request.gpus["cuda"].implies_use and not request.machines
        return failure is not None and unasked and failure.code in _CARD_CANNOT_BE_SERVED

    def gpu_notes(self, request: Request) -> list[Note]:
        """Those of the plan's notes that it would not have without its GPU part."""
        gpus = {name: found._replace(toolchains=None) for name, found in self.facts.gpus.items()}
        others = resolver.decide(request._replace(strict=False), self.facts._replace(gpus=gpus))
        return [note for note in self.plan.notes if note not in others.notes]


def resolve(request: Request, build: Build, system: System, parts: Collection[str]) -> Outcome:
    """A failure of the GPU part alone is returned. `strict` is left to the caller."""
    request = request._replace(strict=False)
    try:
        facts = resolver.look(request, build, system, parts)
        return Outcome(resolver.decide(request, facts), facts)
    except ResolveError as failure:
        if "cuda" not in parts or isinstance(failure, InputError):
            raise
        facts = resolver.look(request, build, system, set(parts) - {"cuda"})
        return Outcome(resolver.decide(request, facts), facts, failure)
