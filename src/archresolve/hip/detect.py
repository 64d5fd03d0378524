"""The ways to ask for this machine's AMD cards. None needs ROCm."""

import os
import re
from collections.abc import Callable
from enum import Enum

from ..base import pci
from ..base.search import Missed, Search, first_answer
from ..base.system import System
from .model import Card, Gpus

_AMD = 0x1002
_GPU_CLASSES = (pci.DISPLAY, pci.ACCELERATOR)  # the Instincts are accelerators


def from_kfd(system: System) -> Gpus | Missed:
    """In the order in which ROCm numbers the cards."""
    paths = system.find(system.place("/sys/class/kfd/kfd/topology/nodes"), "[0-9]*/properties")
    nodes = {int(os.path.basename(os.path.dirname(path))): path for path in paths}
    cards = []
    for node, path in sorted(nodes.items()):
        # A container may list nodes that it cannot read.
        rows = re.findall(r"^(\w+) ([0-9]+)$", system.read(path) or "", re.M)
        properties = {key: int(value) for key, value in rows}
        if properties.get("simd_count"):
            cards.append(_card_of_node(node, properties))
    return Gpus(tuple(cards)) if cards else Missed("it lists no GPU")


def _card_of_node(node: int, properties: dict[str, int]) -> Card:
    from .cards import gfx_of_pci
    from .targets import gfx_of

    device = properties.get("device_id", 0)
    gfx = gfx_of_pci(device)  # for older kernels
    if version := properties.get("gfx_target_version"):
        gfx = gfx_of(version // 10000, version // 100 % 100, version % 100)
    uuid = f"GPU-{properties['unique_id']:016x}" if properties.get("unique_id") else ""
    return Card(f"AMD GPU 1002:{device:04x}", gfx, node, uuid)


def from_pci(system: System) -> Gpus | Missed:
    ids = [each.id for each in pci.made_by(system, _AMD) if each.base_class in _GPU_CLASSES]
    if not ids:
        return Missed("no AMD GPU")
    from .cards import gfx_of_pci

    return Gpus(tuple(Card(f"AMD GPU 1002:{each:04x}", gfx_of_pci(each)) for each in ids))


class Method(Enum):
    KFD = "KFD topology"
    PCI = "AMD's PCI IDs"


METHODS: dict[Enum, Callable[[System], Gpus | Missed]] = {
    Method.KFD: from_kfd,
    Method.PCI: from_pci,
}


def detect(system: System) -> tuple[Gpus, Search]:
    """Every card, hidden or not."""
    gpus, search = first_answer(METHODS, system)
    return gpus or Gpus(), search
