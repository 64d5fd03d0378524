"""Decoding x86-64 code, and naming what each instruction needs."""

from collections.abc import Iterator
from typing import Any

import iced_x86 as iced

from ..cpu.features import Features
from ..cpu.x86 import X86_64
from .elf import Elf

_NAMES = {number: name for name, number in vars(iced.CpuidFeature).items() if name.isupper()}
# The first two decode as older instructions where they are missing. The last is how code asks.
_HARMLESS = (iced.Mnemonic.TZCNT, iced.Mnemonic.LZCNT, iced.Mnemonic.XGETBV)
_LONGEST = 15
_needs: dict[int, Features] = {}


def decode(elf: Elf, address: int, size: int) -> Iterator[Any]:
    """The instructions that start within ``size`` bytes."""
    code = elf.at(address, size + _LONGEST, code=True)
    for instruction in iced.Decoder(64, code, ip=address % 2**64):
        if instruction.ip >= address + size:
            return
        yield instruction


def needs(instruction: Any) -> Features:
    """The CPU features without which the instruction faults."""
    code = instruction.code
    if code not in _needs:
        _needs[code] = _look_up_needs(instruction)
    return _needs[code]


def _look_up_needs(instruction: Any) -> Features:
    if instruction.mnemonic in _HARMLESS:
        return frozenset()
    names = {_NAMES[number] for number in instruction.cpuid_features()}
    if "SSE" in names:  # the table starts at SSE2, which every x86-64 CPU has
        names = (names - {"SSE"}) | {"sse2"}
    return frozenset(filter(None, map(X86_64.lookup, names)))


def spell(instruction: Any) -> str:
    """In AT&T syntax, as objdump and gdb show it."""
    return str(iced.Formatter(iced.FormatterSyntax.GAS).format(instruction))
