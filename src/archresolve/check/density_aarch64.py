"""Whether a whole aarch64 file was compiled for more than a CPU has, from a sample of it."""

from typing import NamedTuple

from ..binaries.aarch64 import decode, needs
from ..binaries.elf import Elf
from ..cpu.features import Features
from .functions import Dense, FunctionTable, leaves_choice_to_others

# What a compiler writes in place of each feature where it may not use it. A helper for outline
# atomics has both forms, and so counts for neither.
_OLDER_FORMS = {"lse": ("ldxr", "ldaxr"), "rcpc": ("ldar",)}
_FEWEST_USERS, _BAR = 3, 0.9
_FEATURE_NAMES = r"sve|dotprod|i8mm|bf16|fp16|crc32|aes|sha[123]"


class _Function(NamedTuple):
    needs: Features
    names: frozenset[str]  # of its instructions


def probable_lack(elf: Elf, features: Features) -> Dense | None:
    """What the CPU lacks of the features that the whole file seems to be compiled for."""
    sample = []
    for start, size in FunctionTable(elf).sample():
        code = list(decode(elf, start, size))
        needed = frozenset().union(*map(needs, code))
        sample.append(_Function(needed, frozenset(each.name for each in code)))
    for feature, older in _OLDER_FORMS.items():
        forms = [
            (feature in f.needs, any(name.startswith(older) for name in f.names)) for f in sample
        ]
        new, old = forms.count((True, False)), forms.count((False, True))
        if feature not in features and new >= max(_FEWEST_USERS, _BAR * (new + old)):
            how = f"{new} of {new + old} sampled functions with such atomics have no other way"
            return Dense(frozenset({feature}), "density", how)
    missing = frozenset().union(*(each.needs for each in sample)) - features - set(_OLDER_FORMS)
    if missing and not leaves_choice_to_others(elf, _FEATURE_NAMES):
        return Dense(missing, "stray", "it uses that, and has no code that asks the CPU first")
    return None
