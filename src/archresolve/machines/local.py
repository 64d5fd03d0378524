"""Asking this machine what it has."""

from ..base.system import System
from ..cpu import detect as cpu_detect
from ..mlu import detect as mlu_detect
from .model import Fleet, Machine
from .vendors import VENDORS


def this_machine(name: str, system: System) -> Fleet:
    """All of it, with every card, hidden or not."""
    with system.supervising():
        cpu, search = cpu_detect.detect(system)
        gpus, notes = [], list(search.notes)
        for vendor in VENDORS:
            devices, search = vendor.detect(system)
            gpus.append((vendor.NAME, devices))
            notes += search.notes
        mlus, _ = mlu_detect.detect(system)
    return Fleet((Machine(name, cpu, tuple(gpus), mlus),), notes=tuple(notes))
