"""The snapshot format: one machine as one line of JSON.

Format 1 is released, so every later version has to read it. Unknown keys are ignored and unknown
CPU features are kept.
"""

import functools
import json
from typing import Any, TypeVar

from ..base.notes import InputError
from ..cpu.model import Cpu, family_name
from ..cuda.model import Card, Driver, Gpus
from ..cuda.parse import parse_capability
from ..cuda.releases import Release
from ..mlu.model import Mlus
from .model import Machine

FORMAT = 1
T = TypeVar("T")


class SnapshotError(ValueError):
    pass


def to_data(machine: Machine) -> dict[str, Any]:
    cpu, gpus, mlus = machine.cpu, machine.gpus, machine.mlus
    return {
        "format": FORMAT,
        "name": machine.name,
        "cpu": cpu and {"family": cpu.family, "name": cpu.name, "features": sorted(cpu.reported)},
        "nvidia": gpus
        and {
            "cards": [
                {"name": card.name, "capability": card.capability and str(card.capability)}
                for card in gpus.cards
            ],
            "driver": gpus.driver.version or None,
            "driver_cuda": gpus.driver.cuda and str(gpus.driver.cuda),
        },
        "mlu": mlus and {"cards": list(mlus.cards), "driver": mlus.driver or None},
    }


def dumps(machine: Machine) -> str:
    return json.dumps(to_data(machine), separators=(",", ":"))


def from_data(data: object, fallback_name: str) -> Machine:
    version = _field(data, "format", int)
    if version != FORMAT:
        newer = version is not None and version > FORMAT
        raise SnapshotError(
            f"format {version} is newer than this archresolve" if newer else 'it has no "format": 1'
        )
    cpu, nvidia, mlu = (_field(data, key, dict) for key in ("cpu", "nvidia", "mlu"))
    is_plan = _field(data, "notes", list) is not None  # the output of --json has a "cpu" too
    if is_plan or (cpu, nvidia, mlu) == (None, None, None):
        raise SnapshotError("it does not describe a machine")
    return Machine(
        _field(data, "name", str) or fallback_name,
        None
        if cpu is None
        else _cpu(*(_field(cpu, k, str) for k in ("family", "name")), _words(cpu)),
        None if nvidia is None else _gpus(nvidia),
        None if mlu is None else Mlus(_words(mlu, "cards"), _field(mlu, "driver", str) or ""),
    )


def _field(data: object, key: str, kind: type[T]) -> T | None:
    if not isinstance(data, dict):
        raise SnapshotError(f"expected an object with {key!r}")
    value = data.get(key)
    if value is not None and not isinstance(value, kind):
        raise SnapshotError(f"{key!r} is a {type(value).__name__}, not a {kind.__name__}")
    return value


def _words(data: object, key: str = "features") -> tuple[str, ...]:
    words = _field(data, key, list)
    if words is None or not set(map(type, words)) <= {str}:
        raise SnapshotError(f"{key!r} is not a list of names")
    return tuple(words)


@functools.lru_cache(1024)  # a cluster has many machines, but few kinds
def _cpu(family: str | None, name: str | None, words: tuple[str, ...]) -> Cpu:
    if not family:
        raise SnapshotError("the CPU has no 'family'")
    return Cpu.from_words(family_name(family), name or "", words)


def _gpus(data: object) -> Gpus:
    cards = _field(data, "cards", list) or []
    cuda = _field(data, "driver_cuda", str)
    release = Release.parse(cuda) if cuda else None
    if cuda and not release:
        raise SnapshotError(f"{cuda[:40]!r} is not a CUDA version")
    return Gpus(
        tuple(_card(_field(card, "name", str), _field(card, "capability", str)) for card in cards),
        Driver(_field(data, "driver", str) or "", release),
    )


@functools.lru_cache(1024)
def _card(name: str | None, capability: str | None) -> Card:
    if capability is None:
        from ..cuda.cards import identify  # this release may know a card that the writer did not

        return Card(name or "NVIDIA GPU", identify(name or ""))
    try:
        return Card(name or "NVIDIA GPU", parse_capability(capability))
    except InputError:
        raise SnapshotError(f"{capability[:40]!r} is not a compute capability") from None
