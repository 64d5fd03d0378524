"""What is asked of CUDA."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import InputError
from ..settings.values import Mode, Rank, Settings, SettingValue
from .features import parse_features
from .limits import Limits
from .model import Card
from .parse import is_misspelt, parse_capability, parse_choice, parse_targets
from .releases import RELEASES, Release
from .targets import CudaTargets


class CudaRequest(NamedTuple):
    mode: Mode = Mode.AUTO
    targets: CudaTargets = CudaTargets()  # the list, in Mode.EXPLICIT
    chosen_by: SettingValue | None = None
    cards: tuple[Card, ...] = ()
    limits: Limits = Limits()
    nvcc: SettingValue | None = None

    @property
    def origin(self) -> str:
        return self.chosen_by.origin if self.chosen_by else ""

    @property
    def lookalike_release(self) -> Release | None:
        """The toolkit that a user who wrote `--cuda 12.1` may have meant."""
        given = self.chosen_by
        if given and given.rank <= Rank.ENVIRONMENT and re.fullmatch(r"1[1-9]\.[0-9]", given.text):
            release = Release.parse(given.text)
            return release if release in RELEASES else None
        return None

    @property
    def implies_use(self) -> bool:
        """Nobody would ask for this of a build without CUDA."""
        asked = self.mode is not Mode.AUTO or bool(self.cards) or self.limits.any
        return asked and self.mode is not Mode.OFF


def parse_request(settings: Settings, cards: Sequence[Card]) -> CudaRequest:
    chosen_by = settings.choice("cuda", hardware=("gpu", "machine"))
    choice = _choice(chosen_by) if chosen_by else Mode.AUTO
    mode, targets = (choice, CudaTargets()) if isinstance(choice, Mode) else (Mode.EXPLICIT, choice)
    limits, nvcc = parse_limits(settings), settings.winner("nvcc")
    return CudaRequest(mode, targets, chosen_by, tuple(cards), limits, nvcc)


def _choice(value: SettingValue) -> Mode | CudaTargets:
    try:
        return value.parse(parse_choice)
    except InputError:
        # CMake's variables may hold a word that only the project knows, such as RAPIDS.
        is_cmakes = value.rank in (Rank.BUILD_VARIABLE, Rank.BUILD_ENVIRONMENT)
        if is_cmakes and value.text.isalpha() and not is_misspelt(value.text):
            return Mode.OFF
        raise


def parse_limits(settings: Settings) -> Limits:
    return Limits(
        tuple((g.parse(parse_capability), g) for g in settings.every("cuda-min")),
        tuple((g.parse(parse_targets), g) for g in settings.every("cuda-supported")),
        tuple((f, g) for g in settings.every("cuda-features") for f in g.parse(parse_features)),
    )
