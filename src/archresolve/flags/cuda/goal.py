"""What a build's CUDA targets are to become, and are judged against."""

from typing import NamedTuple

from ...base.fields import required
from ...cuda.model import Driver, TargetGpu
from ...cuda.parse import parse_targets
from ...cuda.targets import Capability, CudaTargets
from ..gpu import Choice


class CudaGoal(NamedTuple):
    targets: CudaTargets  # ours; empty if the toolkit serves none of the cards
    cards: tuple[TargetGpu, ...] = ()  # those that the targets serve, where any are known
    choice: Choice = Choice.NOTHING
    hidden: CudaTargets = CudaTargets()  # those with a suffix that the project's default may have

    @property
    def is_chosen(self) -> bool:
        return self.choice is not Choice.NOTHING

    @property
    def wanted(self) -> tuple[TargetGpu, ...]:
        """The cards that the build is for. An explicit list stands for a card of each number."""
        if self.choice is not Choice.LIST:
            return self.cards
        chips = dict.fromkeys(target.capability for target in self.targets)
        return tuple(TargetGpu(f"sm_{chip.number}", chip, Driver()) for chip in chips)

    def to_data(self) -> dict[str, object]:
        cards = [{"label": card.label, "sm": card.capability.number} for card in self.cards]
        return {"targets": str(self.targets), "cards": cards, "choice": self.choice.value}

    @classmethod
    def from_data(cls, data: object) -> "CudaGoal":
        targets = CudaTargets()
        if listed := required(data, "targets", str):
            targets = parse_targets(listed)
        cards = []
        for card in required(data, "cards", list):
            chip = Capability.of(required(card, "sm", int))
            cards.append(TargetGpu(required(card, "label", str), chip, Driver()))
        return cls(targets, tuple(cards), Choice(required(data, "choice", str)))
