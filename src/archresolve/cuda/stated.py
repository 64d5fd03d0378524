"""Cards whose compute capability some program's output states.

The rule: a label, then one number, in a clause that is not about what software supports.
"""

import re
from collections.abc import Iterator, Sequence

from .cards import identify
from .model import Card
from .targets import Capability

_HINT = re.compile(r"cap|compute|arch|major|\bcc\b", re.I)
_STATEMENT = re.compile(
    r"""(?: capability(?:\ major/minor\ version\ number|\ \(cc\))? | compute[ _]?cap
        | (?<![\w./-])cc | \bcompute(?==) | \(arch(?==) | \bcuda[ _]arch[ _]bin(?=:)
        | \bcuda\ gpu\ architecture | \bmajor(?==) )
    (?:\ (?:of|is|detected|among\ gpus\ detected))* [\s:="'(*]* (?:sm_?)?
    (?P<major>1[0-9]|[2-9]) (?:\.|,\ ?(?:minor=)?)? (?P<minor>[0-9]) [af]? (?!\w|\.[0-9])
    (?P<rest>.{0,20})""",
    re.I | re.X,
)
_ABOUT_SOFTWARE = re.compile(
    r"support|requir|\bneed|\bmin(?:imum)?\b|\bmax(?:imum)?\b(?!-)|at least|\bonly\b|\bbuil[dt]"
    r"|compil|target|\b(?:devices|GPUs|cards) (?:of|with) ",
    re.I,
)
_LIST_OR_BOUND = re.compile(
    r"""\)?(?: \+ | -[0-9]
    | [ ,;/]+(?:and\ |or\ |-\ |to\ )?\(?(?:sm_|compute_)?[0-9]{1,2}\.?[0-9]\b(?!\ (?!and|or)[a-z])
    | \ (?:or|and)\ (?:higher|greater|newer|later|above|up|lower|older|below)
    | \ (?:is|are)\ (?:required|needed|necessary|recommended) )""",
    re.I | re.X,
)
# HIP and SYCL builds report a capability of their own making.
_OTHER_VENDOR = re.compile(r"\b(?:AMD|Radeon|Instinct|gfx\w+|ROCm|HIP|SYCL|Intel|MTT)\b", re.I)
_NAME = re.compile(
    r"""(?: \bDevice\ [0-9]+:\ "? | \b(?:name|description)\ ?[:=]\ ?["']? | \bGPU[0-9]+\ (?=\w)
        | (?=\b(?:NVIDIA|GeForce|Tesla|Quadro|TITAN)\ ) )
    (\w[\w -]{0,50}?)
    (?= \ (?:with|which|has|GPU\ has|is|computeCapability|pci|CC)\b | \ *(?:[^\w -]|$) )""",
    re.X,
)
_IDENTITY = re.compile(r"GPU-[0-9a-f-]{8,}|\b(?:device|gpu)[ :]*[0-9]+", re.I)
_PER_GPU = re.compile(r"COMPUTE_CAPABILITIES_PER_GPU = \[(.*)\]")  # bitsandbytes'
_GGMLS_HEADING = re.compile(r"found [0-9]+ (\w+) devices")
_NAME_REACH = 4  # deviceQuery and jtop name the card some lines above its number


def read(lines: Sequence[str]) -> tuple[Card, ...]:
    """Each card once, however often a log repeats it."""
    cards: dict[tuple[str, Card], Card] = {}
    is_under_other_heading = False
    for number, line in enumerate(lines):
        if "devices" in line and (heading := _GGMLS_HEADING.search(line)):
            is_under_other_heading = heading[1] != "CUDA"
        if not _HINT.search(line) or (is_under_other_heading and "Device " in line):
            continue
        for clause, capability in _statements(line):
            context = [*lines[max(number - _NAME_REACH, 0) : number], clause]
            naming = next((text for text in reversed(context) if _NAME.search(text)), "")
            name = _NAME.findall(naming)[0] if naming else ""
            if _OTHER_VENDOR.search(f"{clause} {naming}") and identify(name) != capability:
                continue
            if naming is not clause and identify(name) != capability:
                name = ""
            card = Card(name or f"sm_{capability.number}", capability)
            cards[" ".join(_IDENTITY.findall(naming)), card] = card
    return tuple(cards.values())


def _statements(line: str) -> Iterator[tuple[str, Capability]]:
    for listed in _PER_GPU.findall(line):
        for major, minor in re.findall(r"([0-9]{1,2})\.([0-9])", listed):
            yield line, Capability(int(major), int(minor))
    for clause in re.split(r"[.;] |,? but ", line):
        found = _STATEMENT.search(clause)
        if found is None or _LIST_OR_BOUND.match(found["rest"]):
            continue
        if found[0].lower().startswith("major") and not _NAME.search(clause):
            continue  # Python's version is written so too
        # A path, or a host's name in a system log, may hold any word.
        before = re.sub(r"\S*[/\\]\S*|\S+ \S+\[[0-9]+\]:", "", clause[: found.start()])
        if not _ABOUT_SOFTWARE.search(before) and not clause.startswith("-- CUDA_ARCH_BIN"):
            yield clause, Capability(int(found["major"]), int(found["minor"]))
