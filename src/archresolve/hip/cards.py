"""Naming an AMD card's gfx target from its PCI ID or its name. Nothing unknown is ever guessed."""

import re
from collections.abc import Iterator

from ..base.notes import InputError, bad_input
from .card_table import CHIPS
from .model import Card
from .targets import GFX, is_chip

_IS_AMDS = (
    r"\b(?:amd|radeon|instinct|navi\d*|vega\d*|gfx\w*|rx ?\d+\w*|mi ?\d+[ax]?|[wr][5-9]\d{3}"
    r"|ryzen)\b"
)
_OTHER_MAKERS = (
    r"\b(?:nvidia|geforce|[rg]tx|quadro|tesla|arc)(?![a-z])"
    r"|\b(?:(?:g?[bh]|[apv])[1238]00|[lt]40?s?)\b"
)
# A Ryzen's number is often a Radeon's too. An AI Max is the only one that is known by its own.
_CPU = (
    r"\b(?:(?:ryzen|epyc|athlon|threadripper)(?:[ -]?(?:threadripper|ai|pro|hx|[3579]\b))*"
    r"[ -]?\d{3,4}|r[3579] \d{4})\w*"
)
_MODEL = re.compile(
    r"\b(?:(rx|wx|mi|(?:pro )?vega|pro|max)[ -]?|([wvr]))?(\d+|vii)([ms]| graphics)?"
    r"(?:[xapd]|( ?(?:xtx?|gre)))?\b"
)


def gfx_of_pci(device: int) -> str:
    return next((gfx for gfx, chip in CHIPS.items() if f"{device:04x}" in chip.pci_ids.split()), "")


def identify(name: str) -> str:
    """Empty if the name tells of no one chip."""
    mentions = _mentions(_plain(name))
    chips = set.intersection(*mentions) if mentions else set()
    return chips.pop() if len(chips) == 1 else ""


def _plain(name: str) -> str:
    """Without trademark signs, a count such as 8x, and ASUS's brand that is a codename too."""
    text = re.sub(r"\((?:tm|r)\)|[™®_]|\b\d{1,2}x(?=[a-z])|asus phoenix", " ", name.lower())
    return re.sub(r"\bmax\+?(?: pro)? ", "max ", " ".join(text.split()))


def _mentions(text: str) -> list[set[str]]:
    """For each card that the text names, the chips that it may have."""
    if stated := re.findall(rf"\(({GFX})[:)]", text):
        return [{gfx} for gfx in stated]
    pci = re.search(r"(?:1002:|\bdevice )([0-9a-f]{4})\b", text)
    if pci and (gfx := gfx_of_pci(int(pci[1], 16))):
        return [{gfx}]
    # lspci gives the chip, and then in brackets every model that has its ID.
    if "[" in text and (chips := list(_by_codename(text[: text.rindex("[") + 1]))):
        return chips
    return [*_by_codename(text), *_by_model(re.sub(_CPU, " ", text))]


def _by_codename(text: str) -> Iterator[set[str]]:
    for gfx, chip in CHIPS.items():
        names = chip.codenames.lower().replace(", ", "|").replace(" ", " ?")
        pattern = rf"\b(?:{names})(?![a-z])"
        if names.startswith("vega"):  # Vega 10 and Vega 20 are also models, with other chips
            pattern = rf"(?:^|\] |\bamd ){names}\b[\w /-]*\[|\bradv {names}\b"
        if names and re.search(pattern, text):
            yield {gfx}


def _by_model(text: str) -> Iterator[set[str]]:
    has_rx = bool(re.search(r"\brx[ -]?\d", text))
    if not has_rx and re.search(r"\b(?:hd ?\d|firepro|firegl)", text):  # they had the same numbers
        return
    for word, initial, number, letter, suffix in _MODEL.findall(text):
        series = word or initial
        if (
            not series
            and re.fullmatch(r"[5679]\d{3}", number)
            and (has_rx or suffix or letter == "s")
        ):
            series = "rx"
        model = (series + number + letter).replace(" ", "")
        chips = _chips_of(model) or _chips_of((series + number).replace(" ", ""))
        if chips or word in ("rx", "wx", "mi"):
            yield chips


def _chips_of(model: str) -> set[str]:
    return {gfx for gfx, chip in CHIPS.items() if model in chip.models.split()}


def parse_card(text: str) -> Card | None:
    """For a card that the user names. None if it is evidently not AMD's."""
    name = " ".join(text.split())
    if is_chip(name.lower()):
        return Card(name.lower(), name.lower())
    plain = _plain(name)
    has_other_maker = re.search(_OTHER_MAKERS, plain)
    if not re.search(_IS_AMDS, plain) and (has_other_maker or not re.search(r"\d ?xtx?\b", plain)):
        return None
    if has_other_maker:
        raise _several(name)
    if gfx := identify(name):
        return Card(name, gfx)
    raise _refusal(name)


def _several(name: str) -> InputError:
    message = f"{name[:80]!r} names more than one thing"
    return bad_input("ambiguous-gpu", message, "give each card's name alone, in a --gpu of its own")


def _refusal(name: str) -> InputError:
    plain = _plain(name)
    mentions = _mentions(plain)
    if len({frozenset(chips) for chips in mentions}) > 1:
        return _several(name)
    fix = "give its gfx number, such as gfx1100; `rocminfo | grep gfx` prints it on that machine"
    if mentions and mentions[0]:
        message = f"{name[:80]!r} is sold with several chips: {', '.join(sorted(mentions[0]))}"
        return bad_input("ambiguous-gpu", message, fix)
    if re.search(_CPU, plain) and "radeon" not in plain:
        return bad_input("unknown-gpu", f"{name[:80]!r} is a CPU", f"for the GPU inside it, {fix}")
    if re.search(r"gfx.*[:;,-]", plain):
        fix = "give a list, a generic target or a mode such as :xnack+ to the hip setting"
    return bad_input("unknown-gpu", f"{name[:80]!r} is not an AMD card that archresolve knows", fix)
