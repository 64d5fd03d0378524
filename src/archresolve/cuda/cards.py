"""Naming a card's capability from its PCI ID or its name. Nothing unknown is ever guessed."""

import functools
import re
from typing import NamedTuple

from ..base.notes import InputError, bad_input, nearest, setting
from .card_table import CHIPS, MODELS, PCI_IDS
from .model import Card
from .targets import Capability

_SERIES = {"rtx", "gtx", "gts", "gt", "quadro", "nvs", "ada", "pro", "blackwell", "cmp", "jetson"}
_VARIANTS = {"ti", "super", "a"}  # these make another model, which may be another chip
_PACKAGING = re.compile(
    r"""\(.*?\) | \bmig\b.* | \b\d+\s?gb?\b | \bmax-?q\b | \brev\.?\s?\w+ | \blite\ hash\ rate
    | (?<=\w)-(?:\d+-)?\d+[abcq]\b.* | (?<=\d)-pg\d+-\d+
    | \b(?:nvidia|corporation|geforce|tesla|grid|hgx|dgxs?|laptop|mobile|notebook|gpu|with|design
      |generation|edition|workstation|server|embedded|oem|mac|refresh|lhr|sff|boost|se|le|d|v2
      |sxm\d?|pcie?|nvl\d*|fhhl|cnx|ls|n|hbm\d?e?|3e|gddr\dx?|vgpu|agx|nx|developer|kit|devkit
      |engineering|reference|sample|tegra|industrial)\b""",
    re.VERBOSE,
)


class _Name(NamedTuple):
    model: str
    series: frozenset[str]
    variants: frozenset[str]


def capability_of_pci(device: int) -> Capability | None:
    for number, runs in PCI_IDS.items():
        for run in runs.split():
            first, _, last = run.partition("-")
            if int(first, 16) <= device <= int(last or first, 16):
                return Capability.of(number)
    return None


def identify(name: str, pci_device: int | None = None) -> Capability | None:
    """For a card that a machine reports. Its ID comes first: a vGPU may carry another's name."""
    if pci_device is not None and (capability := capability_of_pci(pci_device)):
        return capability
    capabilities = set(_candidates(name).values())
    return capabilities.pop() if len(capabilities) == 1 else None


def parse_card(text: str) -> Card:
    """For a card that the user names."""
    name = " ".join(text.split())
    if number := re.fullmatch(r"(?:sm_?|compute_)?(1[0-9]|[2-9])\.?([0-9])[af]?", name.lower()):
        capability = Capability(int(number[1]), int(number[2]))
        return Card(f"sm_{capability.number}", capability)
    if found := identify(name):
        return Card(name, found)
    raise _refusal(name)


def _refusal(name: str) -> InputError:
    ask = "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it on that machine"
    if candidates := _candidates(name):
        return bad_input(
            "ambiguous-gpu",
            f"{name!r} names cards of several generations: {', '.join(candidates)}",
            f"give the number in brackets; {ask}",
        )
    if re.search(r"\b(amd|radeon|rx ?\d+|mi\d+x?|arc|intel)\b", name, re.I):
        message = f"{name[:80]!r} is not an NVIDIA card, so it cannot run CUDA code"
        return bad_input("unknown-gpu", message, setting("cuda", "off"))
    close = nearest(name, (model for models in MODELS.values() for model in _split(models)), 0.7)
    return bad_input(
        "unknown-gpu",
        f"{name[:80]!r} is not a card that archresolve knows",
        (f"did you mean {close}? If not, " if close else "")
        + f"give its number, such as 8.9; {ask}",
    )


@functools.cache
def _candidates(name: str) -> dict[str, Capability]:
    if "..." in name or "…" in name:  # the missing part may be the one that matters
        return {}
    pci = re.search(r"(?:10de:|\bDevice )([0-9a-f]{4})\b", name, re.I)
    if pci and (capability := capability_of_pci(int(pci[1], 16))):
        return {name: capability}
    for chip in re.findall(r"\b([A-Z]{2}[0-9]{2}[0-9B])[BGLM]{0,3}\b", name.upper()):
        if chip in CHIPS:  # lspci's form: GA102 [GeForce RTX 3090]
            return {name: Capability.of(CHIPS[chip])}
    asked = _parse(name)
    if asked is None:
        return {}
    models = _models(asked.model) or _models(_without_vgpu_letters(asked.model))
    fitting = [m for m in models if asked.series <= m[0].series and asked.variants == m[0].variants]
    exact = [m for m in fitting if m[0].series == asked.series]
    return {f"{text} ({capability})": capability for _, text, capability in exact or fitting}


def _without_vgpu_letters(model: str) -> str:
    """vGPU profiles mark the board after the model: V100DX, A100D, H100XM, RTX6000P."""
    return re.sub(r"(?<=\d)(?:dx|d|xm?|xs|l|c|p)$", "", model)


def _parse(name: str) -> _Name | None:
    text = re.sub(r"\((pascal|ada|blackwell)\)", r" \1", name.lower().replace("_", " "))
    text = re.sub(r"\b(1660|20[678]0|40[78]0)s\b", r"\1 super", text)
    text = re.sub(r"\b(rtx|gtx|gts|gt|nvs|pro)(?=a?\d|pro)", r"\1 ", text)
    text = re.sub(r"(?<=\d)(ti|super|ada)\b", r" \1", text)
    text = re.sub(r"\b(mx|titan) (?=\d|[xvz]|black)", r"\1", text)
    words = set(re.findall(r"[^\W_]+", _PACKAGING.sub(" ", text)))
    if "orin" in words:
        words -= {"nano", "super"}  # an Orin Nano is an Orin, and nothing like a Nano
    model = words - _SERIES - _VARIANTS
    if not model:
        return None
    return _Name(" ".join(sorted(model)), frozenset(words & _SERIES), frozenset(words & _VARIANTS))


def _split(models: str) -> list[str]:
    return [" ".join(model.split()) for model in models.split(",")]


def _models(model: str) -> list[tuple[_Name, str, Capability]]:
    """The table's entries for that model. Only those that could match are parsed."""
    piece = max(re.findall(r"[0-9]+|[a-z]+", model), key=len, default=model)
    listed = ((text, n) for n, models in MODELS.items() for text in _split(models))
    parsed = (
        (_parse(text), text, n) for text, n in listed if piece in text.lower().replace(" ", "")
    )
    return [
        (name, text, Capability.of(n)) for name, text, n in parsed if name and name.model == model
    ]
