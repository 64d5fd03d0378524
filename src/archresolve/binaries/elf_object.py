"""A 64-bit little-endian ELF object that can be edited.

Sections and symbols keep their numbers, and new ones are added at the end, so that the sections
which are not understood here, such as debug information, stay valid as they are.
"""

import dataclasses
import functools
import struct
from collections.abc import Iterator

X86_64, AARCH64 = 62, 183
# Kinds of section, and their flags.
NULL, PROGBITS, SYMTAB, STRTAB, RELA, NOBITS = 0, 1, 2, 3, 4, 8
INIT_ARRAY, FINI_ARRAY, GROUP, SYMTAB_SHNDX = 14, 15, 17, 18
WRITE, ALLOC, EXECUTE, STRINGS = 1, 2, 4, 0x20
INFO_LINK, LINK_ORDER, IN_GROUP, TLS = 0x40, 0x80, 0x200, 0x400
# Bindings, kinds and visibility of symbols.
LOCAL, GLOBAL, WEAK = 0, 1, 2
OBJECT, FUNCTION, SECTION, IFUNC = 1, 2, 3, 10
HIDDEN = 2
# In place of a section's number. Reserved ones are negative here, since a real one may be large.
UNDEFINED, ABSOLUTE = 0, 0xFFF1 - 0x10000

_MAGIC = b"\x7fELF\x02\x01\x01"
_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_RESERVED, _EXTENDED = 0xFF00, 0xFFFF


@dataclasses.dataclass(eq=False)
class Section:
    name: str
    kind: int
    flags: int = 0
    data: bytes = b""
    alignment: int = 1
    link: int = 0
    info: int = 0
    entry_size: int = 0
    zeros: int = 0  # the size of a NOBITS section


@dataclasses.dataclass(eq=False)
class Symbol:
    name: str
    binding: int = GLOBAL
    kind: int = 0
    other: int = 0  # the visibility, in the two lowest bits
    section: int = UNDEFINED
    value: int = 0
    size: int = 0


@dataclasses.dataclass(eq=False)
class Relocation:
    offset: int
    kind: int
    symbol: Symbol
    addend: int = 0


class ElfObject:
    def __init__(self, machine: int) -> None:
        """An empty one."""
        self.machine, self._identity, self._flags = machine, _MAGIC, 0
        self.sections = [Section("", NULL, alignment=0), Section(".strtab", STRTAB)]
        self.sections.append(Section(".symtab", SYMTAB, 0, b"", 8, 1, 1, _SYMBOL.size))
        self.symbols = [Symbol("", LOCAL)]
        # By the section that they apply to. Only those of sections that get loaded are read.
        self.relocations: dict[int, list[Relocation]] = {}
        self._names_section = 1

    @classmethod
    def parse(cls, data: bytes) -> "ElfObject":
        """Raises ValueError for any other kind of file."""
        if not data.startswith(_MAGIC):
            raise ValueError("it is not a 64-bit ELF object")
        identity, _, machine, _, _, _, start, flags, *_, count, names = _HEADER.unpack_from(data)
        self = cls(machine)
        self._identity, self._flags = identity, flags
        first = _SECTION.unpack_from(data, start)  # it holds what does not fit in the header
        self._names_section = first[6] if names == _EXTENDED else names
        rows = list(_SECTION.iter_unpack(data[start : start + (count or first[5]) * _SECTION.size]))
        self.sections = [Section("", NULL, alignment=0)]
        for name, kind, flags, _, offset, size, link, info, alignment, entry_size in rows[1:]:
            text = _string(data, rows[self._names_section][4] + name)
            content, zeros = (b"", size) if kind == NOBITS else (data[offset : offset + size], 0)
            self.sections.append(
                Section(text, kind, flags, content, alignment, link, info, entry_size, zeros)
            )
        self.symbols = list(self._read_symbols())
        for section in self._of_kind(RELA):
            if self.sections[section.info].flags & ALLOC:
                self.relocations[section.info] = [
                    Relocation(offset, kind, self.symbols[symbol], addend)
                    for offset, kind, symbol, addend in _RELOCATION.iter_unpack(section.data)
                ]
        return self

    def add_section(self, section: Section) -> int:
        self.sections.append(section)
        return len(self.sections) - 1

    def add_symbol(self, symbol: Symbol) -> Symbol:
        """It may not be local, since those have to come first."""
        self.symbols.append(symbol)
        return symbol

    def home_of(self, symbol: Symbol) -> Section:
        """The null section for a symbol that has none."""
        return self.sections[max(symbol.section, 0)]

    def groups(self) -> Iterator[tuple[Section, tuple[int, ...]]]:
        """Each COMDAT group, with the numbers of its sections."""
        for group in self._of_kind(GROUP):
            yield group, struct.unpack(f"<{len(group.data) // 4}I", group.data)[1:]

    def to_bytes(self) -> bytes:
        self._write_relocations()
        tables: dict[int, bytearray] = {self._names_section: bytearray(1)}
        self._write_symbols(tables)
        names = [_add_string(tables[self._names_section], each.name) for each in self.sections]
        for number, table in tables.items():
            self.sections[number].data = bytes(table)

        count, names_section = len(self.sections), self._names_section
        is_large = count >= _RESERVED
        rows = [_SECTION.pack(0, 0, 0, 0, 0, count * is_large, names_section * is_large, 0, 0, 0)]
        body = bytearray(_HEADER.size)
        for name, each in zip(names[1:], self.sections[1:], strict=True):
            body += bytes(-len(body) % min(max(each.alignment, 1), 64))
            place = (0, len(body), each.zeros or len(each.data))
            rest = (each.link, each.info, each.alignment, each.entry_size)
            rows.append(_SECTION.pack(name, each.kind, each.flags, *place, *rest))
            body += each.data
        body += bytes(-len(body) % 8)
        counts = (0, _EXTENDED) if is_large else (count, names_section)
        sizes = (_HEADER.size, 0, 0, _SECTION.size)
        start = (self._identity, 1, self.machine, 1, 0, 0, len(body), self._flags)
        _HEADER.pack_into(body, 0, *start, *sizes, *counts)
        return b"".join([body, *rows])

    def _of_kind(self, kind: int) -> list[Section]:
        return [section for section in self.sections if section.kind == kind]

    def _read_symbols(self) -> Iterator[Symbol]:
        if not self._of_kind(SYMTAB):  # an empty source may have none
            self.add_section(
                Section(
                    ".symtab",
                    SYMTAB,
                    0,
                    bytes(_SYMBOL.size),
                    8,
                    self._names_section,
                    1,
                    _SYMBOL.size,
                )
            )
        [table] = self._of_kind(SYMTAB)
        names = self.sections[table.link].data
        for number, row in enumerate(_SYMBOL.iter_unpack(table.data)):
            name, info, other, section, value, size = row
            if section == _EXTENDED:
                [section] = struct.unpack_from("<I", self._extended.data, 4 * number)
            elif section >= _RESERVED:
                section -= 0x10000
            yield Symbol(_string(names, name), info >> 4, info & 15, other, section, value, size)

    @functools.cached_property
    def _extended(self) -> Section:
        """The section numbers that do not fit in a symbol."""
        return self._of_kind(SYMTAB_SHNDX)[0]

    def _write_symbols(self, tables: dict[int, bytearray]) -> None:
        [table] = self._of_kind(SYMTAB)
        names = tables.setdefault(table.link, bytearray(1))
        table.data = b"".join(
            _SYMBOL.pack(
                _add_string(names, each.name),
                each.binding << 4 | each.kind,
                each.other,
                _EXTENDED if each.section >= _RESERVED else each.section % 0x10000,
                each.value,
                each.size,
            )
            for each in self.symbols
        )
        for extended in self._of_kind(SYMTAB_SHNDX):
            numbers = [each.section * (each.section >= _RESERVED) for each in self.symbols]
            extended.data = struct.pack(f"<{len(numbers)}I", *numbers)

    def _write_relocations(self) -> None:
        numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        tables = {section.info: section for section in self._of_kind(RELA)}
        symbols = self.sections.index(self._of_kind(SYMTAB)[0])
        for target, relocations in self.relocations.items():
            if target not in tables:
                tables[target] = Section(
                    "", RELA, INFO_LINK, b"", 8, symbols, target, _RELOCATION.size
                )
                self.add_section(tables[target])
            tables[target].name = f".rela{self.sections[target].name}"
            tables[target].data = b"".join(
                _RELOCATION.pack(each.offset, each.kind, numbers[each.symbol], each.addend)
                for each in relocations
            )


def _string(table: bytes, start: int) -> str:
    return table[start : table.index(0, start)].decode(errors="surrogateescape")


def _add_string(table: bytearray, text: str) -> int:
    if not text:
        return 0
    start = len(table)
    table += text.encode(errors="surrogateescape") + b"\0"
    return start
