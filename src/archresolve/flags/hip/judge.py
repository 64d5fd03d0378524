"""Judging HIP lines: one is wrong if its code cannot run, or it ignores the user's choice."""

from collections import Counter
from collections.abc import Sequence

from ...base.notes import setting, some, warning
from ...hip.decide import coverage
from ..gpu import OWN_OPTION, for_other_cards, without_code
from ..line import Line, target_names, unit_names
from ..protocol import Effect, Problem
from .goal import HipGoal
from .options import HipOptions, is_hip, of_line


def of_build(lines: Sequence[Line], goal: HipGoal) -> list[Problem]:
    lines = list(filter(is_hip, lines))
    return _missed(lines, goal) + _uncovered(lines, goal)


def served_by(lines: Sequence[Line]) -> list[str]:
    """The chips that the lines name, and that every library or program runs on."""
    chips: dict[str, None] = {}
    for own in dict.fromkeys(map(of_line, lines)):
        for target in own.targets:
            chips.update(dict.fromkeys(target.chips))
    return [chip for chip in chips if not _lines_that_fail(chip, lines)]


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
    cause = warning("choice-not-reached", message, OWN_OPTION).about("hip", names)
    return [Problem(cause, missed, Effect.UNKNOWN, unit_names(missed))]


def _is_missed(own: HipOptions, goal: HipGoal) -> bool:
    if own.is_native:
        return True
    # OFF and unknown words are left alone, which matters only against the user's choice.
    if runs(own, goal) is not None or not goal.is_chosen:
        return False
    return not all(own.targets.serve(card.gfx) for card in goal.wanted)


def _uncovered(lines: Sequence[Line], goal: HipGoal) -> list[Problem]:
    lines = [line for line in lines if runs(of_line(line), goal) is not None]
    fix: str = OWN_OPTION
    if goal.targets and not goal.is_a_list:
        fix += ", or " + setting("hip", f"'{goal.targets}'")
    problems = []
    others = {line for line in lines if not runs(of_line(line), goal)}
    for card in goal.wanted:
        if failing := _lines_that_fail(card.gfx, lines):
            others.difference_update(failing)
            names = unit_names(failing)
            [cause] = coverage(main_list(failing).targets, some(names), [card])
            cause = cause._replace(fix=fix).about("hip")
            problems.append(Problem(cause, failing, Effect.FAILS, names, str(card)))
    if others:
        cards = []
        for card in goal.wanted:
            if not all(of_line(line).targets.serve(card.gfx) for line in others):
                cards.append(str(card))
        problems.append(for_other_cards([line for line in lines if line in others], "hip", cards))
    return problems


def _lines_that_fail(chip: str, lines: Sequence[Line]) -> list[Line]:
    return without_code(lines, lambda line: not of_line(line).targets.serve(chip))
