"""An unedited project's CPU flags: editing them, and saying what was done."""

from collections.abc import Sequence

from ..base.notes import Note, note, setting
from ..base.system import System
from ..cpu import compiler
from ..flags.cpu import rules
from ..flags.cpu.goal import CpuGoal, cpu_goal
from ..flags.cpu.hardware import CpuRules
from ..flags.cpu.rules import ProjectCpu
from ..resolver.attempt import Attempt
from ..resolver.facts import CPU
from ..resolver.provisional import ABOUT_OUR_FLAGS
from . import cpu_edits
from .history import History
from .outcome import Expectation, Outcome
from .project import Project
from .records import CMakeTarget


def apply(
    project: Project,
    targets: Sequence[CMakeTarget],
    history: History,
    tried: Attempt,
    system: System,
) -> Outcome:
    notes = [each for each in tried.plan.notes if each.is_about(CPU)]
    outcome = Outcome(notes=[each for each in notes if each.code not in ABOUT_OUR_FLAGS])
    goal = cpu_goal(tried.request, tried.facts.purpose, tried.plan)
    if goal is None:
        return outcome
    if CPU in history.options.users and not goal.is_chosen:
        cpu_edits.restore_native(project, targets)
        return outcome

    _read_exported_flags_as_native(project, goal)
    own = rules.look_over(project.assuming_unknown_conditions().built_lines(targets), goal)
    cpu_edits.apply(project, targets, goal, own)
    read_march = compiler.march_reader(tried.facts.cxx, goal.family, system)
    names = [target.name for target in targets]
    outcome.expectations.append(Expectation(CpuRules(goal, read_march), names))
    if project.built.isdisjoint(names):
        return outcome

    if own.has_native and history.checked_for not in ("", tried.plan.cpu.spec):
        outcome.notes.append(_checks_are_stale(goal))
    if CPU in history.options.ours:  # which has taken the place of the project's own detection
        own = own._replace(has_native=True)
    if _gets_our_flags(goal, own):
        outcome.notes += (each for each in notes if each.code in ABOUT_OUR_FLAGS)
    outcome.notes += rules.lowering(goal, own, read_march)
    if own.has_native and goal.is_ceiling and not goal.is_chosen and not goal.is_native:
        outcome.notes.append(_native_lowered(goal))
    outcome.status.append(_status(goal, own, tried.plan.cpu.reason))
    return outcome


def _read_exported_flags_as_native(project: Project, goal: CpuGoal) -> None:
    """What `--print env` or conda exported is not a choice."""
    exported = [flags.split() for flags in goal.exported if "native" not in flags]
    if exported and not goal.keeps_baseline:
        for location, value in project.flags_at.items():
            project.flags_at[location] = rules.as_native(value, exported)


def _gets_our_flags(goal: CpuGoal, own: ProjectCpu) -> bool:
    if goal.keeps_baseline:
        return False
    return goal.is_chosen or own.has_native or not own.has_own_flags


def _status(goal: CpuGoal, own: ProjectCpu, reason: str) -> str:
    if goal.keeps_baseline:
        return "CPU: no flags are added to a distribution's build"
    if goal.is_chosen or own.has_native:
        return f"CPU {goal} ({reason})"
    if own.has_own_flags:
        how = "`--cpu native` or ARCHRESOLVE_CPU=native builds for this machine"
        return f"CPU: the project has flags of its own, so none are added; {how}"
    how = "`--cpu off` or ARCHRESOLVE_CPU=off leaves them out"
    return f"CPU {goal} ({reason}): added, since the project has no CPU flags; {how}"


def _checks_are_stale(goal: CpuGoal) -> Note:
    message = f"any compile checks that the project has cached were not made for {goal}"
    return note("checks-stale", message, "if the build fails, configure a new folder")


def _native_lowered(goal: CpuGoal) -> Note:
    level = "the distribution's baseline" if goal.keeps_baseline else goal
    message = f"the project builds for `native`, which is lowered to {level}; it may not compile"
    fix = "if it does not, name a higher level: " + setting("cpu", "x86-64-v3")
    return note("native-lowered", message, fix)
