"""For archresolve_cpu()."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...base.system import System
from ...cpu.plan import CpuPlan
from ...flags.cpu import options as cpu_options
from ...flags.cpu import rules
from ...flags.line import LANGUAGES
from ...resolver.facts import CPU
from ...settings.values import Mode
from .. import calls, compile_options, remembered
from ..context import Context
from ..records import LocatedFlags, Scope
from ..remembered import Inputs
from ..reply import Answered


class Query(NamedTuple):
    context: Context
    directory_options: str = ""  # add_compile_options() so far
    has_targets: bool = False  # it applies to those alone
    target_options: tuple[LocatedFlags, ...] = ()


class Reply(NamedTuple):
    level: str
    spec: str  # as the `cpu` setting spells it
    features: Sequence[str]
    flags: Sequence[str]
    options: Sequence[str]  # the flags as compile options
    reason: str
    edits: Sequence[LocatedFlags]
    inputs: Inputs


def answer(query: Query, system: System) -> Answered:
    context = query.context
    build = context.build_for_call(query.directory_options)
    request, _, plan, notes = calls.resolve(context, build, [CPU], system)
    cpu, languages = plan.cpu, list(LANGUAGES)
    if request.cpu.mode is Mode.FLAGS and _has_own_march_for_c(context):
        languages.remove("C")  # where the flags are the user's CXXFLAGS, their CFLAGS stand too
    reply = Reply(
        cpu.level or "",
        cpu.spec,
        cpu.features,
        cpu.flags,
        compile_options.for_cpu(cpu.flags, cpu.compiler_specific, languages, marked=True),
        cpu.reason,
        _without_native(_in_reach(query), cpu),
        remembered.inputs_of(request, context),
    )
    return Answered(reply, notes)


def _has_own_march_for_c(context: Context) -> bool:
    for each in context.flags.variables:
        if each.scope is Scope.CACHE and each.name == "CMAKE_C_FLAGS":
            own = cpu_options.read(each.value)
            return bool(own.march) and not own.is_native
    return False


def _in_reach(query: Query) -> Sequence[LocatedFlags]:
    if query.has_targets:
        return query.target_options
    variables = [each for each in query.context.flags.variables if each.scope is Scope.CURRENT]
    options = LocatedFlags(Scope.CURRENT_OPTIONS, "COMPILE_OPTIONS", value=query.directory_options)
    return [*variables, options]


def _without_native(flags: Iterable[LocatedFlags], cpu: CpuPlan) -> list[LocatedFlags]:
    """The edits that take `native` out of the caller's flags, where it might win over ours."""
    if cpu.family is None:
        return []
    standing_in = [each.split() for each in cpu.replaces]
    edits = []
    for each in flags:
        value = rules.without_native(rules.as_native(each.value, standing_in))
        if value != each.value:
            edits.append(each._replace(value=value))
    return edits
