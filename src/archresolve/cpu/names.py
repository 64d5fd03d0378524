"""What a CPU's name, such as haswell, zen3 or cortex-a72, stands for."""

import contextlib
import re

from ..base.notes import ResolveError
from ..base.system import System
from ..settings.values import SettingValue
from . import compiler
from .arm import AARCH64
from .features import Features
from .model import FAMILIES, family_name
from .request import NamedCpu


def look_up(
    name: str, command: tuple[str, ...], cxx: SettingValue | None, system: System
) -> NamedCpu | None:
    """The build's compiler is asked first. archspec also knows CPUs that are too new for it."""
    if not re.fullmatch(r"[a-z][\w.-]{1,40}", name):
        return None
    found = compiler.find(command, cxx, system)
    if found and not found.is_msvc and (family := FAMILIES.get(found.family)):
        flag = f"{family.cpu_option}={name}"
        with contextlib.suppress(ResolveError):  # it does not know the name
            features = compiler.features_of(found, family, [flag], "the cpu setting", system)
            if family is AARCH64:  # several features of a level have no macro
                said = system.run([*found.command, flag, "-v", "-S", "-o", "-", "-x", "c++", "-"])
                features |= _arm_levels(said.out + said.err)
            return NamedCpu(family, features, (f"-mtune={name}",))
    return _from_archspec(name)


def _from_archspec(name: str) -> NamedCpu | None:
    try:
        from archspec.cpu import TARGETS
    except ImportError:  # a bare checkout
        return None
    known = [each for each in TARGETS.values() if family_name(each.family.name) in FAMILIES]
    by_name = {each.name.replace("_", "-"): each for each in known}
    # A CPU comes after its ancestors, and may borrow a name of theirs where gcc has no other.
    for each in sorted(known, key=lambda each: len(each.ancestors)):
        for entry in each.compilers.get("gcc", ()):
            by_name.setdefault(entry.get("name", "").replace("_", "-"), each)
    target = by_name.get(name.replace("_", "-"))
    if target is None:
        return None
    family = FAMILIES[family_name(target.family.name)]
    lineage = (target, *target.ancestors)
    features = family.recognise(word for each in lineage for word in each.features)
    features |= _arm_levels(" ".join(each.name for each in lineage))
    return NamedCpu(family, family.usable(features))


def _arm_levels(text: str) -> Features:
    """Those in gcc's `.arch armv8.2-a`, clang's `+v8.2a` or archspec's `armv8.2a`."""
    versions = re.findall(r"(?:\barm|\+)v([89](?:\.[1-9])?)(?:\.0)?-?a\b", text)
    return frozenset().union(*(AARCH64.levels.get(f"armv{version}-a", ()) for version in versions))
