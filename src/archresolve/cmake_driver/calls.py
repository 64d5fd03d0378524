"""The replies to a project's own calls, such as archresolve_cuda()."""

from collections.abc import Sequence

from .. import resolver
from ..base.notes import Note, warning
from ..base.system import System
from ..cpu import compiler, guard
from ..cpu.model import FAMILIES
from ..cuda import advice
from ..cuda.parse import parse_targets
from ..cuda.plan import CudaPlan
from ..cuda.request import parse_limits
from ..cuda.toolkit_search import ToolkitSearch
from ..flags import cpu_options, cpu_rules, gpu_options
from ..flags.goal import gpu_goal
from ..flags.hip_rules import hip_goal
from ..resolver.decide import refuse_warnings
from ..resolver.plan import Plan
from ..resolver.purpose import compiler_family
from ..resolver.request import Request
from ..settings.values import Mode, Rank, Settings, SettingValue
from . import compile_options
from . import settings as cmake_settings
from .query import CACHE, CURRENT, CURRENT_OPTIONS, TARGET, Query, Text
from .reply import Reply


def plan(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    settings, build = query.settings(system.env), query.build()
    request = resolver.parse_request(settings, build, system)
    facts = resolver.look(request, build, system, query.parts)
    plan = resolver.decide(request, facts)
    notes = cmake_settings.notes_on(query, settings)
    if request.strict:
        refuse_warnings(notes)
    reply = cmake_settings.with_inputs(Reply().with_plan(plan), query, request)
    reply = reply._replace(
        cpu_options=_cpu_options(query, request, plan), edits=_edits(query, plan)
    )
    if plan.hip:
        reply = reply._replace(hip_goal=hip_goal(request, plan.hip).dumps())
    cuda = request.gpus["cuda"]
    if plan.cuda:
        reply = reply._replace(cuda_goal=gpu_goal(cuda, facts.purpose, plan.cuda).dumps())
    # CMAKE_CUDA_ARCHITECTURES=OFF leaves the flags alone, and the project may still use CUDA.
    elif (
        "cuda" in query.parts
        and cuda.mode is Mode.OFF
        and cuda.chosen_by.rank
        in (
            Rank.BUILD_VARIABLE,
            Rank.CMAKE_ARGUMENT,
        )
    ):
        toolkit = ToolkitSearch(cuda.nvcc, build.gpu("cuda"), system).first()
        reply = reply._replace(cuda_found=toolkit is not None)
    return reply, (*plan.notes, *notes)


def _cpu_options(query: Query, request: Request, plan: Plan) -> list[str]:
    languages = ["C", "CXX", "CUDA", "HIP"]
    # Where the flags are the user's own CXXFLAGS, their CFLAGS stand too.
    for text in query.texts:
        if (text.scope, text.name) == (CACHE, "CMAKE_C_FLAGS") and request.cpu.mode is Mode.FLAGS:
            for_c = cpu_options.read(text.value)
            if for_c.march and not for_c.is_native:
                languages.remove("C")
    return compile_options.for_cpu(
        plan.cpu.flags, plan.cpu.compiler_specific, languages, marked=True
    )


def _edits(query: Query, plan: Plan) -> list[Text]:
    """Takes `native` out of the caller's flags, where it would be built as well as ours, or win."""
    edits = []
    scopes = [TARGET] if query.applies_to_targets else [CURRENT, CURRENT_OPTIONS]
    for text in query.texts:
        value = text.value
        if plan.cpu.family:
            standing_in = [flag.split() for flag in plan.cpu.replaces]
            value = cpu_rules.without_native(cpu_rules.as_native(value, standing_in))
        own = gpu_options.read(value)
        if plan.cuda and own.keyword == "native" and text.scope == CURRENT:
            value = gpu_options.with_flags(value, own.targets.gencode_flags)
        if value != text.value and text.scope in scopes:
            edits.append(text._replace(value=value))
    return edits


def sources(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    """For archresolve_cuda_sources()."""
    toolkit = ToolkitSearch(None, query.build().gpu("cuda"), system).first()
    limits = parse_limits(Settings(query.argument_values()))
    listed = SettingValue(
        "cuda", query.target_architectures, Rank.BUILD_VARIABLE, "CUDA_ARCHITECTURES"
    )
    of_target = listed.parse(parse_targets)
    targets = CudaPlan(of_target, "", toolkit).within(limits)
    notes = []
    if toolkit and (beyond := limits.feature_beyond(toolkit)):
        feature, _ = beyond
        if any(feature.is_in(target.capability) for target in of_target):
            message = f"the {feature.name} sources are left out, since {toolkit} cannot build them"
            fix = advice.install(feature.first_release, or_newer=True)
            notes.append(warning("toolkit-lacks-feature", message, fix))
    return Reply(cuda_architectures=targets.architectures, cuda_sms=targets.sms), notes


def guard_files(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    request = resolver.parse_request(Settings([]), query.build(), system)
    cxx = compiler.find(query.cxx, None, system)
    flags: Sequence[str] = ()
    if cxx and not cxx.is_msvc:
        if family := FAMILIES.get(compiler_family(request.cpu, cxx)):
            flags = guard.flags_for(family)
        if cxx.family == "x86-64" and flags and compiler.accepts(cxx, guard.NO_APX, system):
            flags = (*flags, guard.NO_APX)
    return Reply(guard_table=guard.render(), guard_flags=flags), ()
