"""The object with the stubs. Each jumps through a slot, which starts with the baseline's function.

csrc/guard/select.c.in fills the slots, and the variables that differ, from a table of copies.
"""

import dataclasses
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..binaries import elf_object as elf
from ..binaries.elf_object import ElfObject, Relocation, Section, Symbol
from .compiled import ADDRESS
from .functions import Stub
from .variables import Copy

_STUB_SIZE = 16


class _Code(NamedTuple):
    """Each starts with a landing pad for control-flow protection, which older CPUs ignore."""

    nothing: bytes
    stub: bytes
    to_slot: Sequence[tuple[int, int, int]]  # the offset, kind and addend of each relocation


_CODE = {
    # endbr64; ret, and endbr64; jmp *slot(%rip)
    elf.X86_64: _Code(bytes.fromhex("f30f1efa c3"), bytes.fromhex("f30f1efa ff25"), [(6, 2, -4)]),
    # bti c; ret, and bti c; adrp x16, slot; ldr x16, [x16, slot]; br x16
    elf.AARCH64: _Code(
        struct.pack("<2I", 0xD503245F, 0xD65F03C0),
        struct.pack("<4I", 0xD503245F, 0x90000010, 0xF9400210, 0xD61F0200),
        [(4, 275, 0), (8, 286, 0)],
    ),
}

_Word = int | Symbol


def selector_name(key: str) -> str:
    return f"archresolve_select_{key}"


def build(
    machine: int, key: str, levels: Sequence[str], stubs: Sequence[Stub], copies: Sequence[Copy]
) -> ElfObject:
    """``levels`` has the baseline first."""
    file, code = ElfObject(machine), _CODE[machine]
    pieces = (piece.ljust(_STUB_SIZE, b"\0") for piece in (code.nothing, *[code.stub] * len(stubs)))
    text = file.add_section(
        Section(".text", elf.PROGBITS, elf.ALLOC | elf.EXECUTE, b"".join(pieces), 16)
    )
    nothing = Symbol(f"archresolve_nothing_{key}", elf.GLOBAL, elf.FUNCTION, elf.HIDDEN, text)
    symbols = {"": file.add_symbol(nothing)}

    def symbol(name: str) -> Symbol:
        if name not in symbols:
            symbols[name] = file.add_symbol(Symbol(name))
        return symbols[name]

    def table(name: str, section: str, words: Iterable[_Word]) -> Symbol:
        number = _add_words(file, section, elf.PROGBITS, list(words))
        name = f"archresolve_{name}_{key}"
        return file.add_symbol(Symbol(name, elf.GLOBAL, elf.OBJECT, elf.HIDDEN, number))

    for number, stub in enumerate(stubs, 1):
        public = dataclasses.replace(
            stub.symbol, kind=elf.FUNCTION, section=text, value=number * _STUB_SIZE, size=_STUB_SIZE
        )
        symbols[public.name] = file.add_symbol(public)
    slots = table("slots", ".data", (symbol(stub.targets[0]) for stub in stubs))
    file.relocations[text] = [
        Relocation((number + 1) * _STUB_SIZE + offset, kind, slots, 8 * number + addend)
        for number in range(len(stubs))
        for offset, kind, addend in code.to_slot
    ]
    rows: list[_Word] = []
    for number in range(1, len(levels)):
        targets = (symbol(stub.targets[number]) for stub in stubs)
        rows += [number, slots, table(f"level_{number}", ".data.rel.ro", targets), 8 * len(stubs)]
    for level, destination, source, size in copies:
        rows += [levels.index(level), symbol(destination), symbol(source), size]
    table("copies", ".data.rel.ro", [*rows, 0, 0, 0, 0])
    # Priority 0 sorts before every initialiser that a program may declare.
    _add_words(file, ".init_array.00000", elf.INIT_ARRAY, [symbol(selector_name(key))])
    file.add_section(Section(".note.GNU-stack", elf.PROGBITS))
    return file


def _add_words(file: ElfObject, name: str, kind: int, words: Sequence[_Word]) -> int:
    data = struct.pack(f"<{len(words)}Q", *(0 if isinstance(w, Symbol) else w for w in words))
    number = file.add_section(Section(name, kind, elf.ALLOC | elf.WRITE, data, 8))
    file.relocations[number] = [
        Relocation(8 * index, ADDRESS[file.machine], word)
        for index, word in enumerate(words)
        if isinstance(word, Symbol)
    ]
    return number
