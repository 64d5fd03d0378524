"""Applying the plan to the targets that a project's own calls did not resolve."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ..base.build import Build
from ..base.notes import Note, ResolveError, note
from ..base.system import System
from ..cpu import compiler
from ..cpu.model import Compiler
from ..flags.goal import CpuGoal, GpuGoal, cpu_goal, gpu_goal
from ..flags.hip_rules import HipGoal, chose_hip
from ..flags.line import Line
from ..resolver import provisional
from ..resolver.facts import CPU, REQUIRES
from ..resolver.request import Request
from ..settings.values import Mode
from . import cpu_edits, leniency, other_builds, unedited_cpu, unedited_gpu, unedited_hip
from . import settings as cmake_settings
from .project import Project
from .query import Query
from .reply import Said

# True only of a build that gets our flags.
_ABOUT_OUR_FLAGS = ("cpu-portable", "cpu-features-dropped", "cpu-held-down")


class Applied(NamedTuple):
    cpu: Mapping[CpuGoal, Sequence[str]] = MappingProxyType({})
    gpu: Mapping[GpuGoal, Sequence[str]] = MappingProxyType({})
    cxx: Compiler | None = None
    status: Sequence[str] = ()
    notes: Sequence[Note] = ()
    checked_for: str = ""
    hip: HipGoal | None = None


def apply(
    project: Project,
    query: Query,
    request: Request,
    build: Build,
    called: Collection[str],
    system: System,
) -> Applied:
    """``called`` names the targets that have their CPU flags from archresolve_cpu()."""
    on_cpu = [
        target
        for target in project.compiled
        if target.name not in called and not project.directories[target.directory].cpu_is_projects
    ]
    on_gpu = [t for t in project.compiled if not t.cuda_is_projects and not t.mirrors]
    lines = [
        *project.cautiously().built_lines(project.compiled),
        *other_builds.findcuda_lines(project),
    ]
    uses_gpu = any(line.is_for_gpu for line in lines)
    has_native = any(line.cpu.is_native for line in lines)
    hip_build = build.gpu("hip")._replace(is_used=any(line.is_for_hip for line in lines))
    if not hip_build.compiler and query.cxx:  # with hip::device, C++ sources are the HIP ones
        hip_build = hip_build._replace(compiler=query.cxx[0])
    build = build._replace(
        has_native=has_native or query.has_our_cpu_option,
        gpus={"cuda": build.gpu("cuda")._replace(is_used=uses_gpu), "hip": hip_build},
    )
    parts = [REQUIRES]
    if on_cpu:
        parts.append(CPU)
    if on_gpu and (uses_gpu or query.uses_cuda):
        parts.append("cuda")
    outcome = _resolve(request, build, system, parts)
    plan, facts, asked = outcome.plan, outcome.facts, request.gpus["cuda"]
    notes = _notes_of(outcome, request, lines)
    notes += cmake_settings.notes_on(query._replace(parts=tuple(parts)), request.settings)

    cpu, gpu, of_cpu, of_gpu = cpu_goal(request, facts.purpose, plan), None, Said(), Said()
    if plan.cuda:
        gpu = gpu_goal(asked, facts.purpose, plan.cuda)
        of_gpu = unedited_gpu.apply(
            project, on_gpu, query, asked.limits, plan.cuda, gpu, system.env
        )
    if cpu and query.has_users_cpu_option and not cpu.is_chosen:
        cpu = None
        cpu_edits.restore_native(project, on_cpu)
    if cpu:
        read_march = compiler.march_reader(facts.cxx, cpu.family, system)
        of_cpu = unedited_cpu.apply(project, on_cpu, query, plan.cpu, cpu, read_march)
    if not of_gpu.uses_ours:
        notes = [each for each in notes if each.code not in provisional.ABOUT_OUR_LIST]
    if not of_cpu.uses_ours:
        notes = [each for each in notes if each.code not in _ABOUT_OUR_FLAGS]
    hip, of_hip = None, Said()
    if hip_build.is_used and not query.hip_goal:
        hip, of_hip = unedited_hip.apply(project, query, request, build, system)
    notes = list(dict.fromkeys([*notes, *of_gpu.notes, *of_hip.notes, *of_cpu.notes]))
    modes = {request.cpu.mode, asked.mode} - {Mode.AUTO, Mode.OFF}
    if modes or asked.cards or chose_hip(request):
        notes += other_builds.external_projects(project, is_under_run=system.env.is_under_run)
    return Applied(
        {cpu: [target.name for target in on_cpu]} if cpu else {},
        {gpu: [target.name for target in on_gpu]} if gpu else {},
        facts.cxx,
        [*of_gpu.status, *of_hip.status, *of_cpu.status],
        notes,
        plan.cpu.spec if has_native else "",
        hip,
    )


def _resolve(
    request: Request, build: Build, system: System, parts: Sequence[str]
) -> leniency.Outcome:
    """A command under `run` may hold a build for another processor, which is left alone."""
    try:
        return leniency.resolve(request, build, system, parts)
    except ResolveError as failure:
        if not (failure.code == "cpu-family-mismatch" and build.cross and system.env.is_under_run):
            raise
        message = f"{failure.notes[0].message}; its CPU flags are left alone"
    said = note("cpu-family-mismatch", message, "none needed, if it is meant to be a cross build")
    outcome = leniency.resolve(request, build, system, set(parts) - {CPU})
    facts = outcome.facts._replace(environment_notes=(*outcome.facts.environment_notes, said))
    return outcome._replace(
        plan=outcome.plan._replace(notes=(*outcome.plan.notes, said)), facts=facts
    )


def _notes_of(outcome: leniency.Outcome, request: Request, lines: Sequence[Line]) -> list[Note]:
    """The plan's notes, with no word of GPUs to a build that uses none."""
    if not any(line.is_for_gpu for line in lines):
        about_gpus = outcome.gpu_notes(request)
        return [note for note in outcome.plan.notes if note not in about_gpus]
    if outcome.gpu_failure is None:
        return list(outcome.plan.notes)
    needs_our_list = any(line.gpu.keyword == "native" for line in lines)
    if needs_our_list or not outcome.is_only_about_this_card(request):
        raise outcome.gpu_failure
    warnings = (note._replace(severity="warning") for note in outcome.gpu_failure.notes)
    return [*outcome.plan.notes, *warnings]
