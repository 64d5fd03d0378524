"""Judging CPU flags: a line is wrong if its code cannot run, or it ignores the user's choice."""

import os
from collections import Counter
from collections.abc import Sequence

from ...base.notes import Note, note, setting, some, warning
from ...cpu.features import Features
from ..line import HOST_LANGUAGES, Line, target_names
from ..protocol import MarchReader, Problem
from .goal import CpuGoal
from .options import CpuOptions, of_line

_OWN_OPTION = "set it with the project's own option, or remove the flag"


def of_build(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> list[Problem]:
    problems = _too_high(lines, goal, read_march)
    warned: set[Line] = set()
    for problem in problems:
        if problem.note.severity == "warning":
            warned.update(problem.lines)
    for problem in _missed_by_choice(lines, goal):
        if not warned.issuperset(problem.lines):
            problems.append(problem)
    return problems


def of_calls(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> list[Problem]:
    """A call does not show its library, so flags on most of a build count as on all of one."""
    host_lines = sum(not line.has_kernels for line in lines)
    problems = []
    for problem in _too_high(lines, goal, read_march):
        if problem.note.severity == "note" and 2 * len(problem.lines) > host_lines:
            problems += _too_high(problem.lines, goal, read_march)
        else:
            problems.append(problem)
    if goal.changes_calls and all(problem.note.severity == "note" for problem in problems):
        problems += _missed_by_choice([line for line in lines if of_line(line).march], goal)
    return problems


def _problem(cause: Note, lines: Sequence[Line]) -> Problem:
    return Problem(cause.about("cpu", target_names(lines)), lines)


def _excess(options: CpuOptions, goal: CpuGoal, read_march: MarchReader) -> Features:
    features = options.features(goal.family, read_march) or frozenset()
    return features - goal.features


def _too_high(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> list[Problem]:
    lines = [line for line in lines if line.language and not line.is_variant]
    lines = [line for line in lines if of_line(line).is_for(goal.family)]
    excess = {options: _excess(options, goal, read_march) for options in set(map(of_line, lines))}
    native, above = [], []
    for line in lines:
        options = of_line(line)
        if excess[options] and options.is_native:
            native.append(line)
        elif excess[options]:
            above.append(line)

    problems = []
    if native:
        message = f"{target_names(native)} is built with {of_line(native[0]).march}, beyond {goal}"
        problems.append(_problem(warning("choice-not-reached", message, _OWN_OPTION), native))
    if goal.is_chosen or (goal.is_ceiling and not goal.keeps_baseline):
        problems += _above_level(above, lines, goal, read_march)
    elif goal.is_native and above and len(above) == len(lines):
        lacks = some(goal.family.ordered(frozenset().union(*excess.values())), 8)
        message = (
            f"{_flags_above(above, goal, read_march)} (from {target_names(above)}) will die of "
            f'"Illegal instruction" on this machine, which lacks {lacks}'
        )
        fix = "if it has to run here, " + setting("cpu", "native")
        problems.append(_problem(warning("cpu-not-covered", message, fix), above))
    return problems


def _missed_by_choice(lines: Sequence[Line], goal: CpuGoal) -> list[Problem]:
    """The C and C++ lines that name no CPU at all, or all of them if none has our level."""
    if not goal.is_chosen or not goal.flags:
        return []
    marches = {}
    for line in lines:
        options = of_line(line)
        takes_ours = options.is_for(goal.family) and not options.has_no_vector_registers
        if line.language in HOST_LANGUAGES and takes_ours:
            marches[line] = options.march
    if missed := [line for line, march in marches.items() if not march]:
        message = f"{target_names(missed)} is built without the flags for {goal}"
        fix = f"add {goal.flags[0]} to CXXFLAGS and CFLAGS, and configure a new folder"
        return [_problem(warning("choice-not-reached", message, fix), missed)]
    if not marches or any(march in goal.flags for march in marches.values()):
        return []
    kept = some(sorted(marches.values()))
    message = f"nothing is built for {goal}: {target_names(marches)} keeps {kept}"
    return [_problem(warning("choice-not-reached", message, _OWN_OPTION), list(marches))]


def _above_level(
    above: Sequence[Line], lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader
) -> list[Problem]:
    """A library or program that is wholly above the level cannot run. A part may be chosen."""
    with_host_code = {line.target for line in lines if not line.has_kernels}

    def sources_by_target(some_lines: Sequence[Line]) -> Counter[str]:
        # Flags are seldom passed on to nvcc's host compiler, so kernels do not make a part.
        counts: Counter[str] = Counter()
        for line in some_lines:
            if not line.has_kernels or line.target not in with_host_code:
                counts[line.target] += 1
        return counts

    in_all, in_above = sources_by_target(lines), sources_by_target(above)
    whole, parts, names_of_parts = [], [], set()
    for line in above:
        if in_above[line.target] != in_all[line.target]:
            parts.append(line)
            names_of_parts.add(os.path.basename(line.source))
        elif line.is_object_library:
            parts.append(line)
            names_of_parts.add(line.target)
        else:
            whole.append(line)

    problems = []
    if whole:
        flags = _flags_above(whole, goal, read_march)
        every = "every source of " if whole[0].target else ""
        message = f"{every}{target_names(whole)} is built with {flags}, beyond {goal}"
        fix = f"unless it is only loaded on a CPU that has that, {_OWN_OPTION}"
        problems.append(_problem(warning("cpu-flag-beyond-level", message, fix), whole))
    if parts:
        flags = _flags_above(parts, goal, read_march)
        message = f"the flags of {some(sorted(names_of_parts), 6)} stay beyond {goal}: {flags}"
        fix = "nothing to do, if the project chooses that code at run time"
        problems.append(_problem(note("cpu-dispatch", message, fix), parts))
    return problems


def _flags_above(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> str:
    flags = set()
    for options in set(map(of_line, lines)):
        if _excess(CpuOptions(options.march), goal, read_march):
            flags.add(options.march)
        for switch in options.turned_on(goal.family):
            if _excess(CpuOptions(switches=(switch,)), goal, read_march):
                flags.add(switch)
    return some(sorted(flags), 6)
