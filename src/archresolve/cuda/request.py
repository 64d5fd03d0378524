"""What is asked of CUDA."""

from typing import NamedTuple

from ..settings.values import Settings, SettingValue
from .features import parse_features
from .limits import Limits
from .model import Card
from .parse import parse_capability, parse_choice, parse_targets
from .targets import Targets


class CudaRequest(NamedTuple):
    choice: str | Targets = "auto"  # a keyword, or someone's own list
    chosen_by: SettingValue | None = None
    cards: tuple[Card, ...] = ()
    limits: Limits = Limits()
    nvcc: SettingValue | None = None

    @property
    def implies_cuda(self) -> bool:
        """Nobody would ask for this of a build without CUDA."""
        asked = self.choice != "auto" or bool(self.cards) or self.limits.any
        return asked and self.choice != "off"


def parse_request(settings: Settings) -> CudaRequest:
    given = settings.choice("cuda", hardware=("gpu", "machine"))
    cards: tuple[Card, ...] = ()
    if named := settings.winners("gpu"):
        machine = settings.winner("machine")
        if machine is None or machine.rank >= named[0].rank:
            from .cards import parse_card

            cards = tuple(card.parse(parse_card) for card in named)
    choice = given.parse(parse_choice) if given else "auto"
    return CudaRequest(choice, given, cards, parse_limits(settings), settings.winner("nvcc"))


def parse_limits(settings: Settings) -> Limits:
    return Limits(
        tuple((g.parse(parse_capability), g) for g in settings.every("cuda-min")),
        tuple((g.parse(parse_targets), g) for g in settings.every("cuda-supported")),
        tuple((f, g) for g in settings.every("cuda-features") for f in g.parse(parse_features)),
    )
