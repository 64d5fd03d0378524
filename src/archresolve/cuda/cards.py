"""Naming a card's capability from its PCI ID or its name. Nothing unknown is ever guessed."""

import functools
import re

from ..base.notes import InputError, bad_input, setting, some
from . import card_names
from .card_table import CHIPS, PCI_IDS
from .model import Card
from .parse import PREFIXES
from .releases import RELEASES, Release, lifetime_of
from .targets import Capability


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
    if number := re.fullmatch(
        rf"(?:sm_?|compute_|{PREFIXES})?(1[0-9]|[2-9])\.?([0-9])[af]?", name.lower()
    ):
        capability = Capability(int(number[1]), int(number[2]))
        if Release.parse(name) in RELEASES and lifetime_of(capability) is None:
            message = f"{name} is a version of CUDA, and not a card's number"
            fix = setting("nvcc", name) + " for that toolkit; `archresolve gpu NAME` gives a number"
            raise bad_input("unknown-gpu", message, fix)
        return Card(f"sm_{capability.number}", capability)
    if found := identify(name):
        return Card(name, found)
    raise _refusal(name)


def _refusal(name: str) -> InputError:
    ask = "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it on that machine"
    if candidates := _candidates(name):
        return bad_input(
            "ambiguous-gpu",
            f"{name!r} names cards of several generations: {some(candidates, 8)}",
            f"give the number in brackets; {ask}",
        )
    if card_names.is_another_makers(name):
        message = f"{name[:80]!r} is not an NVIDIA card, so it cannot run CUDA code"
        return bad_input("unknown-gpu", message, "name no card, and " + setting("cuda", "off"))
    close = card_names.near_miss(name[:80])
    return bad_input(
        "unknown-gpu",
        f"{name[:80]!r} is not a card that archresolve knows",
        (f"did you mean {close}? If not, " if close else "")
        + f"give its number, such as 8.9; {ask}",
    )


@functools.cache
def _candidates(name: str) -> dict[str, Capability]:
    pci = re.search(r"(?:10de:|\bDevice )([0-9a-f]{4})\b", name, re.I)
    if pci and (capability := capability_of_pci(int(pci[1], 16))):
        return {name: capability}
    # lspci's form: GA102 [GeForce RTX 3090]
    outside = re.sub(r"(?<=[0-9]) \[.*", "", name.upper())  # a product may be named for a chip
    words = re.findall(r"\b([A-Z]{2}[0-9]{2}[0-9B])[BGLM]{0,3}\b(?!\.\.|…)", outside)
    if chips := {word: Capability.of(CHIPS[word]) for word in words if word in CHIPS}:
        return {f"{chip} ({capability})": capability for chip, capability in chips.items()}
    return card_names.matches(name[:200])
