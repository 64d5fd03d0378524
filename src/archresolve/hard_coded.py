"""What an unedited project fixes by itself. It stays, but is held against the plan."""

import re
from collections.abc import Iterable

from .cpu.select import strays
from .cuda import advice
from .cuda.machine import seats_of
from .cuda.select import coverage
from .cuda.spellings import parse_targets, targets_in_flags
from .notes import Note, ResolveError
from .plan import Plan

Found = Iterable[tuple[str, str]]  # where it stands, and its text


def check_targets(found: Found, plan: Plan) -> list[Note]:
    """Each text is a CMake list of architectures, or nvcc's flags."""
    toolkit = plan.cuda.toolkit if plan.cuda else None
    if toolkit is None:
        return []
    notes, seats = [], seats_of(plan.fleet.gpus)[0]
    for text, where in _distinct(found):
        is_list = re.fullmatch(r"[0-9][\w;-]*", text)
        targets = parse_targets(text) if is_list else targets_in_flags(text)
        for target in targets:
            if target.whole not in toolkit.targets:
                rejected = advice.rejected(target, where, toolkit)
                fix = "pass --cuda native" if is_list else "remove that flag"
                raise ResolveError(rejected._replace(fix=f"{fix}, or {rejected.fix}"))
        notes += coverage(targets, where, seats) if is_list else []
    return notes


def check_cpu_flags(found: Found, plan: Plan) -> list[Note]:
    """One note is enough: the same flags tend to be on every target."""
    family, features = plan.cpu.family, plan.cpu.feature_set
    for text, where in _distinct(found):
        if family and (notes := strays(text.split(), where, family, features)):
            return notes
    return []


def _distinct(found: Found) -> Iterable[tuple[str, str]]:
    first: dict[str, str] = {}
    for where, text in found:
        first.setdefault(text, where)
    return first.items()
