"""What becomes of a project's list of gfx targets."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...base.notes import Note, note, some
from ...hip.model import Compiler
from ...hip.targets import HipTarget, HipTargets
from ..gpu import Choice
from ..protocol import Place
from . import options
from .goal import HipGoal
from .options import HipOptions


class Rewritten(NamedTuple):
    targets: HipTargets
    notes: Sequence[Note] = ()
    is_ours: bool = False


def rewrite(own: HipOptions, goal: HipGoal, compiler: Compiler | None, place: Place) -> Rewritten:
    # clang refuses a chip that is named both with a mode and without.
    on_the_line = HipTargets.of([*own.targets, *options.read(place.line).targets])
    ours = with_modes_of(on_the_line, goal.targets)
    if own.is_native or not own.targets:
        return Rewritten(HipTargets.of([*own.targets, *ours]), is_ours=True)
    if own.targets == goal.targets:
        return Rewritten(own.targets, is_ours=True)
    if place.is_project_wide and goal.choice is Choice.LIST:
        return Rewritten(goal.targets, is_ours=True)
    if place.is_project_wide and goal.choice is Choice.KEYWORD:
        return Rewritten(ours, is_ours=True)

    usable = own.targets
    if compiler:
        usable = HipTargets(each for each in usable if compiler.can_build(each.processor))
    if goal.is_chosen:
        narrowed = _running_on(usable, [card.gfx for card in goal.wanted])
        lacking = [card for card in goal.wanted if not usable.serve(card.gfx)]
        if lacking and place.is_project_wide:
            added = _running_on(ours, [card.gfx for card in lacking])
            cards = some(map(str, lacking))
            message = f"{own} (from {place.name}) has no target for {cards}; using ours"
            fix = "if it does not compile, the project does not support that card"
            replaced = note("list-replaced", message, fix).about("hip", cards)
            return Rewritten(HipTargets.of([*narrowed, *added]), [replaced])
        if narrowed:
            return Rewritten(HipTargets.of(narrowed))
    if not usable or usable == own.targets:
        return Rewritten(own.targets)
    dropped = some(str(target) for target in own.targets if target not in usable)
    message = f"{compiler} cannot build {dropped} (from {place.name}), so that is left out"
    fix = "none needed, without such a card"
    return Rewritten(usable, [note("target-dropped", message, fix).about("hip", dropped)])


def with_modes_of(theirs: HipTargets, ours: HipTargets) -> HipTargets:
    """Our list, but with the project's own targets for each chip that it names too."""
    targets: list[HipTarget] = []
    for target in ours:
        same_chip = [each for each in theirs if each.processor == target.processor]
        targets += same_chip or [target]
    return HipTargets.of(targets)


def _running_on(targets: Iterable[HipTarget], chips: Sequence[str]) -> list[HipTarget]:
    return [target for target in targets if any(map(target.runs_on, chips))]
