"""What is asked of HIP."""

from collections.abc import Sequence

from ..settings.values import Mode, Settings, is_off
from .model import Card, HipRequest
from .targets import HipTargets, parse_targets

_KEYWORDS = ("auto", "native", "portable", "off")


def parse_request(settings: Settings, cards: Sequence[Card]) -> HipRequest:
    chosen_by = settings.choice("hip", hardware=("gpu", "machine"))
    choice = chosen_by.parse(_parse_choice) if chosen_by else Mode.AUTO
    mode, targets = (choice, None) if isinstance(choice, Mode) else (Mode.EXPLICIT, choice)
    supported = tuple((g.parse(parse_targets), g) for g in settings.every("hip-supported"))
    return HipRequest(mode, targets, chosen_by, tuple(cards), supported, settings.winner("hipcxx"))


def _parse_choice(text: str) -> Mode | HipTargets:
    word = text.strip("\"' ").lower().removeprefix("--offload-arch=")
    if is_off(word):
        return Mode.OFF
    return Mode(word) if word in _KEYWORDS else parse_targets(text)
