"""Whether a whole x86-64 file was compiled for AVX or more, judged from a sample of its functions.

A library that dispatches at run time keeps plain SSE in most of its code. One that was built with
a global flag has almost none.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..binaries.elf import Elf
from ..binaries.x86 import decode, needs
from ..cpu.features import Features
from ..cpu.x86 import X86_64
from .functions import Dense, FunctionTable, leaves_choice_to_others

_SMALLEST_SAMPLE = 16

_AVX = frozenset(name for name in X86_64.features if "avx" in X86_64.with_needs([name]))
_SIMD = frozenset(name for name in X86_64.features if "sse2" in X86_64.with_needs([name]))
_AVX2 = frozenset({"avx2", "fma", "bmi", "bmi2"})
_AVX512 = frozenset(name for name in _AVX if name.startswith("avx512"))
# The share of SIMD-using functions from which a group counts as needed. The later groups are asked
# about only once AVX is global, and have lower bars because most code has no use for them.
_AVX_BAR, _AVX2_BAR, _AVX512_BAR = 0.9, 0.1, 0.4
_STRAY_BAR, _FEWEST_STRAYS = 0.02, 3

_CPUID = b"\x0f\xa2"
_MOST_TRIES, _LONGEST_DECODED = 200, 1 << 16


class _Function(NamedTuple):
    needs: Features
    is_stray: bool  # it has AVX-512 in passing, as no kernel that is written for it has


def probable_lack(elf: Elf, features: Features) -> Dense | None:
    """What the CPU lacks of the features that the whole file seems to be compiled for."""
    table = FunctionTable(elf)
    examined = (_examine(decode(elf, start, size)) for start, size in table.sample())
    sample = [each for each in examined if each.needs & _SIMD]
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
    group: Features, sample: Sequence[_Function], table: FunctionTable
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
    if not _can_ask_the_cpu(table):
        return Dense(missing, "stray", "it uses that, and has no code that asks the CPU first")
    return None


def _can_ask_the_cpu(table: FunctionTable) -> bool:
    """Whether it has a CPUID instruction, or its symbols suggest that another file asks."""
    elf = table.elf
    if leaves_choice_to_others(elf, "avx_?512"):
        return True
    for segment in elf.segments:
        code = elf.at(segment.address, segment.size, code=True)
        for tried, found in enumerate(re.finditer(_CPUID, code)):
            if tried > _MOST_TRIES or _starts_instruction(table, segment.address + found.start()):
                return True
    return False


def _starts_instruction(table: FunctionTable, address: int) -> bool:
    start = table.start_before(address)
    if not 0 <= address - start < _LONGEST_DECODED:
        return True  # it cannot be told
    return any(each.ip == address for each in decode(table.elf, start, address - start + 1))
