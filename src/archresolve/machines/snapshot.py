"""The snapshot format: one machine as one line of JSON.

Format 1 is released, so every later version has to read it. Unknown keys are ignored and unknown
CPU features are kept.
"""

import functools
import json
from typing import Any

from ..base.fields import SnapshotError, field, words
from ..cpu.model import Cpu, family_name
from ..mlu.model import Mlus
from .model import Machine
from .vendors import VENDORS

FORMAT = 1
KEYS = ("format", "name", "cpu", *(vendor.SNAPSHOT_KEY for vendor in VENDORS), "mlu")


class NewerFormatError(SnapshotError):
    pass


def to_data(machine: Machine) -> dict[str, Any]:
    data: dict[str, Any] = {**dict.fromkeys(KEYS), "format": FORMAT, "name": machine.name}
    if cpu := machine.cpu:
        data["cpu"] = {"family": cpu.family, "name": cpu.name, "features": sorted(cpu.reported)}
    for vendor in VENDORS:
        devices = machine.devices(vendor.NAME)
        if not (vendor.IS_IN_EVERY_SNAPSHOT or (devices and devices.cards)):
            del data[vendor.SNAPSHOT_KEY]
        elif devices:
            data[vendor.SNAPSHOT_KEY] = vendor.to_snapshot(devices)
    if mlus := machine.mlus:
        data["mlu"] = {"cards": list(mlus.cards), "driver": mlus.driver or None}
    return data


def dumps(machine: Machine) -> str:
    return json.dumps(to_data(machine), separators=(",", ":"))


def from_data(data: object, fallback_name: str) -> Machine:
    version = field(data, "format", int)
    if version is not None and version > FORMAT:
        raise NewerFormatError(f"format {version} is newer than this archresolve")
    if version != FORMAT:
        raise SnapshotError('it has no "format": 1')
    if field(data, "notes", list) is not None:  # the output of --json has a "cpu" too
        raise SnapshotError("it does not describe a machine")
    cpu, mlus, gpus = None, None, []
    if (part := field(data, "cpu", dict)) is not None:
        cpu = _cpu(field(part, "family", str), field(part, "name", str), words(part, "features"))
    for vendor in VENDORS:
        if (part := field(data, vendor.SNAPSHOT_KEY, dict)) is not None:
            gpus.append((vendor.NAME, vendor.from_snapshot(part)))
    if (part := field(data, "mlu", dict)) is not None:
        mlus = Mlus(words(part, "cards"), field(part, "driver", str) or "")
    if not (cpu or gpus or mlus):
        raise SnapshotError("it does not describe a machine")
    return Machine(field(data, "name", str) or fallback_name, cpu, tuple(gpus), mlus)


@functools.lru_cache(1024)  # a cluster has many machines, but few kinds
def _cpu(family: str | None, name: str | None, features: tuple[str, ...]) -> Cpu:
    if not family:
        raise SnapshotError("the CPU has no 'family'")
    return Cpu.from_words(family_name(family), name or "", features)
