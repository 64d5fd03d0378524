"""Whether a whole file was compiled for AVX or more, judged from a sample of its functions.

A library that dispatches at run time keeps plain SSE in most of its code. One that was built with
a global flag has almost none.
"""

import bisect
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..cpu.features import Features
from ..cpu.guard import VARIANT_CODE
from ..cpu.x86 import X86_64
from .elf import EH_FRAME, Elf
from .instructions import decode, needs

_SAMPLE, _SMALLEST_SAMPLE = 1500, 16
_LONGEST_FUNCTION = 2048
_USUAL_TABLE = b"\x01\x1b\x03\x3b"  # the version, and the encodings that every linker writes

_AVX = frozenset(name for name in X86_64.features if "avx" in X86_64.with_needs([name]))
_SIMD = frozenset(name for name in X86_64.features if "sse2" in X86_64.with_needs([name]))
_AVX2 = frozenset({"avx2", "fma", "bmi", "bmi2"})
_AVX512 = frozenset(name for name in _AVX if name.startswith("avx512"))
# The share of SIMD-using functions from which a group counts as needed. The later groups are asked
# about only once AVX is global, and have lower bars because most code has no use for them.
_AVX_BAR, _AVX2_BAR, _AVX512_BAR = 0.9, 0.1, 0.4
_STRAY_BAR, _FEWEST_STRAYS = 0.02, 3

_CPUID = b"\x0f\xa2"
_ASKS_ELSEWHERE = (
    r"(?i)cpu_?(?:info|id|feat|cap|model|supp|has|is)|has_?cpu|avx|simd|hwcap|getauxval"
)
_CHOSEN_BY_CALLER = r"(?i)^(?!.*(?:has|supp)).*avx_?512"
_MOST_TRIES, _LONGEST_DECODED = 200, 1 << 16


class Dense(NamedTuple):
    missing: Features
    evidence: str
    how: str


class _Function(NamedTuple):
    needs: Features
    is_stray: bool  # it has AVX-512 in passing, as no kernel that is written for it has


def probable_lack(elf: Elf, features: Features) -> Dense | None:
    """What the CPU lacks of the features that the whole file seems to be compiled for."""
    table = _FunctionTable(elf)
    sample = [each for each in map(_examine, table.sample()) if each.needs & _SIMD]
    if len(sample) < _SMALLEST_SAMPLE:
        return None
    if "avx" not in features and (dense := _used_widely(_AVX - features, sample, _AVX_BAR)):
        return dense
    if not _used_widely(_AVX, sample, _AVX_BAR):
        return None
    return (
        _used_widely(_AVX2 - features, sample, _AVX2_BAR)
        or _used_widely(_AVX512 - features, sample, _AVX512_BAR)
        or _used_in_passing(_AVX512 - features, sample, table)
    )


def _examine(instructions: Iterator[Any]) -> _Function:
    needed = [needs(instruction) for instruction in instructions]
    wide = sum(not each.isdisjoint(_AVX512) for each in needed)
    return _Function(frozenset().union(*needed), 0 < wide <= max(4, len(needed) / 20))


def _used_widely(group: Features, sample: Sequence[_Function], bar: float) -> Dense | None:
    uses = [each.needs & group for each in sample if each.needs & group]
    if len(uses) < bar * len(sample):
        return None
    how = (
        f"{len(uses) / len(sample):.0%} of {len(sample)} sampled functions with SIMD code use that"
    )
    return Dense(frozenset().union(*uses), "density", how)


def _used_in_passing(
    group: Features, sample: Sequence[_Function], table: "_FunctionTable"
) -> Dense | None:
    """A compiler that may use AVX-512 leaves some here and there. Dispatched code lies together."""
    users = [index for index, each in enumerate(sample) if each.needs & group]
    if not users:
        return None
    missing = group & frozenset().union(*(sample[index].needs for index in users))
    alone = [
        index
        for index in users
        if sample[index].is_stray
        and sum(bool(each.needs & _AVX512) for each in sample[max(index - 2, 0) : index + 3]) == 1
    ]
    if len(alone) >= max(_FEWEST_STRAYS, _STRAY_BAR * len(sample)):
        how = f"{len(alone)} ordinary functions, apart from each other, use that in passing"
        return Dense(missing, "stray", how)
    if not table.can_ask_the_cpu():
        return Dense(missing, "stray", "it uses that, and has no code that asks the CPU first")
    return None


class _FunctionTable:
    """Even a stripped file lists the starts of its functions, for unwinding."""

    def __init__(self, elf: Elf) -> None:
        self._elf, self._count = elf, 0
        table = elf.segment(EH_FRAME)
        if table and elf.at(table.address, 4) == _USUAL_TABLE and table.size >= 12:
            self._table = table
            self._count = min(elf.data.unpack("<I", table.offset + 8)[0], (table.size - 12) // 8)

    def _start(self, index: int) -> int:
        offset = self._table.offset + 12 + 8 * index
        return self._table.address + self._elf.data.unpack("<i", offset)[0]

    def sample(self) -> Iterator[Iterator[Any]]:
        """The first instructions of some evenly spread functions."""
        sections = (s for s in self._elf.sections if s.name == VARIANT_CODE)
        variants = [range(s.address, s.address + s.size) for s in sections]
        for index in range(0, self._count - 1, max(1, self._count // _SAMPLE)):
            start, end = self._start(index), self._start(index + 1)
            if not any(start in addresses for addresses in variants):
                yield decode(self._elf, start, min(max(end - start, 0), _LONGEST_FUNCTION))

    def can_ask_the_cpu(self) -> bool:
        """Whether it has a CPUID instruction, or its symbols suggest that another file asks."""
        for symbol in self._elf.symbols:
            if re.search(_CHOSEN_BY_CALLER if symbol.address else _ASKS_ELSEWHERE, symbol.name):
                return True
        for segment in self._elf.segments:
            code = self._elf.at(segment.address, segment.size, code=True)
            for tried, found in enumerate(re.finditer(_CPUID, code)):
                if tried > _MOST_TRIES or self._starts_instruction(segment.address + found.start()):
                    return True
        return False

    def _starts_instruction(self, address: int) -> bool:
        index = bisect.bisect_right(range(self._count), address, key=self._start) - 1
        start = self._start(index)
        if not 0 <= address - start < _LONGEST_DECODED:
            return True  # it cannot be told
        return any(each.ip == address for each in decode(self._elf, start, address - start + 1))
