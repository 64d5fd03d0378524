"""The ways to ask for this machine's Cambricon cards."""

import os
import re
from collections.abc import Callable
from enum import Enum

from ..base import pci
from ..base.search import Missed, Search, first_answer
from ..base.system import System
from . import pasted
from .model import Mlus, card_of_pci


def from_proc(system: System) -> Mlus | Missed:
    cards, driver = list[str](), ""
    for path in system.find(system.place("/proc/driver/cambricon/mlus"), "*/information"):
        found = pasted.read((system.read(path) or "").splitlines()) or Mlus()
        bus = os.path.basename(os.path.dirname(path))
        cards += found.cards or [_pci_card(pci.at(system, bus))]
        driver = found.driver or driver
    return Mlus(tuple(cards), driver or _module_version(system)) if cards else Missed("no driver")


def from_cnmon(system: System) -> Mlus | Missed:
    program = system.which("cnmon")
    if program is None:
        return Missed("not installed")
    output = system.run([program, "info"], seconds=3)
    found = pasted.read(output.out.splitlines())
    return found if found and found.cards else Missed(output.complaint)


def from_pci(system: System) -> Mlus | Missed:
    devices = pci.made_by(system, 0xCABC)
    if not devices:
        return Missed("no Cambricon device")
    return Mlus(tuple(map(_pci_card, devices)), _module_version(system))


class Method(Enum):
    PROC = "/proc"
    CNMON = "cnmon"
    PCI = "PCI"


METHODS: dict[Enum, Callable[[System], Mlus | Missed]] = {
    Method.PROC: from_proc,
    Method.CNMON: from_cnmon,
    Method.PCI: from_pci,
}


def detect(system: System) -> tuple[Mlus | None, Search]:
    return first_answer(METHODS, system)


def _pci_card(device: pci.Device) -> str:
    return card_of_pci(device.id) if device.id else "Cambricon device"


def _module_version(system: System) -> str:
    text = system.read(system.place("/sys/module/cambricon_drv/version")) or ""
    found = re.search(r"[0-9]+(\.[0-9]+)+", text)
    return found[0] if found else ""
