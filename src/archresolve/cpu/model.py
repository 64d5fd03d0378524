"""A machine's CPU, and a compiler for one."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from .arm import AARCH64
from .features import Family, Features
from .x86 import X86_64

FAMILIES = {family.name: family for family in (X86_64, AARCH64)}
_SYNONYMS = {"x86_64": "x86-64", "amd64": "x86-64", "x64": "x86-64", "arm64": "aarch64"}
_GENERIC_MODELS = ("QEMU Virtual CPU", "Common KVM processor", "Nehalem Class", "(Nehalem")

PASS_THROUGH = (
    "give the virtual machine the host's CPU: `-cpu host` in QEMU, type `host` in Proxmox, "
    "or `host-passthrough` in libvirt"
)


def family_name(processor: str) -> str:
    """From uname's, a compiler's or CMake's name for a processor."""
    return _SYNONYMS.get(processor.lower(), processor.lower())


class Cpu(NamedTuple):
    family: str  # possibly one that has no table
    name: str = ""
    reported: Features = frozenset()  # includes features that this release does not know

    @classmethod
    def from_words(cls, family: str, name: str, words: Iterable[str]) -> "Cpu":
        known = FAMILIES.get(family)
        return cls(family, name, known.recognise(words) if known else frozenset(words))

    @property
    def table(self) -> Family | None:
        return FAMILIES.get(self.family)

    @property
    def features(self) -> Features:
        return self.table.usable(self.reported) if self.table else frozenset()

    @property
    def unknown(self) -> Features:
        return self.reported.difference(self.table.features if self.table else ())

    @property
    def is_generic_model(self) -> bool:
        """Whether a hypervisor shows an old, made-up CPU in place of the host's."""
        return any(sign in self.name for sign in _GENERIC_MODELS)

    @property
    def level(self) -> str | None:
        return self.table.level_of(self.features) if self.table else None


class Dialect(str, Enum):
    """Which options a compiler takes."""

    GNU = "gnu"  # gcc and clang
    MSVC = "msvc"
    CLANG_CL = "clang-cl"


class Compiler(NamedTuple):
    command: tuple[str, ...]
    family: str  # the processor that it builds for
    dialect: Dialect = Dialect.GNU
    language: str = "c++"  # of the trials; a C compiler may have no C++
    msvc_version: int = 0  # as in _MSC_VER

    @property
    def is_msvc(self) -> bool:
        """Whether it takes MSVC's options."""
        return self.dialect != Dialect.GNU

    def __str__(self) -> str:
        return " ".join(self.command)
