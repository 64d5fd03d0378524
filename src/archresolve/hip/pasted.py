"""AMD cards from the output of rocminfo, lspci, ggml, Ollama, torch and AMD's other tools."""

import re
from collections.abc import Iterator, Sequence

from .cards import identify
from .model import Card, Gpus
from .targets import GFX

_HINT = re.compile(r"gfx|AMD|Radeon")
# A gfx number that is given as a card's. Flags, file names and lists of what is supported are not.
_STATED = re.compile(
    r"(?:^\s*Name:\s+|GFX Version:\s+|GRAPHICS_VERSION: |\b(?:compute|gpu_type)="
    r"|gcnArchName\W+|\bDevice [0-9]+: [^,]+, |(?:Radeon|Instinct)[\w /-]* \()"
    rf"({GFX})(?::\w+[+-])*(?=\s*$|['\")]| \(0x| [a-z_]+=|,\s*[A-Z])"
)
_ALONE = re.compile(rf"\s*(?:gfx000|({GFX})(?::\w+[+-])*)\s*")
# What stands above a tool's bare numbers: its command, or the last line of lscpu or /proc/cpuinfo.
_BEFORE_CARDS = re.compile(
    r"(?:rocm_agent_enumerator|amdgpu-arch|(?<![\w-])offload-arch)(?:-[0-9]+|\.exe)?(?: -\w+)?\W*$"
    r"|^\s*(?:Vulnerability |Flags:|NUMA node|power management:)|: +(?:Not affected|Mitigation)"
)
_NAME = re.compile(r"\b(?:AMD )?(?:Radeon|Instinct)(?:\(TM\))?(?: [A-Z0-9][\w/]*)*")
_BY_NAME = re.compile(
    r"(?:VGA compatible controller|Display controller|Processing accelerators).{0,12}"
    r"Advanced Micro Devices, Inc\. \[AMD/ATI\] ([^(]*)"
    r"|\b(?:Device|GPU) [0-9]+: ((?:AMD|Radeon)[^,]*)"
)


def read(lines: Sequence[str]) -> Gpus | None:
    """None where the text says nothing about AMD cards."""
    listed = list(_listed(lines))
    lines = [line for line in lines if len(line) < 1000 and _HINT.search(line)]
    cards = [*_stated(lines), *listed]
    # Under HSA_OVERRIDE_GFX_VERSION a card's name is of one chip, and its number of another.
    stated = {gfx for card in cards for gfx in (card.gfx, identify(card.name)) if gfx}
    for line in lines:
        if (found := _BY_NAME.search(line)) and not _STATED.search(line):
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


def _listed(lines: Sequence[str]) -> Iterator[Card]:
    """Numbers alone on their lines. Under other text they may list what is supported."""
    above, has_cpu_agent = "", False
    for line in lines:
        if "gfx" not in line or not (found := _ALONE.fullmatch(line)):
            if line.strip() and not line.startswith("```"):
                above, has_cpu_agent = line, False
        elif not found[1]:  # rocm_agent_enumerator lists the CPU first
            has_cpu_agent = True
        elif has_cpu_agent or not above or _BEFORE_CARDS.search(above[:1000]):
            yield Card(found[1], found[1])
