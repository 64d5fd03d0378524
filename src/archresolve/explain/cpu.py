"""Errors about CPU features."""

import re
from collections.abc import Iterator, Sequence

from ..base.notes import some
from ..cpu.arm import AARCH64
from ..cpu.features import Family, Features
from ..cpu.model import PASS_THROUGH
from ..cpu.x86 import X86_64
from .case import Advice, Case
from .log import Hit

# gcc names no feature, but its x86 headers are named for theirs. These few are not.
_OLD_HEADERS = {"pmm": "sse3", "tmm": "ssse3", "smm": "sse4.2", "wmm": "aes pclmul"}
_ARM_INTRINSICS = {
    r"vdot": "dotprod",
    r"v(?:us)?mmla|v(?:us|su)dot": "i8mm",
    r"vbf|\w+_bf16": "bf16",
    r"vfml[as]l": "fp16fml",
    r"v\w+_f16": "fp16",
    r"vaes|vmull(?:_high)?_p64": "aes",
    r"vsha(?:1|256)": "sha2",
    r"__crc32": "crc",
}
_OPTION = "turn that code off with the project's own option"


def illegal_instruction(hits: Sequence[Hit], case: Case) -> Advice:
    cause = "the program, or a library that it loads, was built for a newer CPU"
    find = "`archresolve check FILE` tells which, for a file, a wheel or an installed package"
    for cpu, label in case.cpus.items():
        if cpu.level:
            fix = f"{find}; rebuild that under `archresolve run --cpu {cpu.level} --`"
            if cpu.is_generic_model:
                fix = f"{PASS_THROUGH}. Otherwise {fix}"
            return Advice(f"{cause} than that of {label}, which is {cpu.level}", fix)
    return Advice(cause, f"{find}; rebuild that under `archresolve run --machine FILE --`")


def option_mismatch(hits: Sequence[Hit], case: Case) -> Advice:
    is_arm = any("arm_" in hit.line or AARCH64.lookup(hit.match[1] or "") for hit in hits)
    is_x86 = any(re.search(r"intrin\.h|'_mm", hit.line) for hit in hits)
    family = AARCH64 if is_arm and not is_x86 else X86_64
    needed = frozenset(filter(None, (family.lookup(w) for hit in hits for w in _words(hit))))
    cause = "the code uses {}, which its compiler flags do not turn on"
    if not needed:
        fix = f"if this CPU has it, {case.rebuild('--cpu native')}; if not, {_OPTION}"
        return Advice(cause.format("a CPU feature"), fix)
    cause = cause.format(some(family.ordered(needed), 8))
    for cpu, label in case.cpus.items():
        if cpu.table is family and (missing := needed - cpu.features):
            fix = f"{PASS_THROUGH}, or {_OPTION}" if cpu.is_generic_model else _OPTION
            return Advice(f"{cause}\n{label} lacks {some(family.ordered(missing), 8)}.", fix)
    return Advice(cause, case.rebuild(f"--cpu {_level_with(needed, family, case)}"))


def _words(hit: Hit) -> Iterator[str]:
    yield from (hit.match[1] or "").split(",")  # clang names them
    if header := re.search(r"(\w+)intrin\.h", hit.line):
        yield from _OLD_HEADERS.get(header[1], header[1].replace("vl", "")).split()
        if "vl" in header[1]:
            yield "avx512vl"
    elif "arm_" in hit.line:
        found = (
            name
            for start, name in _ARM_INTRINSICS.items()
            if re.search(rf"\b(?:{start})", hit.line)
        )
        yield next(found, "")


def _level_with(needed: Features, family: Family, case: Case) -> str:
    """A compiler stops at the first errors, so all that the machine has is the safest advice."""
    cpus = [cpu.features for cpu in case.cpus if cpu.table is family]
    if cpus:
        floor = family.level_of(frozenset.intersection(*cpus))
    else:
        floor = "armv8.2-a" if family is AARCH64 else family.portable
    return family.describe(family.with_needs(family.levels[floor] | needed))
