"""Judging HIP lines: one is wrong if its code cannot run, or it ignores the user's choice."""

from collections import Counter
from collections.abc import Sequence

from ...base.notes import setting, warning
from ...hip.decide import coverage
from ..gpu import OWN_OPTION
from ..line import Line, target_names
from ..protocol import Problem
from .goal import HipGoal
from .options import HipOptions, is_hip, of_line


def of_build(lines: Sequence[Line], goal: HipGoal) -> list[Problem]:
    lines = list(filter(is_hip, lines))
    return _missed(lines, goal) or _uncovered(lines, goal)


def main_list(lines: Sequence[Line]) -> HipOptions:
    """The commonest list of these HIP lines."""
    counts = Counter(map(of_line, lines))
    return max(counts, key=lambda each: (counts[each], len(each.targets)), default=HipOptions())


def runs(own: HipOptions, goal: HipGoal) -> bool | None:
    if own.unknown or not own.targets:
        return None
    return all(own.targets.serve(card.gfx) for card in goal.wanted)


def _missed(lines: Sequence[Line], goal: HipGoal) -> list[Problem]:
    """The lines that our list should have reached, and evidently did not."""
    missed = [line for line in lines if _is_missed(of_line(line), goal)]
    if not missed or not goal.targets:
        return []
    own, names = of_line(missed[0]), target_names(missed)
    built = str(own) if own.unknown else f"HIP's {own}"
    message = f"{names} is built for {built}, and not for {goal.targets}"
    return [Problem(warning("choice-not-reached", message, OWN_OPTION).about("hip", names), missed)]


def _is_missed(own: HipOptions, goal: HipGoal) -> bool:
    if own.is_native:
        return True
    # OFF and unknown words are left alone, which matters only against the user's choice.
    if runs(own, goal) is not None or not goal.is_chosen:
        return False
    return not all(own.targets.serve(card.gfx) for card in goal.wanted)


def _uncovered(lines: Sequence[Line], goal: HipGoal) -> list[Problem]:
    judged = [line for line in lines if runs(of_line(line), goal) is not None]
    if not judged:
        return []
    main = main_list(judged)
    origin = target_names(line for line in judged if of_line(line) == main)
    failing = [line for line in judged if not runs(of_line(line), goal)]
    fix: str = OWN_OPTION
    if goal.targets and not goal.is_a_list:
        fix += ", or " + setting("hip", f"'{goal.targets}'")
    notes = coverage(main.targets, origin, goal.wanted)
    return [Problem(each._replace(fix=fix).about("hip"), failing) for each in notes]
