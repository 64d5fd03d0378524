"""What a build's gfx targets are to become, and are judged against."""

from typing import NamedTuple

from ...base.fields import required, words
from ...hip.model import Card
from ...hip.targets import HipTargets, known_targets
from ..gpu import Choice


class HipGoal(NamedTuple):
    targets: HipTargets
    cards: tuple[Card, ...] = ()  # those that the targets serve, where any are known
    choice: Choice = Choice.NOTHING

    @property
    def is_chosen(self) -> bool:
        return self.choice is not Choice.NOTHING

    @property
    def is_a_list(self) -> bool:
        """Whether the user gave a list, or a word that stands for one."""
        return self.choice in (Choice.LIST, Choice.KEYWORD)

    @property
    def wanted(self) -> tuple[Card, ...]:
        """The cards that the build is for. A list stands for a card of each of its chips."""
        if not self.is_a_list:
            return self.cards
        cards: list[Card] = []
        for target in self.targets:
            cards += (Card(chip, chip) for chip in target.chips)
        return tuple(dict.fromkeys(cards))

    def to_data(self) -> dict[str, object]:
        return {
            "targets": [str(target) for target in self.targets],
            "cards": [{"name": card.name, "gfx": card.gfx} for card in self.cards],
            "choice": self.choice.value,
        }

    @classmethod
    def from_data(cls, data: object) -> "HipGoal":
        cards = []
        for card in required(data, "cards", list):
            cards.append(Card(required(card, "name", str), required(card, "gfx", str)))
        choice = Choice(required(data, "choice", str))
        return cls(known_targets(words(data, "targets")), tuple(cards), choice)
