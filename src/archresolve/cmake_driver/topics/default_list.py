"""An unedited project has just set its default list, which we had left room for."""

from typing import NamedTuple

from ... import resolver
from ...base.system import System
from ...flags import kinds
from ...resolver.attempt import attempt
from ..context import Context
from ..reply import Answered


class Query(NamedTuple):
    context: Context
    language: str
    default: str


class Reply(NamedTuple):
    architectures: str


def answer(query: Query, system: System) -> Answered:
    hardware, build = kinds.gpu_of_language(query.language), query.context.build()
    request = resolver.parse_request(query.context.settings(system.env), build, system)
    tried = attempt(request, build, system, [hardware.NAME])
    rules = hardware.rules_for(request, tried.facts, tried.plan)
    if rules is None:
        return Answered(Reply(query.default))
    return Answered(Reply(rules.in_place_of_default(query.default)))
