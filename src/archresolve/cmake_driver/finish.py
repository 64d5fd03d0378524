"""The reply once every target exists: the edits, what to say of them, and the audit's record."""

from collections.abc import Sequence

from .. import resolver
from ..base.notes import Note, note
from ..base.system import System
from ..cpu import compiler
from ..cpu.model import FAMILIES, Compiler
from ..flags import cpu_options
from ..flags.goal import CpuGoal, GpuGoal
from ..flags.hip_rules import HipGoal
from ..resolver.decide import refuse_warnings
from . import compile_options, cpu_edits, genex, other_builds, project_options
from . import settings as cmake_settings
from .audit import Expected, Record
from .project import Project, target_key
from .query import CMakeTarget, Query
from .reply import Reply, status
from .unedited import Applied, apply


def finish(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    project = Project(query, other_builds.findcuda_scripts(query, system))
    build = query.build()._replace(include_dirs=_include_dirs(query))
    request = resolver.parse_request(query.settings(system.env), build, system)
    called = {t.name: options for t in project.compiled if (options := _called_options(project, t))}

    reply, applied = Reply(), Applied()
    if query.is_unedited:
        applied = apply(project, query, request, build, called, system)
        reply = cmake_settings.with_inputs(reply, query, request)._replace(
            messages=[status(text) for text in applied.status],
            checked_for=applied.checked_for,
            users_flags=query.flags_of_user(),
            cached_flags=query.cached_flags(),
            option_record=project_options.final_record(query),
        )
    cxx = applied.cxx or (compiler.find(build.cxx, None, system) if called and build.cxx else None)
    cpu_goals = _cpu_goals_of_calls(called, cxx, system)
    for goal, names in cpu_goals.items():
        cpu_edits.replace_native(project, [project.targets[name] for name in names], goal)
    gpu_goals = {**_gpu_goals_of_calls(project), **applied.gpu}
    hip = HipGoal.loads(query.hip_goal) if query.hip_goal else applied.hip
    expected = Expected({**cpu_goals, **applied.cpu}, gpu_goals, cxx, hip)

    unlisted = other_builds.findcuda_lines(project)
    listed = project.built_lines(project.compiled)
    lines = [*listed, *unlisted]
    notes = [*applied.notes, *expected.judge(listed if system.env.is_under_run else lines, system)]
    if system.env.is_under_run and unlisted and expected.gpu:
        notes.append(other_builds.FINDCUDA_UNDER_RUN)
    if request.strict:
        refuse_warnings(notes)
    reply = reply._replace(edits=project.edits())
    if not lines or not (expected.cpu or expected.gpu or hip):
        return reply, notes
    if not query.can_audit:
        message = "this generator lists no compile lines, so they are not checked before the build"
        fix = "use Ninja or Makefiles, or run `archresolve check` on the result"
        return reply, [*notes, note("no-audit", message, fix)]
    built = {
        t.name: t.type == "OBJECT_LIBRARY" for t in project.compiled if t.name in project.built
    }
    said = [each.message for each in notes]
    record = Record(
        expected, query.binary_dir, built, unlisted, said, request.strict, query.under_pip
    )
    return reply._replace(audit_record=record.dumps()), notes


def _include_dirs(query: Query) -> tuple[str, ...]:
    listed = (genex.evaluate(target.include_dirs, genex.Context()) for target in query.targets)
    folders = (folder for each in listed for folder in each.split(";") if folder)
    return tuple(dict.fromkeys([*query.include_dirs, *folders]))


def _called_options(project: Project, target: CMakeTarget) -> str:
    """The CPU flags that an archresolve_cpu() call gave the target."""
    options = project.texts.get(target_key(target.mirrors or target.name, "COMPILE_OPTIONS"), "")
    marked = ";".join(option for option in options.split(";") if compile_options.MARK in option)
    flags = genex.evaluate(marked, genex.Context(language="CXX"))
    return flags.replace("SHELL:", "").replace(";", " ").strip()


def _cpu_goals_of_calls(
    called: dict[str, str], cxx: Compiler | None, system: System
) -> dict[CpuGoal, list[str]]:
    family = FAMILIES.get(cxx.family) if cxx else None
    if family is None:
        return {}
    read_march = compiler.march_reader(cxx, family, system)
    targets: dict[str, list[str]] = {}
    for name, flags in called.items():
        targets.setdefault(flags, []).append(name)
    return {
        CpuGoal(family, features, tuple(flags.split()), is_chosen=True): names
        for flags, names in targets.items()
        if (features := cpu_options.read(flags).features(family, read_march))
    }


def _gpu_goals_of_calls(project: Project) -> dict[GpuGoal, list[str]]:
    targets: dict[str, list[str]] = {}
    for target in project.compiled:
        if target.cuda_goal and not target.mirrors:
            targets.setdefault(target.cuda_goal, []).append(target.name)
    return {GpuGoal.loads(goal): names for goal, names in targets.items()}
