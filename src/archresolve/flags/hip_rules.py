"""What becomes of a project's gfx targets, and judging the lines that result."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, note, setting, some, warning
from ..hip.decide import coverage
from ..hip.model import Card, Compiler
from ..hip.plan import HipPlan
from ..hip.targets import HipTargets, known_targets
from ..resolver.request import Request
from .goal import GpuChoice
from .hip_options import HipOptions
from .line import Line, target_names


class HipGoal(NamedTuple):
    targets: HipTargets
    cards: tuple[Card, ...] = ()  # those that the targets serve, where any are known
    choice: GpuChoice = GpuChoice.NOTHING

    @property
    def is_chosen(self) -> bool:
        return self.choice is not GpuChoice.NOTHING

    @property
    def wanted(self) -> tuple[Card, ...]:
        """The cards that the build is for. A list stands for a card of each of its chips."""
        if self.choice in (GpuChoice.NOTHING, GpuChoice.CARDS):
            return self.cards
        chips = (chip for target in self.targets for chip in target.chips)
        return tuple(Card(chip, chip) for chip in dict.fromkeys(chips))

    def dumps(self) -> str:
        return json.dumps([list(map(str, self.targets)), self.cards, self.choice.value])

    @classmethod
    def loads(cls, text: str) -> "HipGoal":
        targets, cards, choice = json.loads(text)
        return cls(known_targets(targets), tuple(map(Card._make, cards)), GpuChoice(choice))


def chose_hip(request: Request) -> bool:
    return bool(request.gpus["hip"].implies_use or request.machines)


def hip_goal(request: Request, plan: HipPlan) -> HipGoal:
    choice = GpuChoice.NOTHING
    if not request.gpus["hip"].mode.detects:
        choice = GpuChoice.LIST
    elif plan.cards and chose_hip(request):
        choice = GpuChoice.CARDS
    return HipGoal(plan.targets, plan.cards, choice)


class Rewritten(NamedTuple):
    targets: HipTargets
    notes: Sequence[Note] = ()
    is_ours: bool = False


def rewrite(
    own: HipOptions, goal: HipGoal, compiler: Compiler | None, origin: str, *, is_project_wide: bool
) -> Rewritten:
    """A list that is not project-wide is there because its code needs those chips."""
    if own.is_native or not own.targets:
        # The project's may have modes, which ours would clash with.
        named = {target.processor for target in own.targets}
        ours = (target for target in goal.targets if target.processor not in named)
        return Rewritten(HipTargets.of([*own.targets, *ours]), is_ours=True)
    if is_project_wide and goal.choice is GpuChoice.LIST:
        return Rewritten(goal.targets, is_ours=True)
    usable = HipTargets(
        t for t in own.targets if compiler is None or compiler.can_build(t.processor)
    )
    if goal.is_chosen:
        narrowed = [t for t in usable if any(t.runs_on(card.gfx) for card in goal.wanted)]
        lacking = [card for card in goal.wanted if not usable.serve(card.gfx)]
        if is_project_wide and lacking:
            added = (t for t in goal.targets if any(t.runs_on(card.gfx) for card in lacking))
            message = (
                f"{own} (from {origin}) has no target for {some(map(str, lacking))}; using ours"
            )
            fix = "if it does not compile, the project does not support that card"
            return Rewritten(
                HipTargets.of([*narrowed, *added]), [note("list-replaced", message, fix)]
            )
        if narrowed:
            return Rewritten(HipTargets.of(narrowed))
    if usable in ((), own.targets):
        return Rewritten(own.targets)
    dropped = some(str(target) for target in own.targets if target not in usable)
    message = f"{compiler} cannot build {dropped} (from {origin}), so that is left out"
    return Rewritten(usable, [note("target-dropped", message, "none needed, without such a card")])


def main_list(lines: Sequence[Line]) -> HipOptions:
    """The commonest list of the HIP lines."""
    counts = Counter(line.hip for line in lines if line.is_for_hip)
    return max(counts, key=lambda each: (counts[each], len(each.targets)), default=HipOptions())


def judge(lines: Sequence[Line], goal: HipGoal) -> list[Note]:
    lines = [line for line in lines if line.is_for_hip]
    fix: str = "set the project's own option for its GPU targets"
    if missed := [line for line in lines if _is_missed(line.hip, goal)]:
        built = missed[0].hip if missed[0].hip.unknown else f"HIP's {missed[0].hip}"
        message = f"{target_names(missed)} is built for {built}, and not for {goal.targets}"
        return [warning("choice-not-reached", message, fix)]
    if goal.choice is not GpuChoice.LIST:
        fix += ", or " + setting("hip", f"'{goal.targets}'")
    lines = [line for line in lines if line.hip.targets and not line.hip.unknown]
    if not lines:
        return []
    main = main_list(lines)
    origin = target_names([line for line in lines if line.hip == main])
    return [each._replace(fix=fix) for each in coverage(main.targets, origin, goal.wanted)]


def _is_missed(listed: HipOptions, goal: HipGoal) -> bool:
    """OFF and unknown words are left alone, which matters only against the user's choice."""
    if listed.is_native:
        return True
    is_left_alone = bool(listed.unknown) or not listed
    serves = all(listed.targets.serve(card.gfx) for card in goal.wanted)
    return is_left_alone and goal.is_chosen and not serves
