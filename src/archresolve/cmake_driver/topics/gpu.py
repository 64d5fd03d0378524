"""For archresolve_cuda(), and the same call for any other GPU language."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ...base.system import System
from ...flags import kinds
from ...flags.protocol import Answer, GpuHardware
from ...resolver.request import Request
from ...settings.values import Mode, Rank
from .. import calls, remembered
from ..context import Context
from ..records import LocatedFlags, Scope
from ..remembered import Inputs
from ..reply import Answered, with_cmake_paths


class Query(NamedTuple):
    context: Context
    language: str


class Reply(NamedTuple):
    inputs: Inputs
    found: bool = False
    answer: Answer = Answer()
    rules: str = ""  # to be handed back for each target that the call reaches
    edits: Sequence[LocatedFlags] = ()


def answer(query: Query, system: System) -> Answered:
    context, hardware = query.context, kinds.gpu_of_language(query.language)
    build = context.build_for_call()
    request, facts, plan, notes = calls.resolve(context, build, [hardware.NAME], system)
    reply = Reply(remembered.inputs_of(request, context))
    if rules := hardware.rules_for(request, facts, plan):
        reply = reply._replace(
            found=True,
            answer=with_cmake_paths(rules.answer),
            rules=json.dumps(kinds.rules_to_data(rules)),
            edits=_without_native(hardware, context),
        )
    elif _is_off_by_cmakes_variable(hardware.NAME, request):
        # That leaves the flags alone, and the project may still use the language.
        [vendor] = (each for each in request.vendors if each.NAME == hardware.NAME)
        found = vendor.has_compiler(request.gpus[vendor.NAME], build.gpu(vendor.NAME), system)
        reply = reply._replace(found=found)
    return Answered(reply, notes)


def _is_off_by_cmakes_variable(vendor: str, request: Request) -> bool:
    asked = request.gpu(vendor)
    if asked.mode is not Mode.OFF or asked.chosen_by is None:
        return False
    return asked.chosen_by.rank in (Rank.BUILD_VARIABLE, Rank.CMAKE_ARGUMENT)


def _without_native(hardware: GpuHardware, context: Context) -> list[LocatedFlags]:
    """The edit that takes `native` out of the caller's flags, where it would be built as well."""
    name = f"CMAKE_{hardware.LANGUAGE}_FLAGS"
    for each in context.flags.variables:
        if (each.scope, each.name) == (Scope.CURRENT, name) and hardware.is_native(each.value):
            return [
                each._replace(value=hardware.with_native_as(each.value, [], is_cmake_list=False))
            ]
    return []
