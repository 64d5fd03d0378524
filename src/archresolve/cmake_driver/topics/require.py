"""For archresolve_require()."""

from typing import NamedTuple

from ...base.system import System
from .. import calls
from ..context import Context
from ..reply import Answered


class Query(NamedTuple):
    context: Context


def answer(query: Query, system: System) -> Answered:
    resolved = calls.resolve(query.context, query.context.build_for_call(), [], system)
    return Answered(notes=resolved.notes)
