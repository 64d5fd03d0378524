"""The NVIDIA part of a snapshot."""

import functools
from typing import Any

from ..base.fields import SnapshotError, field
from ..base.notes import InputError
from .model import Card, Driver, Gpus
from .parse import parse_capability
from .releases import Release


def to_data(gpus: Gpus) -> dict[str, Any]:
    return {
        "cards": [
            {"name": card.name, "capability": card.capability and str(card.capability)}
            for card in gpus.cards
        ],
        "driver": gpus.driver.version or None,
        "driver_cuda": gpus.driver.cuda and str(gpus.driver.cuda),
    }


def from_data(data: object) -> Gpus:
    cards = field(data, "cards", list) or []
    cuda = field(data, "driver_cuda", str)
    release = Release.parse(cuda) if cuda else None
    if cuda and not release:
        raise SnapshotError(f"{cuda[:40]!r} is not a CUDA version")
    return Gpus(
        tuple(_card(field(card, "name", str), field(card, "capability", str)) for card in cards),
        Driver(field(data, "driver", str) or "", release),
    )


@functools.lru_cache(1024)
def _card(name: str | None, capability: str | None) -> Card:
    if capability is None:
        from .cards import identify  # this release may know a card that the writer did not

        return Card(name or "NVIDIA GPU", identify(name or ""))
    try:
        return Card(name or "NVIDIA GPU", parse_capability(capability))
    except InputError:
        raise SnapshotError(f"{capability[:40]!r} is not a compute capability") from None
