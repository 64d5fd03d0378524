"""Choosing the CPU features. Pure: everything it needs is handed in."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..base.notes import Note, note, setting, some, unmet, warning
from ..settings.values import Mode
from .features import Family, Features
from .model import PASS_THROUGH, Cpu
from .request import CpuRequest

_NAME_IT = (
    setting("machine", "FILE")
    + " for the machine that it will run on, or "
    + setting("cpu", "LEVEL")
)


class Wanted(NamedTuple):
    features: Features
    reason: str
    notes: tuple[Note, ...] = ()


def for_machines(cpus: Mapping[Cpu, str], family: Family, request: CpuRequest) -> Wanted:
    """What the CPUs have in common. ``cpus`` gives the name of a machine with each."""
    each = {label: cpu.features for cpu, label in cpus.items()}
    for spec, given in request.minimums:
        for cpu, label in cpus.items():
            if missing := spec.get(family, frozenset()) - cpu.features:
                message = f"{label} lacks {_names(family, missing)}, and the project needs {given}"
                fix = "this project cannot run there; to build for another machine, " + _NAME_IT
                raise unmet(
                    "cpu-below-minimum", message, PASS_THROUGH if cpu.is_generic_model else fix
                )
    common = frozenset.intersection(*each.values())
    reason = f"for {some(each, 1)}" if len(each) == 1 else f"common to {len(each)} kinds of machine"
    notes = _held_down(each, common, family)
    if virtual := [label for cpu, label in cpus.items() if cpu.is_generic_model]:
        message = f"{some(virtual)} shows a generic CPU model, which hides the host's features"
        notes += (note("cpu-generic-model", message, PASS_THROUGH),)
    return within_limits(Wanted(common, reason, notes), family, request)


def _held_down(each: Mapping[str, Features], common: Features, family: Family) -> tuple[Note, ...]:
    lost = frozenset().union(*each.values()) - common
    if not lost:
        return ()
    level = family.level_of(common)
    lowest = [label for label, features in each.items() if family.level_of(features) == level]
    lines = [f"the machines have only {level} in common"]
    if 0 < len(lowest) < len(each):
        lines = [f"{some(lowest)} holds the level down to {level}"]
    lacking = [(label, lost - features) for label, features in each.items() if lost - features]
    lacking.sort(key=lambda entry: -len(entry[1]))
    lines += [f"{label} lacks {_names(family, missing)}" for label, missing in lacking[:3]]
    fix = "to use more, build once for each kind of machine"
    return (note("cpu-held-down", "\n".join(lines), fix),)


def portable(family: Family, request: CpuRequest, because: str = "", level: str = "") -> Wanted:
    """``because`` says why, where `portable` is not what was asked for."""
    minimums = (spec.get(family, frozenset()) for spec, _ in request.minimums)
    wanted = Wanted(family.levels[level or family.portable].union(*minimums), "portable")
    wanted = within_limits(wanted, family, request)
    if not because:
        return wanted
    report = warning if request.mode is Mode.NATIVE else note
    message = f"{because}, so the CPU flags are those of {family.describe(wanted.features)}"
    notes = (report("cpu-portable", message, _NAME_IT),)
    return Wanted(wanted.features, f"portable: {because}", notes)


def within_limits(wanted: Wanted, family: Family, request: CpuRequest) -> Wanted:
    """Without what the project's maximum, or the user's -mno- flags, rule out."""
    features, reason = wanted.features, wanted.reason
    for spec, given in request.maximums:
        if family in spec and not features <= spec[family]:
            features, reason = features & spec[family], f"{reason}, at most {given}"
    features = without_refused(features, family, request)
    check_limits(features, f"{family.describe(features)} ({reason})", family, request)
    return wanted._replace(features=features, reason=reason)


def without_refused(features: Features, family: Family, request: CpuRequest) -> Features:
    """A -march does not undo the user's -mno-avx512f, and a later -mavx512vnni would."""
    switches = _switches(request.machine_flags, family)
    return family.usable(features.difference(name for name, on in switches.items() if not on))


def _switches(flags: Iterable[str], family: Family) -> dict[str, bool]:
    """Whether each feature that the flags name is on. The last flag wins."""
    named = ((family.lookup(re.sub(r"^-m(no-)?", "", f)), not f.startswith("-mno-")) for f in flags)
    return {name: is_on for name, is_on in named if name}


def check_limits(features: Features, what: str, family: Family, request: CpuRequest) -> None:
    for spec, given in request.minimums:
        if missing := spec.get(family, frozenset()) - features:
            message = f"{what} lacks {_names(family, missing)}, and the project needs {given}"
            raise unmet("cpu-breaks-limit", message, setting("cpu", given.text) + ", or more")
    for spec, given in request.maximums:
        if excess := features - spec.get(family, features):
            message = f"{what} has {_names(family, excess)}, and the project allows at most {given}"
            raise unmet("cpu-breaks-limit", message, setting("cpu", given.text) + ", or less")


def coverage(
    features: Features, what: str, family: Family, cpus: Mapping[Cpu, str], *, described: bool
) -> tuple[Note, ...]:
    """Where a chosen level will not run. Building for more than this machine has is ordinary."""
    lacking = {label: features - cpu.features for cpu, label in cpus.items() if cpu.table is family}
    lacking = {label: missing for label, missing in lacking.items() if missing}
    if not lacking:
        return ()
    missing = _names(family, frozenset().union(*lacking.values()))
    message = f'{what} will die of "Illegal instruction" on {some(lacking)}, which lacks {missing}'
    report = warning if described else note
    fix = "if it has to run there, " + setting("cpu", "native")
    if any(cpu.is_generic_model and label in lacking for cpu, label in cpus.items()):
        fix += f", or {PASS_THROUGH}"
    return (report("cpu-not-covered", message, fix).about(what),)


def flags_above_level(
    flags: Iterable[str], origin: str, family: Family, features: Features
) -> list[Note]:
    """A later -march does not undo a flag such as -mavx2."""
    switches = _switches(flags, family)
    beyond = [f"-m{name}" for name, is_on in switches.items() if is_on and name not in features]
    if not beyond:
        return []
    message = f"{origin} turns on {some(beyond, 8)}, beyond {family.describe(features)}"
    fix = f"remove the flag from {origin}"
    return [warning("cpu-flag-beyond-level", message, fix).about(origin)]


def _names(family: Family, features: Features) -> str:
    return some(family.ordered(features), 12)
