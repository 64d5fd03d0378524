"""Applying the plan to the targets that a project's own calls did not resolve."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ..base.build import Build
from ..base.notes import Note, note, setting, warning
from ..base.system import System
from ..cpu import compiler
from ..cpu.model import Compiler
from ..cuda.plan import CudaPlan
from ..cuda.request import CudaRequest
from ..cuda.targets import Targets
from ..flags import cpu_rules, judge
from ..flags.cpu_options import NATIVE, MarchReader
from ..flags.goal import CpuGoal, GpuGoal, cpu_goal, gpu_goal
from ..flags.line import Line
from ..resolver.facts import CPU, REQUIRES
from ..resolver.plan import Plan
from ..resolver.request import Request
from . import cmake_args, cmake_settings, cpu_edits, leniency, other_builds
from .cmake_project import Project
from .cmake_query import Query, Target
from .gpu_edits import GpuEdits

# True only of a build that gets our flags.
_ABOUT_OUR_FLAGS = ("cpu-portable", "cpu-features-dropped", "cpu-held-down")


class Applied(NamedTuple):
    cpu: Mapping[CpuGoal, Sequence[str]] = MappingProxyType({})
    gpu: Mapping[GpuGoal, Sequence[str]] = MappingProxyType({})
    cxx: Compiler | None = None
    status: Sequence[str] = ()
    notes: Sequence[Note] = ()


class _Part(NamedTuple):
    status: Sequence[str]
    notes: Sequence[Note]
    untrue: Collection[str] = ()  # the codes of the plan's notes that do not hold of this build


def apply(
    project: Project,
    query: Query,
    request: Request,
    build: Build,
    unlisted: Sequence[Line],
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
    _rewrite_all(project, [run.split() for run in query.native_replacements])
    lines = [*project.built_lines(project.compiled), *unlisted]
    uses_gpu = any(line.is_for_gpu for line in lines)
    has_native = any(line.cpu.is_native for line in lines)
    build = build._replace(
        has_native=has_native or query.has_our_cpu_option,
        gpus={"cuda": build.gpu("cuda")._replace(is_used=uses_gpu)},
    )
    parts = {REQUIRES}
    if on_cpu:
        parts.add(CPU)
    if on_gpu and (uses_gpu or query.uses_cuda):
        parts.add("cuda")
    outcome = leniency.resolve(request, build, system, parts)
    plan, facts, asked = outcome.plan, outcome.facts, request.gpus["cuda"]
    notes = [
        *plan.notes,
        *cmake_settings.notes_on(query._replace(parts=tuple(parts)), request.settings),
    ]
    if not uses_gpu:
        notes = [each for each in notes if each not in outcome.gpu_notes(request)]
    elif outcome.gpu_failure:
        needs_ours = any(line.gpu.keyword == "native" for line in lines)
        if needs_ours or not outcome.is_only_about_this_card(request):
            raise outcome.gpu_failure
        notes += (each._replace(severity="warning") for each in outcome.gpu_failure.notes)

    cpu = cpu_goal(request, facts.purpose, plan)
    if cpu and query.has_users_cpu_option and not cpu.is_chosen:
        cpu = None
    gpu = gpu_goal(asked, facts.purpose, plan.cuda) if plan.cuda else None
    done = []
    if plan.cuda and gpu:
        done.append(_apply_gpu(project, on_gpu, query, asked, plan.cuda, gpu, unlisted, system))
    if cpu:
        read_march = compiler.march_reader(facts.cxx, cpu.family, system)
        done.append(_apply_cpu(project, on_cpu, query, plan, cpu, read_march))
    else:
        done.append(_Part([], [], _ABOUT_OUR_FLAGS))
    for part in done:
        notes = [*(each for each in notes if each.code not in part.untrue), *part.notes]
    if (cpu and cpu.is_chosen) or (gpu and gpu.is_chosen) or (asked.cards and not lines):
        notes += other_builds.external_projects(project)
    return Applied(
        {cpu: [target.name for target in on_cpu]} if cpu else {},
        {gpu: [target.name for target in on_gpu]} if gpu else {},
        facts.cxx,
        [text for part in done for text in part.status],
        notes,
    )


def _rewrite_all(project: Project, runs: Collection[Sequence[str]]) -> None:
    """Reads each of those runs of flags as the -march=native that it stands for."""
    longest_first = sorted(runs, key=len, reverse=True)
    for key, value in project.texts.items() if runs else ():
        project.texts[key] = cpu_rules.as_native(value, longest_first)


def _apply_cpu(
    project: Project,
    targets: Sequence[Target],
    query: Query,
    plan: Plan,
    goal: CpuGoal,
    read_march: MarchReader,
) -> _Part:
    if not goal.keeps_baseline:
        _rewrite_all(
            project, [flags.split() for flags in plan.cpu.replaces if "native" not in flags]
        )
    own = cpu_rules.look_over(project.built_lines(targets), goal)
    cpu_edits.apply(project, targets, goal, own)
    notes = cpu_rules.lowering(goal, own, read_march)
    has_native = own.has_native or query.has_our_cpu_option or NATIVE in query.native_replacements
    if has_native and goal.is_ceiling and not goal.is_chosen and not goal.is_native:
        level = "the distribution's baseline" if goal.keeps_baseline else goal
        message = (
            f"the project builds for `native`, which is lowered to {level}; it may not compile"
        )
        fix = "if it does not, name a higher level: " + setting("cpu", "x86-64-v3")
        notes.append(note("native-lowered", message, fix))

    ours = f"CPU {goal} ({plan.cpu.reason})"
    if not any(target.name in project.built for target in targets):
        return _Part([], [], _ABOUT_OUR_FLAGS)
    if goal.keeps_baseline:
        return _Part(["CPU: no flags are added to a distribution's build"], notes, _ABOUT_OUR_FLAGS)
    if goal.is_chosen or has_native:
        return _Part([ours], notes)
    if own.has_own_flags:
        how = "`--cpu native` or ARCHRESOLVE_CPU=native builds for this machine"
        return _Part(
            [f"CPU: the project has flags of its own, so none are added; {how}"],
            notes,
            _ABOUT_OUR_FLAGS,
        )
    how = "`--cpu off` or ARCHRESOLVE_CPU=off leaves them out"
    return _Part([f"{ours}: added, since the project has no CPU flags; {how}"], notes)


def _apply_gpu(
    project: Project,
    targets: Sequence[Target],
    query: Query,
    request: CudaRequest,
    cuda: CudaPlan,
    goal: GpuGoal,
    unlisted: Sequence[Line],
    system: System,
) -> _Part:
    status, cache = [], {entry.name for entry in query.cache}
    is_users = query.has_users_gpu_option
    if "Torch_DIR" in cache:
        in_environment = system.env.chosen("TORCH_CUDA_ARCH_LIST") and not goal.is_chosen
        is_users |= "TORCH_CUDA_ARCH_LIST" in cache or bool(in_environment)
        if query.torch_list:
            status.append(f"torch gets TORCH_CUDA_ARCH_LIST={query.torch_list}")
    unchosen = [each.replace(",", ";") for each in query.offered_architectures]
    uses_ours, notes = False, []
    if cuda.toolkit and query.uses_cuda:
        # An option of the project's that the user set is their choice, so its lists stay.
        edited = GpuGoal(goal.targets) if is_users else goal
        edits = GpuEdits(project, edited, cuda.toolkit, [*unchosen, query.default_architectures])
        edits.apply(targets)
        uses_ours, notes = edits.uses_ours, edits.notes

    main = judge.main_list([*project.built_lines(targets), *unlisted])
    if not main:
        return _Part([], notes, () if uses_ours else cmake_args.ABOUT_OUR_LIST)
    built = main[0].gpu
    for target in built.targets:
        if objection := request.limits.objection(target):
            message = f"{target} (from {main[0].target}) {objection}"
            notes.append(warning("list-breaks-limit", message, setting("cuda", "native")))
            break
    if is_users:
        why = "from your value of the project's option"
    elif built.targets.sms == goal.targets.sms:
        why = cuda.reason
    elif goal.is_chosen:
        why = f"the project's nearest, {cuda.reason}"
    else:
        why = "the project's own choice"
    if built:
        status.append(f"CUDA {built.keyword or Targets(sorted(built.targets))} ({why})")
    return _Part(status, notes, () if uses_ours else cmake_args.ABOUT_OUR_LIST)
