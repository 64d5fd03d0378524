"""AMD cards from the output of rocminfo, lspci, ggml, Ollama, torch and AMD's other tools."""

import re
from collections.abc import Iterator, Sequence

from .cards import identify
from .model import Card, Gpus
from .targets import GFX

_HINT = re.compile(r"gfx|AMD|Radeon")
# A gfx number that is given as a card's. Flags, file names and lists of what is supported are not.
_STATED = re.compile(
    r"(?:^\s*|^\s*Name:\s+|GFX Version:\s+|GRAPHICS_VERSION: |\b(?:compute|gpu_type)="
    r"|gcnArchName\W+|\bDevice [0-9]+: [^,]+, |(?:Radeon|Instinct)[\w /-]* \()"
    rf"({GFX})(?::\w+[+-])*(?=\s*$|['\")]| \(0x| [a-z_]+=|,\s*[A-Z])"
)
_NAME = re.compile(r"\b(?:AMD )?(?:Radeon|Instinct)(?:\(TM\))?(?: [A-Z0-9][\w/]*)*")
_BY_NAME = re.compile(
    r"(?:VGA compatible controller|Display controller|Processing accelerators).{0,12}"
    r"Advanced Micro Devices, Inc\. \[AMD/ATI\] ([^(]*)"
    r"|\b(?:Device|GPU) [0-9]+: ((?:AMD|Radeon)[^,]*)"
)


def read(lines: Sequence[str]) -> Gpus | None:
    """None where the text says nothing about AMD cards."""
    lines = [line for line in lines if len(line) < 1000 and _HINT.search(line)]
    cards = list(_stated(lines))
    stated = {card.gfx for card in cards}
    for found in filter(None, map(_BY_NAME.search, lines)):
        name = (found[1] or found[2]).strip()
        gfx = identify(name)
        if gfx not in stated and (gfx or not stated):
            cards.append(Card(name, gfx))
    return Gpus(tuple(dict.fromkeys(cards))) if cards else None


def _stated(lines: Sequence[str]) -> Iterator[Card]:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if found := _STATED.search(line):
            name = _NAME.search(following if "Marketing Name" in following else line)
            yield Card(name[0] if name else found[1], found[1])
