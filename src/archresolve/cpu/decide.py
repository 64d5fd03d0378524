"""From a request, the target machines and a trial of the flags to the CPU plan. Pure."""

from collections.abc import Mapping

from ..base.notes import Note, note, setting, unmet, warning
from ..settings.values import Mode
from . import select
from .features import Family, Features
from .flags import Flags, spell
from .model import Compiler, Cpu
from .plan import CpuPlan
from .request import CpuRequest


def want(
    request: CpuRequest,
    family: Family,
    cpus: Mapping[Cpu, str],
    portable_because: str,
    *,
    portable_level: str,
    described: bool,
) -> select.Wanted:
    """The features to build for. ``cpus`` is empty where they are unknown or do not count."""
    if request.mode is Mode.EXPLICIT:
        what = str(request.chosen_by)
        if family not in request.spec:
            message = f"{what} is not for {family.name}, which this build is for"
            raise unmet("cpu-family-mismatch", message, setting("cpu", family.portable))
        features = select.without_refused(request.spec[family], family, request)
        reason = f"from {request.origin}"
        if features != family.usable(request.spec[family]):
            reason += f", less what {request.flags_origin} turns off"
        select.check_limits(features, what, family, request)
        notes = select.coverage(features, what, family, cpus, described=described)
        return select.Wanted(features, reason, notes)
    if request.mode is Mode.PORTABLE:
        wanted = select.portable(family, request)
        notes = select.coverage(wanted.features, "portable", family, cpus, described=described)
        return wanted._replace(reason=f"portable, from {request.origin}", notes=notes)
    if cpus:
        return select.for_machines(cpus, family, request)
    because = portable_because or "this machine's CPU cannot be read"
    return select.portable(family, request, because, portable_level)


def settle(
    wanted: select.Wanted,
    request: CpuRequest,
    family: Family,
    compiler: Compiler | None,
    confirmed: Flags | None,
) -> tuple[CpuPlan, list[Note]]:
    """The plan with the flags that the compilers confirmed. What they refused is in a note."""
    if compiler and confirmed:
        flags = confirmed
        notes = _dropped(wanted.features, flags, request, family, compiler)
    else:
        flags = spell(
            family, family.level_of(wanted.features), wanted.features, family.spellings[0]
        )
        message = f"there is no C++ compiler for {family.name} here to confirm the flags"
        notes = [
            note("cpu-flags-unconfirmed", message, "install one, or " + setting("cxx", "PATH"))
        ]
    replaces = (*request.replaced, "-mtune=native")
    plan = CpuPlan(wanted.reason, family, flags.level, flags.features, flags.options, replaces)
    above = select.flags_above_level(
        request.machine_flags, request.flags_origin, family, flags.features
    )
    return plan, [*wanted.notes, *notes, *above]


def adopt(
    own: Flags, request: CpuRequest, family: Family, cpus: Mapping[Cpu, str]
) -> tuple[CpuPlan, list[Note]]:
    """The user's own -march stands. It is only checked."""
    what = str(request.chosen_by)
    select.check_limits(own.features, what, family, request)
    reason = f"from {request.origin}"
    plan = CpuPlan(
        reason, family, own.level, own.features, own.options, request.replaced, is_users_own=True
    )
    return plan, list(select.coverage(own.features, what, family, cpus, described=False))


def _dropped(
    wanted: Features, flags: Flags, request: CpuRequest, family: Family, compiler: Compiler
) -> list[Note]:
    dropped = family.extras(flags.level, wanted - flags.features)
    if not dropped:
        return []
    cause = f"{compiler} or its assembler cannot use {', '.join(dropped)}"
    fix = "use a newer compiler and binutils: " + setting("cxx", "PATH")
    if compiler.is_msvc:
        message = f"{compiler} has no /arch: for {', '.join(dropped)}"
        no_fix = "none needed: code can use their intrinsics without a flag under MSVC"
        return [note("cpu-features-dropped", message, no_fix).about(compiler)]
    for spec, given in request.minimums:
        if spec.get(family, frozenset()).intersection(dropped):
            raise unmet("compiler-below-minimum", f"{cause}, and the project needs {given}", fix)
    report = warning if request.mode is Mode.EXPLICIT else note
    return [report("cpu-features-dropped", f"{cause}; building without", fix).about(compiler)]
