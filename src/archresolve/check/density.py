"""Whether a whole file was compiled for AVX or more, judged from a sample of its functions.

A library that dispatches at run time keeps plain SSE in most of its code. One that was built with
a global flag has almost none.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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


class Dense(NamedTuple):
    missing: Features
    share: float  # of the sampled functions with SIMD code, those that use what is missing
    functions: int


def probable_lack(elf: Elf, features: Features) -> Dense | None:
    """What the CPU lacks of the features that the whole file seems to be compiled for."""
    functions = [needed for needed in _sample(elf) if needed & _SIMD]
    if len(functions) < _SMALLEST_SAMPLE:
        return None
    if "avx" not in features and (dense := _used_widely(_AVX - features, functions, _AVX_BAR)):
        return dense
    if not _used_widely(_AVX, functions, _AVX_BAR):
        return None
    if dense := _used_widely(_AVX2 - features, functions, _AVX2_BAR):
        return dense
    return _used_widely(_AVX512 - features, functions, _AVX512_BAR)


def _used_widely(group: Features, functions: Sequence[Features], bar: float) -> Dense | None:
    uses = [needed & group for needed in functions if needed & group]
    if len(uses) < bar * len(functions):
        return None
    return Dense(frozenset().union(*uses), len(uses) / len(functions), len(functions))


def _sample(elf: Elf) -> Iterator[Features]:
    """What each of some evenly spread functions needs. Even a stripped file lists their starts."""
    table = elf.segment(EH_FRAME)
    if table is None or elf.at(table.address, 4) != _USUAL_TABLE or table.size < 12:
        return
    count = min(elf.data.unpack("<I", table.offset + 8)[0], (table.size - 12) // 8)
    variants = [
        range(s.address, s.address + s.size) for s in elf.sections if s.name == VARIANT_CODE
    ]
    for index in range(0, count - 1, max(1, count // _SAMPLE)):
        start, end = struct.unpack("<i4xi", elf.data.read(table.offset + 12 + 8 * index, 12))
        if any(table.address + start in addresses for addresses in variants):
            continue
        size = min(max(end - start, 0), _LONGEST_FUNCTION)
        yield frozenset().union(*map(needs, decode(elf, table.address + start, size)))
