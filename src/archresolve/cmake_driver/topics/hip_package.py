"""An unedited project is about to give hip::device its list, which cannot be changed later."""

from typing import NamedTuple

from ... import resolver
from ...base.system import System
from ...flags.hip import hardware, options
from ...flags.protocol import Place
from ...resolver.attempt import attempt
from ..context import Context
from ..reply import Answered
from ..unedited_gpu import stop_unless_it_may_build


class Query(NamedTuple):
    context: Context
    listed: str = ""  # what find_package(hip) is about to read


class Reply(NamedTuple):
    architectures: str = ""  # empty where the package is to read what it would without us


def answer(query: Query, system: System) -> Answered:
    own = options.of_list(query.listed)
    if own.unknown:
        return Answered(Reply())
    build = query.context.build()
    # A project may want only hip::host, so this is not yet a use that can fail.
    hip = build.gpu(hardware.NAME)._replace(is_used=own.is_native)
    if not hip.compiler and query.context.compilers.id_of("CXX") == "Clang":
        hip = hip._replace(compiler=build.cxx[0])
    build = build.with_gpu(hardware.NAME, hip)
    request = resolver.parse_request(query.context.settings(system.env), build, system)
    tried = attempt(request, build, system, [hardware.NAME])
    if own.is_native:
        stop_unless_it_may_build(hardware, tried, has_native=True)
    rules = hardware.rules_for(request, tried.facts, tried.plan)
    if rules is None or not (own or rules.knows_what_to_build):
        return Answered(Reply())
    new = rules.rewrite_list("", query.listed, Place("GPU_TARGETS", is_project_wide=True))
    return Answered(Reply(new.listed), new.notes)
