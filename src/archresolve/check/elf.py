"""Reading 64-bit little-endian ELF files, with every offset bounded.

The tables of a large library have hundreds of thousands of rows, so they are unpacked in bulk.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from .reader import Damaged, Span

MAGIC = b"\x7fELF"
OBJECT, EXECUTABLE = 1, 2
LOAD, DYNAMIC, INTERPRETER, EH_FRAME, PROPERTIES = 1, 2, 3, 0x6474E550, 0x6474E553

_FAMILIES = {62: "x86-64", 183: "aarch64", 21: "ppc64le", 243: "riscv64", 258: "loongarch64"}
_NO_BITS, _RELA, _DYNAMIC_SYMBOLS = 8, 4, 11
_NEEDED, _STRINGS = 1, 5
_FUNCTION, _GLOBAL = 2, 1


class Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    size: int  # in the file


class Section(NamedTuple):
    name: str
    kind: int
    offset: int
    size: int
    link: int


class Symbol(NamedTuple):
    name: str
    address: int  # 0 where another file defines it
    is_function: bool
    is_strong: bool


def is_readable(data: Span) -> bool:
    return data.read(4, 2) == b"\2\1"


class Elf:
    def __init__(self, data: Span) -> None:
        self.data = data
        header = data.unpack("<HHIQQQIHHHHHH", 16)
        self.kind, machine, _, self.entry, segments_at, sections_at = header[:6]
        self.family = _FAMILIES.get(machine, f"ELF machine {machine}")
        rows = data.rows("<IIQQQQQQ", segments_at, header[9])
        self.segments = [Segment(kind, f, at, to, size) for kind, f, at, to, _, size, *_ in rows]
        for segment in self.segments:
            if segment.size:
                data.part(segment.offset, segment.size)
        self.sections = self._sections(sections_at, header[11], header[12]) if sections_at else []

    def _sections(self, offset: int, count: int, names_index: int) -> list[Section]:
        row = "<IIQQQQIIQQ"
        first = self.data.unpack(row, offset)  # holds whichever number did not fit in the header
        rows = list(self.data.rows(row, offset, count or first[5]))
        names_index = first[6] if names_index == 0xFFFF else names_index
        if names_index >= len(rows):
            raise Damaged("its section names are missing")
        names = self.data.part(*rows[names_index][4:6])
        return [Section(names.string(r[0]), r[1], r[4], r[5], r[6]) for r in rows]

    def contents(self, name: str) -> Iterator[Span]:
        for section in self.sections:
            if section.name == name and section.kind != _NO_BITS:
                yield self.data.part(section.offset, section.size)

    def segment(self, kind: int) -> Segment | None:
        return next((segment for segment in self.segments if segment.kind == kind), None)

    def at(self, address: int, size: int, *, code: bool = False) -> bytes:
        """Up to ``size`` bytes as they will be mapped; none for an address outside the file."""
        for kind, flags, offset, start, length in self.segments:
            if kind == LOAD and 0 <= address - start < length and (flags & 1 or not code):
                return self.data.read(offset + address - start, min(size, start + length - address))
        return b""

    @functools.cached_property
    def dynamic(self) -> list[tuple[int, ...]]:
        segment = self.segment(DYNAMIC)
        return list(self.data.rows("<qQ", segment.offset, segment.size // 16)) if segment else []

    def dynamic_value(self, tag: int) -> int:
        return next((value for kind, value in self.dynamic if kind == tag), 0)

    @property
    def needed(self) -> list[str]:
        strings = self.dynamic_value(_STRINGS)
        names = (self.at(strings + value, 256) for kind, value in self.dynamic if kind == _NEEDED)
        return [name.partition(b"\0")[0].decode(errors="replace") for name in names]

    @functools.cached_property
    def symbols(self) -> list[Symbol]:
        table = next((s for s in self.sections if s.kind == _DYNAMIC_SYMBOLS), None)
        if table is None or table.link >= len(self.sections):
            return []
        names = self.data.part(self.sections[table.link].offset, self.sections[table.link].size)
        rows = self.data.rows("<IBxHQ8x", table.offset, table.size // 24)
        return [
            Symbol(names.string(name), home and value, info & 15 == _FUNCTION, info >> 4 == _GLOBAL)
            for name, info, home, value in rows
        ]

    def relocations(self) -> Iterator[tuple[int, ...]]:
        """Address, kind, symbol and addend."""
        seen = 0
        for section in self.sections:
            if section.kind == _RELA:
                if (seen := seen + section.size) > len(self.data):
                    raise Damaged("its relocation tables overlap")
                yield from self.data.rows("<QIIq", section.offset, section.size // 24)

    def pointer(self, address: int) -> int:
        return int.from_bytes(self.at(address, 8), "little")
