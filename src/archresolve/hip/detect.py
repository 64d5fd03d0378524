"""The ways to ask for this machine's AMD cards. None needs ROCm."""

import os
import re
from collections.abc import Callable
from enum import Enum

from ..base.search import Missed, Search, first_answer
from ..base.system import System
from .model import Card, Gpus

_AMD = "0x1002"
_GPU_CLASSES = ("0x03", "0x12")  # a display controller, or an accelerator as the Instincts are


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
    devices = []
    for folder in system.find(system.place("/sys/bus/pci/devices"), "*"):
        is_amds = (system.read(f"{folder}/vendor") or "").strip() == _AMD
        if is_amds and (system.read(f"{folder}/class") or "").startswith(_GPU_CLASSES):
            devices += re.findall(r"0x([0-9a-f]{4})", system.read(f"{folder}/device") or "")
    if not devices:
        return Missed("no AMD GPU")
    from .cards import gfx_of_pci

    return Gpus(tuple(Card(f"AMD GPU 1002:{each}", gfx_of_pci(int(each, 16))) for each in devices))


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
