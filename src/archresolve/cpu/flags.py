"""Spelling a set of features as flags."""

from collections.abc import Callable
from typing import NamedTuple

from .features import Family, Features, Spelling
from .x86 import X86_64

_V2, _V3, _V4 = (X86_64.levels[f"x86-64-v{n}"] for n in (2, 3, 4))


class Step(NamedTuple):
    features: Features  # the compiler may use them all
    first_msvc: int = 0  # as in _MSC_VER


# MSVC has only these steps, highest first.
MSVC_STEPS = {
    "/arch:AVX10.2": Step(X86_64.with_needs(_V4 | {"avx10.2"}), 1950),
    "/arch:AVX10.1": Step(X86_64.with_needs(_V4 | {"avx10.1"}), 1943),
    "/arch:AVX512": Step(_V4),
    "/arch:AVX2": Step(_V3),
    "/arch:AVX": Step(X86_64.with_needs(_V2 | {"avx"})),
    "/arch:SSE4.2": Step(_V2, 1940),
}


class Flags(NamedTuple):
    level: str
    features: Features  # what they turn on
    options: tuple[str, ...]


def spell(family: Family, level: str, features: Features, spelling: Spelling) -> Flags:
    """The level, plus one flag or suffix for each extra."""
    base = level
    if spelling is Spelling.SWITCHES_FROM_BASELINE:
        base = family.baseline
    extras = family.extras(base, features)
    if spelling is Spelling.SUFFIXES_WITH_FP16FML and "fp16fml" in family.levels[level]:
        extras.insert(0, "fp16fml")
    turned_on = family.levels[base].union(extras)
    match spelling:
        case Spelling.SUFFIXES | Spelling.SUFFIXES_WITH_FP16FML:
            return Flags(level, turned_on, ("-march=" + "+".join([base, *extras]),))
        case Spelling.SWITCHES | Spelling.SWITCHES_FROM_BASELINE:
            return Flags(level, turned_on, (f"-march={base}", *(f"-m{name}" for name in extras)))


def spell_for_msvc(family: Family, features: Features, has_step: Callable[[str], bool]) -> Flags:
    for option, step in MSVC_STEPS.items():
        if family is X86_64 and step.features <= features and has_step(option):
            return Flags(family.level_of(step.features), step.features, (option,))
    return Flags(family.baseline, family.levels[family.baseline], ())


def features_of_step(option: str) -> Features | None:
    """What /arch:AVX2 or -arch:AVX2 turns on."""
    step = MSVC_STEPS.get("/" + option[1:])
    return step.features if step else None
