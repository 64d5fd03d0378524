"""Capabilities and targets, and the one relation that says which code runs on which GPU."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

_JETSON = {32, 53, 62, 72, 87, 101, 110}
_THOR = {101, 110}  # one chip: 101 up to CUDA 12.9, and 110 from 13.0
_CONSOLE = 88  # nvcc builds it, but no GPU that runs CUDA programs is known to report it


class Capability(NamedTuple):
    major: int
    minor: int

    @classmethod
    def of(cls, number: int) -> "Capability":
        return cls(*divmod(number, 10))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def number(self) -> int:
        return self.major * 10 + self.minor

    @property
    def is_jetson(self) -> bool:
        return self.number in _JETSON

    @property
    def is_mainstream(self) -> bool:
        """Whether machine code is shared between this chip and its neighbours."""
        return not self.is_jetson and self.number != _CONSOLE

    def is_same_chip(self, other: "Capability") -> bool:
        return self == other or {self.number, other.number} == _THOR


class Suffix(IntEnum):
    """In order of preference: each runs on fewer GPUs than the one before."""

    PLAIN = 0
    FAMILY = 1
    SPECIFIC = 2

    @classmethod
    def of(cls, letter: str) -> "Suffix":
        return cls(("", "f", "a").index(letter))

    @property
    def letter(self) -> str:
        return ("", "f", "a")[self]


class CudaTarget(NamedTuple):
    capability: Capability
    suffix: Suffix = Suffix.PLAIN
    machine_code: bool = True
    ptx: bool = True

    @classmethod
    def named(cls, name: str) -> "CudaTarget":
        """From nvcc's own name for it, such as ``90a``."""
        digits = name.rstrip("af")
        return cls(Capability.of(int(digits)), Suffix.of(name[len(digits) :]))

    def __str__(self) -> str:
        """As CMake spells it."""
        if not self.ptx:
            return f"{self.name}-real"
        return self.name if self.machine_code else f"{self.name}-virtual"

    @property
    def name(self) -> str:
        return f"{self.capability.number}{self.suffix.letter}"

    @property
    def real_and_virtual(self) -> "CudaTarget":
        return CudaTarget(self.capability, self.suffix)

    def machine_code_runs_on(self, gpu: Capability) -> bool:
        return self.machine_code and self._within_family(gpu)

    def ptx_runs_on(self, gpu: Capability) -> bool:
        if not self.ptx:
            return False
        if self._within_family(gpu):
            return True
        # Only plain PTX is forward compatible. Thor counts by the lower of its two numbers.
        number = min(_THOR) if gpu.number in _THOR else gpu.number
        return self.suffix is Suffix.PLAIN and self.capability.number <= number

    def runs_on(self, gpu: Capability) -> bool:
        return self.machine_code_runs_on(gpu) or self.ptx_runs_on(gpu)

    def _within_family(self, gpu: Capability) -> bool:
        own = self.capability
        if self.suffix is Suffix.SPECIFIC or not (own.is_mainstream and gpu.is_mainstream):
            return own.is_same_chip(gpu)
        return own.major == gpu.major and own.minor <= gpu.minor


class CudaTargets(tuple[CudaTarget, ...]):
    """A list of targets in which each name occurs once."""

    __slots__ = ()

    @classmethod
    def merged(cls, targets: Iterable[CudaTarget]) -> "CudaTargets":
        """In the order of first mention, with the kinds of code of one name joined."""
        by_name: dict[str, CudaTarget] = {}
        for target in targets:
            seen = by_name.get(target.name, target)
            by_name[target.name] = target._replace(
                machine_code=seen.machine_code or target.machine_code, ptx=seen.ptx or target.ptx
            )
        return cls(by_name.values())

    def __str__(self) -> str:
        return ";".join(self.architectures)

    @property
    def architectures(self) -> list[str]:
        return [str(target) for target in self]

    @property
    def names(self) -> str:
        """With no -real or -virtual, for projects, which compare the words or do sums with them."""
        return ";".join(target.name for target in self)

    @property
    def sms(self) -> list[int]:
        return sorted({target.capability.number for target in self})

    @property
    def gencode_flags(self) -> list[str]:
        # One flag for each kind of code: brackets and further commas do not survive every shell.
        return [
            f"-gencode=arch=compute_{target.name},code={kind}_{target.name}"
            for target in self
            for kind, wanted in (("sm", target.machine_code), ("compute", target.ptx))
            if wanted
        ]

    def serve(self, gpu: Capability) -> bool:
        return any(target.runs_on(gpu) for target in self)

    def clash(self) -> tuple[CudaTarget, CudaTarget] | None:
        """Machine code for both N and Nf, which nvcc refuses."""
        real = {target.real_and_virtual: target for target in self if target.machine_code}
        for target in real.values():
            if target.suffix is Suffix.FAMILY and (
                plain := real.get(CudaTarget(target.capability))
            ):
                return plain, target
        return None
