"""Whether a whole file was compiled for AVX or more, judged from a sample of its functions.

A library that dispatches at run time keeps plain SSE in most of its code. One that was built with
a global flag has almost none.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from ..cpu.features import Features
from ..cpu.x86 import X86_64
from .elf import EH_FRAME, Elf
from .instructions import decode, needs

_SAMPLE, _SMALLEST_SAMPLE = 1500, 16
_LONGEST_FUNCTION = 2048
_USUAL_TABLE = b"\x01\x1b\x03\x3b"  # the version, and the encodings that every linker writes

_AVX = frozenset(name for name in X86_64.features if "avx" in X86_64.with_needs([name]))
_SIMD = frozenset(name for name in X86_64.features if "sse2" in X86_64.with_needs([name]))
# The share of SIMD-using functions from which a group counts as needed. The later groups are asked
# about only once AVX is global, and have lower bars because most code has no use for them.
_GROUPS = (
    (_AVX, 0.9),
    (frozenset({"avx2", "fma", "bmi", "bmi2"}), 0.1),
    (frozenset(name for name in _AVX if name.startswith("avx512")), 0.4),
)


class Dense(NamedTuple):
    missing: Features
    share: float
    functions: int


def probable_lack(elf: Elf, features: Features) -> Dense | None:
    used = [names for names in _sample(elf) if names & _SIMD]
    if len(used) < _SMALLEST_SAMPLE:
        return None
    for group, bar in _GROUPS:
        lacking = group - features if group is not _AVX or "avx" not in features else frozenset()
        users = [names & lacking for names in used if names & lacking]
        if len(users) >= bar * len(used):
            return Dense(frozenset().union(*users), len(users) / len(used), len(used))
        if group is _AVX and sum(bool(names & _AVX) for names in used) < bar * len(used):
            return None
    return None


def _sample(elf: Elf) -> Iterator[Features]:
    """What each of some evenly spread functions needs. Even a stripped file lists their starts."""
    table = elf.segment(EH_FRAME)
    if table is None or elf.at(table.address, 4) != _USUAL_TABLE or table.size < 12:
        return
    count = min(elf.data.unpack("<I", table.offset + 8)[0], (table.size - 12) // 8)
    for index in range(0, count - 1, max(1, count // _SAMPLE)):
        start, end = struct.unpack("<i4xi", elf.data.read(table.offset + 12 + 8 * index, 12))
        size = min(max(end - start, 0), _LONGEST_FUNCTION)
        yield frozenset().union(*map(needs, decode(elf, table.address + start, size)))
