"""The one list of GPU vendors."""

from typing import Any, NamedTuple

from ..base.notes import InputError
from ..cuda import vendor as cuda
from ..hip import vendor as hip
from .vendor import Vendor

VENDORS: tuple[Vendor, ...] = (cuda, hip)


class NamedCard(NamedTuple):
    vendor: Vendor
    card: Any


def parse_card(text: str) -> NamedCard:
    """If no vendor knows the name, the last one that may own it gives the reason."""
    refusals = []
    for vendor in VENDORS:
        try:
            if card := vendor.parse_card(text):
                return NamedCard(vendor, card)
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[-1]
