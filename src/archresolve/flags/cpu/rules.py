"""What becomes of a project's CPU flags.

A flag is only ever swapped for one other flag, which is safe in any generator expression or
export. The rest of our flags are added line by line, so that a line with its own -march is spared.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...base.notes import Note, setting, warning
from ...cpu.features import Family, Features
from .. import text
from ..line import Line
from ..protocol import MarchReader
from . import options as cpu_options
from .goal import CpuGoal
from .options import NATIVE, CpuOptions, of_line

_CPU_OR_TUNING = text.pattern(rf"{cpu_options.MARCH}|-mtune=native")
_CPU_OR_SWITCH = text.pattern(rf"{cpu_options.MARCH}|-m[\w.-]+")


class ProjectCpu(NamedTuple):
    """How the project as a whole treats the CPU."""

    has_native: bool = False
    has_own_flags: bool = False
    march: str = ""  # one that the whole project has
    uses_eigen: bool = False  # whose types follow the flags, also in a library that is ready-made


def as_native(flags: str, sequences: Iterable[Sequence[str]]) -> str:
    """Reads each run of flags that only stands in for -march=native as that."""
    for sequence in filter(None, sequences):
        if sequence[0] in flags:
            run = text.pattern("[ ;,]+".join(map(re.escape, sequence)))
            flags = text.replace(run, flags, lambda _: NATIVE)
    return flags


def without_native(flags: str) -> str:
    def new(flag: str) -> str:
        return "" if cpu_options.is_native(flag) or flag == "-mtune=native" else flag

    return text.replace(_CPU_OR_TUNING, flags, new)


def with_native_as(flags: str, spelling: str) -> str:
    """With no spelling, the compiler cannot tune for this machine either."""
    if not spelling:
        return without_native(flags)
    return text.replace(_CPU_OR_TUNING, flags, lambda flag: spelling if flag == NATIVE else flag)


def without_overridden(flags: str, family: Family, features: Features) -> str:
    """Without each -march, and without the switches beyond a level, which no -march undoes."""

    def new(flag: str) -> str:
        feature = family.lookup(flag[2:])
        is_beyond = feature is not None and feature not in features
        return "" if is_beyond or re.fullmatch(cpu_options.MARCH, flag) else flag

    return text.replace(_CPU_OR_SWITCH, flags, new).strip()


def look_over(lines: Sequence[Line], goal: CpuGoal) -> ProjectCpu:
    """``lines`` are those that are built by default."""
    lines = [line for line in lines if of_line(line).is_for(goal.family)]
    everything = {of_line(line) for line in lines}
    return ProjectCpu(
        any(options.is_native for options in everything),
        any(options.has_own_flags(goal.family) for options in everything),
        _march_of_whole_project(lines),
    )


def swap(flags: str, goal: CpuGoal, project: ProjectCpu) -> str:
    """Puts our level in the place of `native`, and of a -march that the user's choice overrides."""
    tuning = next((flag for flag in goal.flags if flag.startswith("-mtune=")), "")

    def new(flag: str) -> str:
        if flag == "-mtune=native":
            return tuning
        return _level_flag(goal) if _is_replaced(flag, goal, project) else flag

    return text.replace(_CPU_OR_TUNING, flags, new)


def additions(
    before: CpuOptions, after: CpuOptions, goal: CpuGoal, project: ProjectCpu
) -> list[str]:
    """The flags that a line still lacks, given its options before and after swap()."""
    if goal.keeps_baseline or before.has_no_vector_registers or not before.is_for(goal.family):
        return []
    if not _gets_ours(before, goal, project):
        return []
    present = {after.march, *after.switches}
    if after.tuning:
        present.update(flag for flag in goal.flags if flag.startswith("-mtune="))
    return [flag for flag in _sparing(after, goal) if flag not in present]


def lowering(goal: CpuGoal, project: ProjectCpu, read_march: MarchReader) -> list[Note]:
    """The project may have chosen macros and sources that need its own -march."""
    if not (goal.is_chosen and project.march) or project.march == _level_flag(goal):
        return []
    if (read_march(project.march) or frozenset()) <= goal.features:
        return []
    message = (
        f"the project's {project.march} is lowered to {goal}\n"
        "If it chose macros or sources for that flag, they may no longer compile."
    )
    fix = "lower it with the project's own option; or to keep it, " + setting("cpu", "off")
    return [warning("cpu-level-lowered", message, fix)]


def _level_flag(goal: CpuGoal) -> str:
    if goal.keeps_baseline:
        return ""
    return next(
        (flag for flag in reversed(goal.flags) if re.fullmatch(cpu_options.MARCH, flag)), ""
    )


def _gets_ours(line: CpuOptions, goal: CpuGoal, project: ProjectCpu) -> bool:
    if line.march:
        return _is_replaced(line.march, goal, project)
    if goal.is_chosen:
        return True
    if project.uses_eigen:
        return False
    return not project.has_own_flags and not line.has_own_flags(goal.family)


def _is_replaced(march: str, goal: CpuGoal, project: ProjectCpu) -> bool:
    return cpu_options.is_native(march) or (goal.is_chosen and march == project.march)


def _sparing(options: CpuOptions, goal: CpuGoal) -> list[str]:
    """Our flags, without any that could undo one of the project's -mno- flags."""
    refused = {f"-m{flag[5:]}" for flag in options.switches if flag.startswith("-mno-")}
    turned_off = options.turned_off(goal.family)
    if not turned_off:
        return [flag for flag in goal.flags if flag not in refused]
    left = goal.family.usable(goal.features - turned_off)
    return [flag for flag in goal.flags if "=" in flag or ":" in flag or flag[2:] in left]


def _march_of_whole_project(lines: Sequence[Line]) -> str:
    """The last one that every target has. Projects often give their flags to one language alone."""
    languages = Counter(line.language for line in lines if not line.has_kernels)
    if not languages:
        return ""
    [(main, _)] = languages.most_common(1)
    texts = dict.fromkeys(line.target_flags for line in lines if line.language == main)
    first, *others = (cpu_options.read(flags).marches for flags in texts)
    for march in reversed(first):
        if all(march in other for other in others):
            return "" if cpu_options.is_native(march) else march
    return ""
