"""An unedited project's CPU flags: editing them, and saying what was done."""

import os
from collections.abc import Sequence

from ..base.notes import Note, ResolveError, note, setting, warning
from ..base.system import System
from ..cpu import compiler
from ..flags import kinds
from ..flags.cpu import rules
from ..flags.cpu.goal import CpuGoal, cpu_goal
from ..flags.cpu.hardware import CpuRules
from ..flags.cpu.options import NATIVE, of_line
from ..flags.cpu.rules import ProjectCpu
from ..flags.line import Line, unit_names
from ..flags.protocol import Effect, Problem
from ..resolver.attempt import Attempt
from ..resolver.facts import CPU
from ..resolver.provisional import ABOUT_OUR_FLAGS
from ..settings.values import Mode
from . import cpu_edits
from .history import History
from .outcome import Expectation, Outcome, changes
from .project import Project
from .records import CMakeTarget


def apply(
    project: Project,
    targets: Sequence[CMakeTarget],
    lines: Sequence[Line],
    history: History,
    tried: Attempt,
    system: System,
) -> Outcome:
    """``lines`` are those of the targets, before any edit."""
    if CPU in tried.failures:
        return _left_alone(tried.failures[CPU], lines, tried)
    notes = [each for each in tried.plan.notes if each.is_about(CPU)]
    outcome = Outcome(notes=[each for each in notes if each.code not in ABOUT_OUR_FLAGS])
    goal = cpu_goal(tried.request, tried.facts.purpose, tried.plan)
    if goal is None:
        if any(of_line(line).march == NATIVE for line in lines):
            outcome.notes += _respell_native(project, targets, tried, system)
        return outcome
    if CPU in history.options.users and not goal.is_chosen:
        cpu_edits.restore_native(project, targets)
        return outcome

    if _read_exported_flags_as_native(project, goal):
        lines = project.assuming_unknown_conditions().built_lines(targets)
    own = rules.look_over(lines, goal)._replace(uses_eigen=_uses_eigen(project))
    if own.march:  # it is replaced only if it is surely there
        own = own._replace(march=rules.look_over(project.built_lines(targets), goal).march)
    cpu_edits.apply(project, targets, goal, own)
    edited = project.assuming_unknown_conditions().built_lines(targets)
    outcome.changes = changes(kinds.CPU, lines, edited, "no CPU flags")
    if own.has_native and history.checked_for not in ("", tried.plan.cpu.spec):
        outcome.notes.append(_checks_are_stale(goal))
    if CPU in history.options.ours:  # which has taken the place of the project's own detection
        own = own._replace(has_native=True)

    read_march = compiler.march_reader(tried.facts.cxx, goal.family, system)
    judged = goal._replace(is_open=_is_open(goal, own))
    names = [target.name for target in targets]
    outcome.expectations.append(Expectation(CpuRules(judged, read_march), names))
    if any(kinds.CPU.is_for(line) and of_line(line).is_for(goal.family) for line in lines):
        outcome += _what_was_done(goal, own, notes, tried.plan.cpu.reason)
        outcome.notes += rules.lowering(goal, own, read_march)
    return outcome


def _left_alone(failure: ResolveError, lines: Sequence[Line], tried: Attempt) -> Outcome:
    """CMake has seen the compiler work, though it may answer none of our questions."""
    cause = failure.notes[0]
    if failure.code == "cpu-family-mismatch":
        message = f"{cause.message}; its CPU flags are left alone"
        return Outcome(notes=[note(cause.code, message, "none needed, for a cross build")])
    reason = cause.message.replace("is not a working C++ compiler", "cannot be questioned")
    report = note if tried.request.cpu.mode is Mode.AUTO else warning
    fix = "set the CPU flags in CXXFLAGS or the project's own option, and " + setting("cpu", "off")
    said = report("not-seen", f"{reason}\nIts CPU flags are left alone.", fix).about(CPU)
    return Outcome(notes=[said], problems=[Problem(said, (), Effect.UNKNOWN, unit_names(lines))])


def _respell_native(
    project: Project, targets: Sequence[CMakeTarget], tried: Attempt, system: System
) -> list[Note]:
    """For a processor that archresolve has no flags for."""
    cxx = tried.facts.cxx
    if cxx is None or tried.request.cpu.mode is Mode.OFF:
        return []
    spelling = compiler.spelling_of_native(cxx, system)
    if spelling == NATIVE:
        return []
    cpu_edits.respell_native(project, targets, spelling)
    outcome = f"becomes {spelling}" if spelling else "is left out"
    message = f"{cxx} rejects the project's {NATIVE}, which {outcome}"
    return [note("native-respelled", message, "to keep it, " + setting("cpu", "off"))]


def _read_exported_flags_as_native(project: Project, goal: CpuGoal) -> bool:
    """What `--print env` or conda exported is not a choice. Tells whether there is any."""
    exported = [flags.split() for flags in goal.exported if "native" not in flags]
    if not exported or goal.keeps_baseline:
        return False
    for location, value in project.flags_at.items():
        project.flags_at[location] = rules.as_native(value, exported)
    return True


def _uses_eigen(project: Project) -> bool:
    if any("eigen3::" in target.links.lower() for target in project.compiled):
        return True
    cores = (os.path.join(folder, "Eigen", "Core") for folder in set(project.include_dirs()))
    return any(map(os.path.exists, cores))


def _gets_our_flags(goal: CpuGoal, own: ProjectCpu) -> bool:
    if goal.keeps_baseline:
        return False
    if goal.is_chosen or own.has_native:
        return True
    return not own.has_own_flags and not own.uses_eigen


def _is_open(goal: CpuGoal, own: ProjectCpu) -> bool:
    if goal.keeps_baseline:
        return True
    return not (goal.is_native or goal.is_ceiling or _gets_our_flags(goal, own))


def _what_was_done(goal: CpuGoal, own: ProjectCpu, plans: Sequence[Note], reason: str) -> Outcome:
    outcome = Outcome()
    if _gets_our_flags(goal, own):
        outcome.notes += (each for each in plans if each.code in ABOUT_OUR_FLAGS)
    if all(each.code != "cpu-portable" for each in outcome.notes):  # which says the same
        outcome.status.append(_status(goal, own, reason))
    if own.has_native and goal.is_ceiling and not goal.is_chosen and not goal.is_native:
        outcome.notes.append(_native_lowered(goal))
    if own.uses_eigen and goal.is_chosen:
        outcome.notes.append(_beside_eigen(goal))
    return outcome


def _status(goal: CpuGoal, own: ProjectCpu, reason: str) -> str:
    if goal.keeps_baseline:
        return "CPU: no flags are added to a distribution's build"
    if goal.is_chosen or own.has_native:
        return f"CPU {goal} ({reason})"
    how = "`--cpu native` or ARCHRESOLVE_CPU=native builds for this machine"
    if own.has_own_flags:
        return f"CPU: the project has flags of its own, so none are added; {how}"
    if own.uses_eigen:
        return f"CPU: Eigen's types change with the flags, so none are added; {how}"
    how = "`--cpu off` or ARCHRESOLVE_CPU=off leaves them out"
    return f"CPU {goal} ({reason}): added, since the project has no CPU flags; {how}"


def _beside_eigen(goal: CpuGoal) -> Note:
    message = (
        "the project uses Eigen, whose types change their layout with the CPU flags\n"
        "With a library that uses Eigen and was built for another CPU, it may crash."
    )
    fix = f"build any such library for {goal} too, or " + setting("cpu", "off")
    return note("eigen-layout", message, fix)


def _checks_are_stale(goal: CpuGoal) -> Note:
    message = f"any compile checks that the project has cached were not made for {goal}"
    return note("checks-stale", message, "if the build fails, configure a new folder")


def _native_lowered(goal: CpuGoal) -> Note:
    level = "the distribution's baseline" if goal.keeps_baseline else goal
    message = f"the project builds for `native`, which is lowered to {level}; it may not compile"
    fix = "if it does not, name a higher level: " + setting("cpu", "x86-64-v3")
    return note("native-lowered", message, fix)
