"""What is asked of HIP."""

from collections.abc import Sequence

from ..base.notes import InputError
from ..settings.values import Mode, Rank, Settings, SettingValue, is_off
from .model import Card, HipRequest
from .targets import HipTargets, parse_targets

_KEYWORDS = ("auto", "native", "portable", "off")


def parse_request(settings: Settings, cards: Sequence[Card]) -> HipRequest:
    chosen_by = settings.choice("hip", hardware=("gpu", "machine"))
    choice = _choice(chosen_by) if chosen_by else Mode.AUTO
    mode, targets = (choice, None) if isinstance(choice, Mode) else (Mode.EXPLICIT, choice)
    supported = tuple((g.parse(parse_targets), g) for g in settings.every("hip-supported"))
    return HipRequest(mode, targets, chosen_by, tuple(cards), supported, settings.winner("hipcxx"))


def _choice(value: SettingValue) -> Mode | HipTargets:
    try:
        return value.parse(_parse_choice)
    except InputError:
        # CMake's variables may hold a word that only the project knows, such as gfx110X-all.
        if value.rank is Rank.BUILD_VARIABLE:
            return Mode.OFF
        raise


def _parse_choice(text: str) -> Mode | HipTargets:
    word = text.strip("\"' ").lower().removeprefix("--offload-arch=")
    if is_off(word):
        return Mode.OFF
    return Mode(word) if word in _KEYWORDS else parse_targets(text)
