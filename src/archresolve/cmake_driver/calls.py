"""What the replies to a project's own calls share."""

from collections.abc import Collection
from typing import NamedTuple

from .. import resolver
from ..base.build import Build
from ..base.notes import Note
from ..base.system import System
from ..resolver.decide import refuse_warnings
from ..resolver.facts import REQUIRES, Facts
from ..resolver.plan import Plan
from ..resolver.request import Request
from . import remembered
from .context import Context


class Resolved(NamedTuple):
    request: Request
    facts: Facts
    plan: Plan
    notes: list[Note]


def resolve(context: Context, build: Build, parts: Collection[str], system: System) -> Resolved:
    """The project has asked for these parts, so any failure stops it."""
    request = resolver.parse_request(context.settings(system.env), build, system)
    facts = resolver.look(request, build, system, [*parts, REQUIRES])
    plan = resolver.decide(request, facts)
    notes = remembered.notes_on(request, context, parts)
    if request.strict:
        refuse_warnings(notes)
    return Resolved(request, facts, plan, [*plan.notes, *notes])
