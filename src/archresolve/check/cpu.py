"""Judging a file's host code: by what it states, what loading it runs, and how it was built."""

import importlib.util
import platform
import re

from ..base.notes import some
from ..cpu.features import Family, Features
from ..cpu.model import family_name
from ..cpu.x86 import X86_64
from . import elf as elf_format
from .elf import Elf
from .verdict import NO_DECODER, Finding, Grade, Processor

# NT_GNU_PROPERTY's "x86 ISA needed", with one bit for each level.
_ISA_NEEDED = re.compile(rb"\x02\x80\x00\xc0\x04\0\0\0(.)\0\0\0", re.S)
_GUARD = re.compile(rb"archresolve-guard:1:[\w-]+:([\w. -]*)")


def judge(elf: Elf, processor: Processor) -> Finding:
    family, features = processor.family, processor.features
    if family is None or elf.family != family.name:
        return processor.not_judged(f"it is built for {elf.family}, which the target is not")
    if elf.kind == elf_format.OBJECT:
        return processor.not_judged("it is not linked yet")

    def failure(grade: Grade, evidence: str, missing: Features, how: str) -> Finding:
        names = family.ordered(missing) + sorted(missing.difference(family.features))
        fix = f"rebuild with ARCHRESOLVE_CPU={family.level_of(features)}"
        message = f"needs {some(names, 8)}: {how}"
        return Finding("cpu", processor.label, grade, evidence, message, fix, tuple(names))

    # A guard knows only its target's own flags, so its approval is not the last word.
    stated = _guarded_features(elf)
    if stated and (missing := stated - features):
        return failure(Grade.FAILS, "guard", missing, "its guard will refuse to load it")
    accepted = Finding(
        "cpu", processor.label, Grade.NOTHING_FOUND, "guard", "its guard accepts this CPU"
    )
    if family is not X86_64:
        why = f"{family.name} code is judged only where it has the guard"
        return accepted if stated else processor.not_judged(why)
    if missing := _noted_features(elf, family) - features:
        return failure(Grade.FAILS, "isa-note", missing, "the loader will refuse it")
    if not importlib.util.find_spec("iced_x86"):
        if stated:
            return accepted
        has_a_build = family_name(platform.machine()) == X86_64.name
        return processor.not_judged(
            "iced-x86 is not installed", NO_DECODER if has_a_build else "none"
        )
    from .density import probable_lack
    from .load_path import first_fault

    if fault := first_fault(elf, features):
        how = f"loading it runs `{fault.instruction}` at {fault.address:#x}"
        found = failure(Grade.FAILS, "load-path", fault.missing, how)
        return found._replace(address=fault.address, instruction=fault.instruction)
    if dense := probable_lack(elf, features):
        how = f"{dense.share:.0%} of {dense.functions} sampled functions with SIMD code use that"
        return failure(Grade.PROBABLY_FAILS, "density", dense.missing, how)
    return accepted if stated else accepted._replace(evidence="none", message="nothing found")


def _guarded_features(elf: Elf) -> Features | None:
    records = [r for data in elf.contents(".archresolve") for r in _GUARD.findall(data.head(8192))]
    return frozenset(b" ".join(records).decode().split()) if records else None


def _noted_features(elf: Elf, family: Family) -> Features:
    segment = elf.segment(elf_format.PROPERTIES)
    found = segment and _ISA_NEEDED.search(elf.at(segment.address, min(segment.size, 256)))
    if not found:
        return frozenset()
    levels = list(family.levels.values())
    return levels[min(max(found[1][0].bit_length(), 1), len(levels)) - 1]
