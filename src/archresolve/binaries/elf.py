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

CUDA = "CUDA"
_FAMILIES = {
    190: CUDA,
    62: "x86-64",
    183: "aarch64",
    21: "ppc64le",
    243: "riscv64",
    258: "loongarch64",
}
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
    address: int


class Symbol(NamedTuple):
    name: str
    address: int  # 0 where another file defines it
    is_function: bool
    is_strong: bool


class DynamicEntry(NamedTuple):
    tag: int
    value: int


class _FileHeader(NamedTuple):
    kind: int
    machine: int
    entry: int
    segments_offset: int
    sections_offset: int
    segment_count: int
    section_count: int
    names_index: int


class _SectionHeader(NamedTuple):
    name_offset: int
    kind: int
    address: int
    offset: int
    size: int
    link: int


# The fields of those records and of Segment, with the unused ones skipped.
_FILE_HEADER = "<HH4xQQQ8xH2xHH"
_SECTION_HEADER = "<II8xQQQI20x"
_SEGMENT = "<IIQQ8xQ16x"


def is_readable(data: Span) -> bool:
    """Whether an ELF file is 64-bit and little-endian."""
    return data.read(4, 2) == b"\2\1"


class Elf:
    def __init__(self, data: Span) -> None:
        self.data = data
        header = _FileHeader(*data.unpack(_FILE_HEADER, 16))
        self.kind = header.kind
        self.entry = header.entry
        self.family = _FAMILIES.get(header.machine, f"ELF machine {header.machine}")
        rows = data.rows(_SEGMENT, header.segments_offset, header.segment_count)
        self.segments = [Segment(*row) for row in rows]
        for segment in self.segments:
            if segment.size:
                data.part(segment.offset, segment.size)  # raises if the file was cut short
        self.sections = self._sections(header)

    def _sections(self, header: _FileHeader) -> list[Section]:
        if not header.sections_offset:
            return []
        # The first section holds whichever number did not fit in the file's header.
        first = _SectionHeader(*self.data.unpack(_SECTION_HEADER, header.sections_offset))
        count = header.section_count or first.size
        names_index = header.names_index
        if names_index == 0xFFFF:
            names_index = first.link
        rows = self.data.rows(_SECTION_HEADER, header.sections_offset, count)
        found = [_SectionHeader(*row) for row in rows]
        if names_index >= len(found):
            raise Damaged("its section names are missing")
        names = self.data.part(found[names_index].offset, found[names_index].size)
        return [
            Section(names.string(s.name_offset), s.kind, s.offset, s.size, s.link, s.address)
            for s in found
        ]

    def contents(self, name: str) -> Iterator[Span]:
        """The bytes of each section of that name."""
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
    def dynamic(self) -> list[DynamicEntry]:
        segment = self.segment(DYNAMIC)
        if segment is None:
            return []
        rows = self.data.rows("<qQ", segment.offset, segment.size // 16)
        return [DynamicEntry(*row) for row in rows]

    def dynamic_value(self, tag: int) -> int:
        """0 where there is no such entry."""
        return next((entry.value for entry in self.dynamic if entry.tag == tag), 0)

    @property
    def needed(self) -> list[str]:
        """The names of the libraries that the loader brings in with this file."""
        strings = self.dynamic_value(_STRINGS)
        offsets = (entry.value for entry in self.dynamic if entry.tag == _NEEDED)
        names = (self.at(strings + offset, 256) for offset in offsets)
        return [name.partition(b"\0")[0].decode(errors="replace") for name in names]

    @functools.cached_property
    def symbols(self) -> list[Symbol]:
        """The dynamic symbols, which even a stripped file keeps."""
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
        """Address, kind, symbol and addend, as bare tuples because there can be millions."""
        seen = 0
        for section in self.sections:
            if section.kind == _RELA:
                if (seen := seen + section.size) > len(self.data):
                    raise Damaged("its relocation tables overlap")
                yield from self.data.rows("<QIIq", section.offset, section.size // 24)

    def pointer(self, address: int) -> int:
        return int.from_bytes(self.at(address, 8), "little")
