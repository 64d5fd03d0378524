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
    code = instruction.code
    if code not in _needs:
        names = () if instruction.mnemonic in _HARMLESS else instruction.cpuid_features()
        words = ("sse2" if _NAMES[name] == "SSE" else _NAMES[name] for name in names)
        _needs[code] = frozenset(filter(None, map(X86_64.lookup, words)))
    return _needs[code]


def spell(instruction: Any) -> str:
    return str(iced.Formatter(iced.FormatterSyntax.GAS).format(instruction))
