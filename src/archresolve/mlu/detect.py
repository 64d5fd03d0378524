"""The ways to ask for this machine's Cambricon cards."""

import os
import re
from collections.abc import Callable
from enum import Enum

from ..base.search import Missed, Search, first_answer
from ..base.system import System
from . import pasted
from .model import Mlus, card_of_pci


def from_proc(system: System) -> Mlus | Missed:
    cards, driver = list[str](), ""
    for path in system.find(system.place("/proc/driver/cambricon/mlus"), "*/information"):
        found = pasted.read((system.read(path) or "").splitlines()) or Mlus()
        bus = os.path.basename(os.path.dirname(path))
        cards += found.cards or [_pci_card(system, system.place(f"/sys/bus/pci/devices/{bus}"))]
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
    folders = system.find(system.place("/sys/bus/pci/devices"), "*")
    ours = [f for f in folders if (system.read(f"{f}/vendor") or "").strip() == "0xcabc"]
    if not ours:
        return Missed("no Cambricon device")
    return Mlus(tuple(_pci_card(system, folder) for folder in ours), _module_version(system))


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


def _pci_card(system: System, folder: str) -> str:
    device = re.match(r"0x([0-9a-f]{4})", system.read(f"{folder}/device") or "")
    return card_of_pci(int(device[1], 16)) if device else "Cambricon device"


def _module_version(system: System) -> str:
    text = system.read(system.place("/sys/module/cambricon_drv/version")) or ""
    found = re.search(r"[0-9]+(\.[0-9]+)+", text)
    return found[0] if found else ""
