"""A machine's AMD cards, the request for HIP, and its compiler."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..base.notes import Note
from ..settings.values import Mode, SettingValue

if TYPE_CHECKING:
    from .targets import HipTargets

_FIRST_WITH_SPIRV = 19
_INTEGRATED = ("gfx902", "gfx909", "gfx90c", "gfx1033", "gfx1035", "gfx1036", "gfx1103", "gfx115")


class Card(NamedTuple):
    name: str
    gfx: str  # empty: present, but not identified
    node: int | None = None  # in the KFD topology
    uuid: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.gfx})" if self.gfx not in ("", self.name) else self.name

    @property
    def architecture(self) -> str:
        return self.gfx

    @property
    def is_integrated(self) -> bool:
        return self.gfx.startswith(_INTEGRATED)


class Gpus(NamedTuple):
    cards: tuple[Card, ...] = ()


class HipRequest(NamedTuple):
    mode: Mode = Mode.AUTO
    targets: "HipTargets | None" = None  # the list, in Mode.EXPLICIT
    chosen_by: SettingValue | None = None
    cards: tuple[Card, ...] = ()
    supported: "tuple[tuple[HipTargets, SettingValue], ...]" = ()
    hipcxx: SettingValue | None = None

    @property
    def origin(self) -> str:
        return self.chosen_by.origin if self.chosen_by else ""

    @property
    def implies_use(self) -> bool:
        """Nobody would ask for this of a build without HIP."""
        return self.mode is not Mode.OFF and (self.mode is not Mode.AUTO or bool(self.cards))

    def cards_to_serve(self, machines: Iterable[Gpus]) -> list[Card]:
        cards: Sequence[Card] = self.cards or [card for gpus in machines for card in gpus.cards]
        return list(dict.fromkeys(Card(card.name, card.gfx) for card in cards))


class Compiler(NamedTuple):
    path: str
    version: str  # clang's
    known: frozenset[str]  # the processors that it has
    in_libraries: frozenset[str] | None  # those of its device libraries; None if it finds none
    generics_need_flag: bool = False

    def __str__(self) -> str:
        return f"clang {self.version}"

    def can_build(self, processor: str) -> bool:
        if processor == "amdgcnspirv":  # it is no processor, so clang does not list it
            return int(self.version) >= _FIRST_WITH_SPIRV
        return processor in self.known and processor in (self.in_libraries or self.known)


class Toolchains(NamedTuple):
    compiler: Compiler | None = None
    attempts: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def new_host_compiler(self) -> str:
        return ""  # it compiles the host's side itself
