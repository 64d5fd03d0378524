"""Resolving as much as can be resolved, for a caller that may not need every part."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..base.build import Build
from ..base.notes import InputError, Note, ResolveError
from ..base.system import System
from ..settings.values import Rank
from .decide import decide
from .facts import Facts
from .look import look
from .plan import Plan
from .request import Request


class Attempt(NamedTuple):
    request: Request
    facts: Facts
    plan: Plan  # without the parts that failed
    failures: Mapping[str, ResolveError]  # by part

    @property
    def errors(self) -> list[Note]:
        return [note for failure in self.failures.values() for note in failure.notes]

    def require(self, *parts: str) -> None:
        """Raises the failure of any of these parts."""
        for part in parts:
            if part in self.failures:
                raise self.failures[part]


def attempt(request: Request, build: Build, system: System, parts: Collection[str]) -> Attempt:
    """Leaves out each part that fails. The caller says which are fatal, and applies `strict`.

    Raises InputError for a mistake in the user's settings or machine files.
    """
    tolerant = request._replace(strict=False)
    failures: dict[str, ResolveError] = {}
    facts = None
    while True:
        try:
            if facts is None:
                facts = look(tolerant, build, system, set(parts).difference(failures))
            usable = facts
            for part in failures:
                usable = usable.without(part)
            return Attempt(request, facts, decide(tolerant, usable), failures)
        except ResolveError as failure:
            is_new = failure.part in parts and failure.part not in failures
            if not is_new or _is_users_mistake(failure, request):
                raise
            failures[failure.part] = failure


def _is_users_mistake(failure: ResolveError, request: Request) -> bool:
    """A CXX or CUDACXX that names nothing is a fault of the machine, and not of the command."""
    if not isinstance(failure, InputError):
        return False
    if failure.code != "missing-compiler":
        return True
    compiler_settings = {vendor.NAME: vendor.COMPILER_SETTING for vendor in request.vendors}
    named = request.settings.winner(compiler_settings.get(failure.part, "cxx"))
    return named is not None and named.rank <= Rank.ENVIRONMENT
