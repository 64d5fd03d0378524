"""Naming an AMD card's gfx target from its PCI ID or its name. Nothing unknown is ever guessed."""

import re

from ..base.notes import bad_input
from .card_table import CHIPS
from .model import Card
from .targets import is_chip

_IS_AMDS = r"\b(?:amd|radeon|instinct|navi|vega|gfx\w*|rx ?\d+\w*|mi ?\d+[ax]?|[wr][5-9]\d{3})\b"
_MODEL = r"\b(rx|wx|mi|vega|[wvr]|)[ -]?(\d+|vii)([ms]?)(?:x|xt|xtx|a|p|d|gre)?\b"


def gfx_of_pci(device: int) -> str:
    return next((gfx for gfx, chip in CHIPS.items() if f"{device:04x}" in chip.pci_ids.split()), "")


def identify(name: str) -> str:
    """Empty if the name tells of no one chip."""
    text = name.lower()
    pci = re.search(r"(?:1002:|\bdevice )([0-9a-f]{4})\b", text)
    if pci and (gfx := gfx_of_pci(int(pci[1], 16))):
        return gfx
    for gfx, chip in CHIPS.items():
        codenames = chip.codenames.lower().replace(", ", "|")
        # "Radeon RX Vega 10" is an integrated GPU, and no Vega 10.
        if codenames and re.search(rf"(?<!rx )(?<!radeon )\b(?:{codenames})(?![a-z])", text):
            return gfx
    found = {_of_model(*parts) for parts in re.findall(_MODEL, text)} - {""}
    return found.pop() if len(found) == 1 else ""


def _of_model(series: str, number: str, letter: str) -> str:
    if not series and len(number) == 4 and not number.startswith("8"):
        series = "rx"
    for model in (series + number + letter, series + number):
        for gfx, chip in CHIPS.items():
            if model in chip.models.split():
                return gfx
    return ""


def parse_card(text: str) -> Card | None:
    """For a card that the user names. None if it is evidently not AMD's."""
    name = " ".join(text.split())
    if is_chip(name.lower()):
        return Card(name.lower(), name.lower())
    if not re.search(rf"{_IS_AMDS}|\d ?xtx?\b", name.lower()):
        return None
    if gfx := identify(name):
        return Card(name, gfx)
    fix = "give its gfx number, such as gfx1100; `rocminfo | grep gfx` prints it on that machine"
    if re.search(r"gfx.*[:;,-]", name.lower()):
        fix = "give a list, a generic target or a mode such as :xnack+ to the hip setting"
    raise bad_input("unknown-gpu", f"{name[:80]!r} is not an AMD card that archresolve knows", fix)
