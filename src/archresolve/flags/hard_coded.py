"""What an unedited project fixes by itself. It stays, but is held against the plan."""

import re
from collections.abc import Iterable

from ..base.notes import Note, ResolveError, setting, warning
from ..base.system import System
from ..cpu import select as cpu_select
from ..cpu.compiler import features_of
from ..cpu.features import Family
from ..cpu.request import default_flags
from ..cuda import messages
from ..cuda.limits import Limits
from ..cuda.model import target_gpus
from ..cuda.parse import parse_targets, targets_in_flags
from ..cuda.select import coverage
from ..cuda.targets import Targets
from ..resolver.facts import Facts
from ..resolver.plan import Plan
from ..resolver.request import Request

Found = Iterable[tuple[str, str]]  # where it stands, and its text


def refuse_unbuildable(found: Found, plan: Plan) -> None:
    toolkit = plan.cuda.toolkit if plan.cuda else None
    for text, where in _distinct(found):
        for target in _targets(text):
            if toolkit and target.real_and_virtual not in toolkit.targets:
                rejected = messages.rejected(target, where, toolkit)
                fix = setting("cuda", "native") if _is_list(text) else "remove that flag"
                raise ResolveError(rejected._replace(fix=fix + ", or " + rejected.fix))


def check_targets(found: Found, plan: Plan, limits: Limits) -> list[Note]:
    """Each text is all that a target is built for: a CMake list, or nvcc's flags."""
    refuse_unbuildable(found, plan)
    notes, seats = [], target_gpus(plan.fleet.devices("cuda"))[0]
    for text, where in _distinct(found) if plan.cuda else ():
        targets = _targets(text)
        notes += coverage(targets, where, seats) if targets and "native" not in text else []
        for target in targets:
            if objection := limits.objection(target):
                message = f"{target} (from {where}) {objection}"
                notes.append(warning("list-breaks-limit", message, setting("cuda", "native")))
                break
    return notes


def check_cpu_flags(
    found: Found, plan: Plan, request: Request, facts: Facts, system: System, *, overridden: bool
) -> list[Note]:
    """One note is enough: the same flags tend to be on every target."""
    family, exported = plan.cpu.family, system.env.exported("CPU_FLAGS")
    if family is None:
        return []
    for text, where in _distinct(found):
        flags = tuple((text.replace(exported, "") if exported else text).split())
        named = [flag for flag in flags if flag.startswith(("-march=", "-mcpu="))]
        if named and not overridden and not named[-1].startswith(default_flags(flags)):
            notes = _check_march(named[-1], where, family, plan, request, facts, system)
        else:
            notes = cpu_select.flags_above_level(flags, where, family, plan.cpu.feature_set)
        if notes:
            return notes
    return []


def _check_march(
    flag: str,
    where: str,
    family: Family,
    plan: Plan,
    request: Request,
    facts: Facts,
    system: System,
) -> list[Note]:
    if facts.cxx is None:
        return []
    features = features_of(facts.cxx, family, [flag], where, system)
    what = f"{flag} (from {where})"
    try:  # a project may well keep one target below its own minimum
        cpu_select.check_limits(features, what, family, request.cpu._replace(minimums=()))
    except ResolveError as error:
        return [note._replace(severity="warning") for note in error.notes]
    cpus = {} if facts.purpose.is_for_unknown_machines else plan.fleet.cpus
    return list(cpu_select.coverage(features, what, family, cpus, described=True))


def _is_list(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9][\w;-]*", text))


def _targets(text: str) -> Targets:
    return parse_targets(text) if _is_list(text) else targets_in_flags(text)


def _distinct(found: Found) -> Iterable[tuple[str, str]]:
    first: dict[str, str] = {}
    for where, text in found:
        first.setdefault(text, where)
    return first.items()
