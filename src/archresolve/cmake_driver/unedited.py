"""Applying the plan to the targets that a project's own calls did not resolve."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..base.build import Build
from ..base.notes import Note, note, some, warning
from ..base.system import System
from ..cpu.model import Compiler
from ..flags import kinds
from ..flags.cpu import options as cpu_options
from ..flags.line import Line
from ..resolver.attempt import Attempt, attempt
from ..resolver.facts import CPU, REQUIRES
from ..resolver.request import Request
from ..settings.values import Mode
from . import findcuda, remembered, unedited_cpu, unedited_gpu
from .context import Context
from .history import History
from .outcome import Outcome
from .project import Project
from .records import CMakeTarget


class Applied(NamedTuple):
    outcome: Outcome
    cxx: Compiler | None = None
    checked_for: str = ""  # the CPU that `native` stood for in the project's compile checks


def apply(
    project: Project,
    context: Context,
    history: History,
    request: Request,
    with_cpu_call: Collection[str],
    system: System,
) -> Applied:
    """``with_cpu_call`` names the targets that have their CPU flags from archresolve_cpu()."""
    lines = project.assuming_unknown_conditions().built_lines(project.compiled)
    lines += findcuda.lines(project)
    has_native = any(cpu_options.of_line(line).is_native for line in lines)
    on_cpu = _left_to_us_on_cpu(project, with_cpu_call)
    parts = _parts_in_use(project, lines, on_cpu)
    build = _build(project, context, lines, has_native or CPU in history.options.ours)
    tried = attempt(request, build, system, parts)

    outcome = Outcome(notes=_general_notes(tried, context, parts, system))
    for hardware in kinds.GPUS:
        if hardware.NAME in parts:
            outcome += unedited_gpu.apply(hardware, project, lines, history, tried, system.env)
    outcome += unedited_cpu.apply(project, on_cpu, history, tried, system)
    if _has_chosen(request):
        outcome.notes += _external_projects(project, is_under_run=system.env.is_under_run)
    return Applied(outcome, tried.facts.cxx, tried.plan.cpu.spec if has_native else "")


def _left_to_us_on_cpu(project: Project, with_cpu_call: Collection[str]) -> list[CMakeTarget]:
    targets = []
    for target in project.compiled:
        directory = project.directories[target.directory]
        if target.name not in with_cpu_call and not directory.has_cpu_call:
            targets.append(target)
    return targets


def _parts_in_use(
    project: Project, lines: Sequence[Line], on_cpu: Sequence[CMakeTarget]
) -> list[str]:
    parts = [REQUIRES]
    if on_cpu:
        parts.append(CPU)
    for hardware in kinds.GPUS:
        is_used = hardware.LANGUAGE in project.languages or any(map(hardware.is_for, lines))
        if is_used and unedited_gpu.targets_left_to_us(hardware, project):
            parts.append(hardware.NAME)
    return parts


def _build(project: Project, context: Context, lines: Sequence[Line], has_native: bool) -> Build:
    """The lines now show what the project really uses."""
    build = context.build()
    include_dirs = dict.fromkeys([*build.include_dirs, *project.include_dirs()])
    build = build._replace(has_native=has_native, include_dirs=tuple(include_dirs))
    for hardware in kinds.GPUS:
        gpu = build.gpu(hardware.NAME)._replace(is_used=any(map(hardware.is_for, lines)))
        if not gpu.compiler and build.cxx and "CXX" in hardware.OTHER_LANGUAGES:
            gpu = gpu._replace(compiler=build.cxx[0])
        build = build.with_gpu(hardware.NAME, gpu)
    return build


def _general_notes(
    tried: Attempt, context: Context, parts: Collection[str], system: System
) -> list[Note]:
    """Those that are about no kind of hardware. Raises a failure that no project can survive."""
    notes = []
    failure = tried.failures.get(CPU)
    # A command under `run` may hold a build for another processor.
    is_inner_cross_build = context.compilers.is_cross and system.env.is_under_run
    if failure and failure.code == "cpu-family-mismatch" and is_inner_cross_build:
        message = f"{failure.notes[0].message}; its CPU flags are left alone"
        notes.append(note(failure.code, message, "none needed, if it is meant to be a cross build"))
    else:
        tried.require(CPU)
    tried.require(REQUIRES)
    for each in tried.plan.notes:
        if not any(each.is_about(hardware.NAME) for hardware in kinds.HARDWARE):
            notes.append(each)
    return [*notes, *remembered.notes_on(tried.request, context, parts)]


def _has_chosen(request: Request) -> bool:
    if request.cpu.mode not in (Mode.AUTO, Mode.OFF) or request.machines:
        return True
    return any(map(request.chose, request.gpus))


def _external_projects(project: Project, *, is_under_run: bool) -> list[Note]:
    names = sorted(name for name in project.built if project.targets[name].is_external)
    if not names:
        return []
    what = f"{some(names)} is an ExternalProject"
    if is_under_run:
        message = f"{what}, which gets your choice as it compiles"
        fix = "build under the same `archresolve run` too"
        return [note("not-recorded", message, fix).about(*names)]
    message = f"{what}, a separate build that your choice does not reach"
    fix = (
        "build with `archresolve run SETTINGS -- cmake --build`, "
        "or add the output of --cmake-args to its CMAKE_ARGS"
    )
    return [warning("choice-not-reached", message, fix).about(*names)]
