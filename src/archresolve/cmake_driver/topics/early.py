"""What an unedited project gets before it can read a list or test a flag.

CMake asks at the first project(), and again as each GPU language is enabled.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ... import resolver
from ...base.build import Build
from ...base.notes import Note
from ...base.system import System
from ...cpu import compiler
from ...flags import kinds
from ...flags.cpu.goal import CpuGoal, cpu_goal
from ...flags.cpu.options import NATIVE
from ...flags.protocol import Answer, GpuHardware, GpuRules
from ...output.projects import torch
from ...resolver import provisional
from ...resolver.attempt import Attempt, attempt
from ...resolver.facts import CPU, REQUIRES
from ...resolver.request import Request
from ...settings.values import Mode, Rank, Settings
from .. import cmake_code, project_options
from ..context import Context
from ..history import Options
from ..project_options import Goals, ProjectOptions
from ..reply import Answered, with_cmake_paths
from ..unedited_gpu import stop_unless_it_may_build
from .guard import Guard, guard_for

_CMAKES_OWN = (Rank.BUILD_VARIABLE, Rank.BUILD_ENVIRONMENT)
_ABOUT_COMPILERS = (*provisional.SWITCHES, "host-refused", "broken-compiler")


class Query(NamedTuple):
    context: Context
    options: Options = Options()
    enabling: str = ""  # the language; empty at the first project()
    list_is_native: bool = False  # that language's, by the project's own word


class Offer(NamedTuple):
    """For one GPU language."""

    answer: Answer = Answer()
    shown: str = ""  # the list that the project sees
    is_off: bool = False  # by one of our settings
    defines_early: bool = False  # if not, it only replaces `native` and CMake's default
    awaits_default: bool = False  # the project is first to set its own, which may have more
    for_torch: str = ""
    for_old_torch: str = ""  # before 2.6, its CMake files take no number above 9.0
    is_chosen: bool = False


class Native(NamedTuple):
    """What becomes of -march=native where the last reply would come too late."""

    is_replaced: bool = False
    changes_checks: bool = False  # the project's compile checks need other flags
    replacement: str = ""


class Reply(NamedTuple):
    offers: Mapping[str, Offer]  # by language
    native: Native
    users_flags: str
    projects: Sequence[ProjectOptions]
    option_record: str
    wants_guard: bool
    guard: Guard


def answer(query: Query, system: System) -> Answered:
    """Until a language is enabled, an error about it waits. One about the CPU waits to the end."""
    context, build = query.context, _build(query)
    request = resolver.parse_request(_settings(query, system), build, system)
    tried = attempt(request, build, system, _parts(query))
    tried.require(REQUIRES)
    notes = _on_enabling(query, tried)

    gpus, offers = {}, {}
    for hardware in kinds.GPUS:
        offers[hardware.LANGUAGE] = Offer(is_off=_is_turned_off(hardware, request))
        if rules := hardware.rules_for(request, tried.facts, tried.plan):
            gpus[hardware.NAME] = rules
            offers[hardware.LANGUAGE] = _offer(hardware, rules, query, tried, system)
    cpu = cpu_goal(request, tried.facts.purpose, tried.plan)
    goals = Goals(tried.plan, cpu, gpus, request.strict, context.under_pip)
    reply = Reply(
        offers,
        _native(cpu, query.options, tried, system),
        context.users_flags(),
        project_options.for_each_project(query.options, goals, system.env),
        project_options.early_record(query.options),
        request.guard,
        guard_for(build, system) if request.guard and build.cxx else Guard(),
    )
    return Answered(reply, notes)


def _build(query: Query) -> Build:
    build = query.context.build()._replace(has_native=True)  # the CPU flags are only for such
    for vendor in project_options.switched_on(query.options):
        build = build.with_gpu(vendor, build.gpu(vendor)._replace(is_used=True))
    return build


def _settings(query: Query, system: System) -> Settings:
    """Without the required headers, since the project has yet to name its include folders."""
    settings = query.context.settings(system.env)
    headers = [value for value in settings.every("requires") if value.text.startswith("header:")]
    return Settings(value for value in settings.values if value not in headers)


def _parts(query: Query) -> list[str]:
    parts = [hardware.NAME for hardware in kinds.GPUS]
    if not query.enabling:
        return [*parts, CPU, REQUIRES]
    if query.context.flags.knows_users:  # the first project() has ended, and has its compilers
        return [*parts, CPU]
    return parts


def _on_enabling(query: Query, tried: Attempt) -> list[Note]:
    """CMake is about to look for the compiler: the last moment to choose it, or to stop."""
    if not query.enabling:
        return []
    hardware = kinds.gpu_of_language(query.enabling)
    stop_unless_it_may_build(hardware, tried, has_native=query.list_is_native)
    notes = (note for note in tried.plan.notes if note.is_about(hardware.NAME))
    return [note for note in notes if note.code in _ABOUT_COMPILERS]


def _is_turned_off(hardware: GpuHardware, request: Request) -> bool:
    asked = request.gpu(hardware.NAME)
    if asked.mode is not Mode.OFF or asked.chosen_by is None:
        return False
    return asked.chosen_by.rank not in _CMAKES_OWN


def _offer(
    hardware: GpuHardware, rules: GpuRules, query: Query, tried: Attempt, system: System
) -> Offer:
    asked = tried.request.gpu(hardware.NAME)
    offer = Offer(with_cmake_paths(rules.answer), rules.answer.plain, is_chosen=rules.is_chosen)
    is_a_list = asked.mode is Mode.EXPLICIT
    cmakes_variable = f"CMAKE_{hardware.LANGUAGE}_ARCHITECTURES"
    if is_a_list and asked.chosen_by and asked.chosen_by.origin == cmakes_variable:
        offer = offer._replace(shown=asked.chosen_by.text)  # the user's own words, as without us
    if not rules.knows_what_to_build or hardware.NAME in query.options.users:
        return offer
    offer = offer._replace(defines_early=True)
    if rules.is_chosen or not system.env.chosen(torch.VARIABLES.get(hardware.NAME, "")):
        offer = offer._replace(
            for_torch=torch.for_cmake(hardware.NAME, tried.plan),
            for_old_torch=torch.for_old_cmake(tried.plan.cuda) if tried.plan.cuda else "",
        )
    if is_a_list or query.enabling:
        return offer
    awaits = cmake_code.may_have_refined_default(hardware, query.context.source_dir, system)
    return offer._replace(awaits_default=awaits)


def _native(goal: CpuGoal | None, options: Options, tried: Attempt, system: System) -> Native:
    if goal is None:
        cxx = tried.facts.cxx
        if cxx is None or tried.request.cpu.mode is Mode.OFF or CPU in tried.failures:
            return Native()
        return Native(is_replaced=compiler.spelling_of_native(cxx, system) != NATIVE)
    if CPU in options.users and not goal.is_chosen:
        return Native()
    replacement = "" if goal.keeps_baseline else " ".join(goal.flags)
    return Native(is_replaced=True, changes_checks=not goal.is_native, replacement=replacement)
