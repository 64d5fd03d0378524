"""An unedited project's CPU flags: editing them, and saying what was done."""

from collections.abc import Sequence

from ..base.notes import Note, note, setting
from ..cpu.plan import CpuPlan
from ..flags import cpu_rules
from ..flags.cpu_options import MarchReader
from ..flags.goal import CpuGoal
from . import cpu_edits
from .project import Project
from .query import CMakeTarget, Query
from .reply import Said


def apply(
    project: Project,
    targets: Sequence[CMakeTarget],
    query: Query,
    plan: CpuPlan,
    goal: CpuGoal,
    read_march: MarchReader,
) -> Said:
    # What `--print env` or conda exported is not a choice, and goes the way of `native`.
    defaults = [flags.split() for flags in plan.replaces if "native" not in flags]
    for key, value in project.texts.items() if defaults and not goal.keeps_baseline else ():
        project.texts[key] = cpu_rules.as_native(value, defaults)
    own = cpu_rules.look_over(project.cautiously().built_lines(targets), goal)
    cpu_edits.apply(project, targets, goal, own)
    if not any(target.name in project.built for target in targets):
        return Said()

    notes = cpu_rules.lowering(goal, own, read_march)
    has_native = own.has_native or query.has_our_cpu_option
    if has_native and goal.is_ceiling and not goal.is_chosen and not goal.is_native:
        notes.append(_native_lowered(goal))
    if own.has_native and query.checked_for not in ("", plan.spec):
        message = f"any compile checks that the project has cached were not made for {goal}"
        notes.append(note("checks-stale", message, "if the build fails, configure a new folder"))

    ours = f"CPU {goal} ({plan.reason})"
    if goal.keeps_baseline:
        return Said(["CPU: no flags are added to a distribution's build"], notes)
    if goal.is_chosen or has_native:
        return Said([ours], notes, uses_ours=True)
    if own.has_own_flags:
        how = "`--cpu native` or ARCHRESOLVE_CPU=native builds for this machine"
        return Said([f"CPU: the project has flags of its own, so none are added; {how}"], notes)
    how = "`--cpu off` or ARCHRESOLVE_CPU=off leaves them out"
    return Said(
        [f"{ours}: added, since the project has no CPU flags; {how}"], notes, uses_ours=True
    )


def _native_lowered(goal: CpuGoal) -> Note:
    level = "the distribution's baseline" if goal.keeps_baseline else goal
    message = f"the project builds for `native`, which is lowered to {level}; it may not compile"
    fix = "if it does not, name a higher level: " + setting("cpu", "x86-64-v3")
    return note("native-lowered", message, fix)
