"""A machine's NVIDIA cards and driver."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base.notes import Note, setting, some, warning
from .releases import Release, release_of_driver
from .targets import Capability


class Card(NamedTuple):
    name: str
    capability: Capability | None  # None: present, but not identified
    uuid: str = ""
    bus: str = ""

    @property
    def architecture(self) -> str:
        return f"sm_{self.capability.number}" if self.capability else ""

    def __str__(self) -> str:
        if self.architecture in ("", self.name):
            return self.name
        return f"{self.name} ({self.architecture})"


class Driver(NamedTuple):
    version: str = ""
    cuda: Release | None = None  # the newest CUDA that it runs, which is not an installed toolkit

    @classmethod
    def numbered(cls, version: str) -> "Driver":
        return cls(version, release_of_driver(version))

    def __str__(self) -> str:
        runs = f"runs CUDA up to {self.cuda}" if self.cuda else ""
        return ", ".join(filter(None, (self.version, runs)))

    def runs_programs_of(self, release: Release) -> bool:
        if self.cuda is None:
            return True
        return self.cuda >= release.oldest_driver

    def reads_ptx_of(self, release: Release) -> bool:
        return self.cuda is None or self.cuda >= release


class Gpus(NamedTuple):
    cards: tuple[Card, ...] = ()
    driver: Driver = Driver()


class TargetGpu(NamedTuple):
    """One kind of card behind one driver: all that the choice of targets depends on."""

    label: str
    capability: Capability
    driver: Driver


def with_cards(machines: Sequence[Gpus], named: tuple[Card, ...]) -> Sequence[Gpus]:
    """Named cards replace those of the machines, but not their drivers."""
    if not named:
        return machines
    return [Gpus(named, machine.driver) for machine in machines or [Gpus()]]


def target_gpus(machines: Iterable[Gpus]) -> tuple[list[TargetGpu], list[Note]]:
    """The cards of all machines add up. One that is not identified is named in a warning."""
    known: dict[TargetGpu, None] = {}
    unknown = []
    for gpus in dict.fromkeys(machines):
        for card in gpus.cards:
            if card.capability:
                known[TargetGpu(str(card), card.capability, gpus.driver)] = None
            else:
                unknown.append(repr(card.name))
    if not unknown:
        return list(known), []
    message = f"cannot tell which GPU {some(unknown)} is"
    if any("..." in name or "…" in name for name in unknown):
        message += ": the name is cut short"
    fix = "use `nvidia-smi --query-gpu=name,compute_cap --format=csv`, or " + setting(
        "gpu", "NUMBER"
    )
    return list(known), [warning("unidentified-gpu", message, fix)]
