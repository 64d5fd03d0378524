"""Judging CUDA lines: one is wrong if its code cannot run, or it ignores the user's choice."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from ...base.notes import setting, warning
from ...cuda import select
from ...cuda.limits import best_for
from ...cuda.targets import CudaTarget, CudaTargets, Suffix
from ..gpu import OWN_OPTION, Choice
from ..line import Line, target_names
from ..protocol import Problem
from .goal import CudaGoal
from .options import Output, is_cuda, of_line, output_of


def of_build(lines: Sequence[Line], goal: CudaGoal) -> list[Problem]:
    lines = list(filter(is_cuda, lines))
    main = main_lines(lines, goal)
    return _uncovered(main, goal) or _missed(lines, main, goal)


def of_calls(lines: Sequence[Line], goal: CudaGoal) -> list[Problem]:
    lines = list(filter(is_cuda, lines))
    problems = [_with_fix_for_calls(problem, goal) for problem in of_build(lines, goal)]
    if lines and not main_lines(lines, goal):
        problems += _uncovered_by_loose_files(lines, goal)
    return problems


def main_lines(lines: Sequence[Line], goal: CudaGoal) -> list[Line]:
    """Of CUDA lines, those that have the commonest list. Any other list is some kernel's own."""
    by_list: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        if output_of(line.flags) is Output.OBJECT:
            own = of_line(line)
            by_list[frozenset(own.targets), own.keyword].append(line)

    def weight(alike: list[Line]) -> tuple[int, int, int]:
        # Of two that are as common, the one that serves more is the likelier to be the general one.
        targets = of_line(alike[0]).targets
        served = sum(targets.serve(card.capability) for card in goal.wanted)
        return len(alike), served, len(targets)

    return max(by_list.values(), key=weight, default=[])


def _uncovered(main: Sequence[Line], goal: CudaGoal) -> list[Problem]:
    if not main:
        return []
    own = of_line(main[0])
    if own.keyword or not own.targets:
        return []
    notes = select.coverage(CudaTargets(sorted(own.targets)), target_names(main), goal.wanted)
    names = {target.name for target in own.targets}
    if goal.targets and all(ours.name in names for ours in goal.targets):
        # Where the toolkit or the project's limits allow only PTX, the plan has said so.
        notes = [each for each in notes if each.code != "ptx-only"]
    fix: str = OWN_OPTION
    if not goal.is_chosen:
        fix = setting("cuda", "native") + ", or " + fix
    return [Problem(each._replace(fix=fix).about("cuda"), main) for each in notes]


def _missed(lines: Sequence[Line], main: Sequence[Line], goal: CudaGoal) -> list[Problem]:
    """The lines that our list should have reached, and evidently did not."""
    if not goal.targets:
        return []
    missed = [line for line in lines if not of_line(line)]
    if goal.is_chosen or not goal.cards:
        missed += (line for line in lines if of_line(line).is_native)
    if not missed and main and _has_unwanted(of_line(main[0]).targets, goal):
        missed = list(main)
    if not missed:
        return []
    own, names = of_line(missed[0]), target_names(missed)
    built = own.keyword or str(own.targets) or "the compiler's default"
    message = f"{names} is built for {built}, and not for {goal.targets}"
    return [
        Problem(warning("choice-not-reached", message, OWN_OPTION).about("cuda", names), missed)
    ]


def _has_unwanted(listed: CudaTargets, goal: CudaGoal) -> bool:
    """Whether a list that serves the chosen cards was plainly not made for them."""
    if goal.choice is Choice.KEYWORD:
        return not all(listed.serve(ours.capability) for ours in goal.targets)
    chips = [card.capability for card in goal.wanted]
    if not goal.is_chosen or not all(best_for(chip, listed) for chip in chips):
        return False
    return any(not any(map(target.runs_on, chips)) for target in listed)


def _with_fix_for_calls(problem: Problem, goal: CudaGoal) -> Problem:
    """Only a list replaces a call's own, and then only one that has a plain target."""
    has_plain = any(t.suffix is Suffix.PLAIN for t in of_line(problem.lines[0]).targets)
    is_uncovered = problem.note.code == "gpu-not-covered" and goal.choice is not Choice.LIST
    if goal.choice is Choice.KEYWORD or (is_uncovered and has_plain):
        fix = setting("cuda", shlex.quote(str(goal.targets))) + ", or " + OWN_OPTION
        return problem._replace(note=problem.note._replace(fix=fix))
    return problem


def _uncovered_by_loose_files(lines: Sequence[Line], goal: CudaGoal) -> list[Problem]:
    """For a build of nothing but .ptx and .cubin files, each of which holds one kind of code."""
    held: list[CudaTarget] = []
    for line in lines:
        is_cubin = output_of(line.flags) is Output.CUBIN
        held += (t._replace(machine_code=is_cubin, ptx=not is_cubin) for t in of_line(line).targets)
    every = CudaTargets.merged(sorted(held))
    fix = f"{OWN_OPTION}, or build for each card"
    problems = []
    for each in select.coverage(every, "the .ptx and .cubin files", goal.wanted):
        if each.code == "gpu-not-covered":
            problems.append(Problem(each._replace(fix=fix).about("cuda"), lines))
    return problems
