"""From a request, the target machines and the compilers to the CPU plan."""

from collections.abc import Mapping, Sequence

from ..base.build import Elsewhere
from ..base.notes import Note, note, unmet, warning
from ..base.system import System
from . import select
from .compiler import Compiler, Trial, features_of, native_tuning
from .features import Family, Features
from .flags import Flags, spell, spell_for_msvc
from .model import Cpu
from .plan import CpuPlan
from .request import CpuRequest, OwnFlags


def want(
    request: CpuRequest,
    family: Family,
    cpus: Mapping[Cpu, str],
    elsewhere: Elsewhere | None,
    *,
    described: bool,
) -> select.Wanted:
    """Pure. ``cpus`` is empty where they are unknown or are not this machine's to tell."""
    choice = request.choice
    if isinstance(choice, dict):
        what = str(request.chosen_by)
        if family not in choice:
            message = f"{what} is not for {family.name}, which this build is for"
            raise unmet("cpu-family-mismatch", message, f"pass --cpu {family.portable}")
        select.check_limits(choice[family], what, family, request)
        notes = select.coverage(choice[family], what, family, cpus, described=described)
        return select.Wanted(choice[family], f"from {_origin(request)}", notes)
    if choice == "portable":
        wanted = select.portable(family, request)
        notes = select.coverage(wanted.features, "portable", family, cpus, described=described)
        return wanted._replace(reason=f"portable, from {_origin(request)}", notes=notes)
    if cpus and not (elsewhere and choice == "auto"):
        return select.for_machines(cpus, family, request)
    unread = Elsewhere("this machine's CPU cannot be read", binding=True)
    return select.portable(family, request, elsewhere or unread)


def confirm(
    wanted: select.Wanted,
    request: CpuRequest,
    family: Family,
    compilers: Sequence[Compiler],
    system: System,
    *,
    tune: bool,
) -> tuple[CpuPlan, list[Note]]:
    """The plan that the compilers can honour. What they cannot is dropped, with a note."""
    if not compilers:
        flags = spell(family, family.level_of(wanted.features), wanted.features)
        message = f"there is no C++ compiler for {family.name} here to confirm the flags"
        notes = [note("cpu-flags-unconfirmed", message, "install one, or pass --cxx PATH")]
    else:
        if compilers[0].is_msvc:
            flags = spell_for_msvc(family, wanted.features)
        else:
            tuning = native_tuning(compilers[0], system) if tune else ()
            flags = Trial(compilers, family, system).confirm(wanted.features, tuning)
        notes = _dropped(wanted.features, flags, request, family, compilers[0])
    replaces = (*request.replaced, "-mtune=native")
    plan = CpuPlan(wanted.reason, family, flags.level, flags.features, flags.options, replaces)
    above = select.flags_above_level(request.machine_flags, "CXXFLAGS", family, flags.features)
    return plan, [*wanted.notes, *notes, *above]


def adopt(
    own: OwnFlags,
    request: CpuRequest,
    family: Family,
    compiler: Compiler,
    cpus: Mapping[Cpu, str],
    system: System,
) -> tuple[CpuPlan, list[Note]]:
    """The person's own -march stands. It is only checked."""
    features = features_of(compiler, family, own.flags, _origin(request), system)
    what = str(request.chosen_by)
    select.check_limits(features, what, family, request)
    level, replaces = family.level_of(features), request.replaced
    plan = CpuPlan(f"from {_origin(request)}", family, level, features, own.flags, replaces)
    return plan, list(select.coverage(features, what, family, cpus, described=False))


def _origin(request: CpuRequest) -> str:
    return request.chosen_by.origin if request.chosen_by else ""


def _dropped(
    wanted: Features, flags: Flags, request: CpuRequest, family: Family, compiler: Compiler
) -> list[Note]:
    dropped = family.extras(flags.level, wanted - flags.features)
    if not dropped:
        return []
    cause = f"{compiler} or its assembler cannot use {', '.join(dropped)}"
    fix = "use a newer compiler and binutils: pass --cxx PATH"
    if compiler.is_msvc:
        return [note("cpu-features-dropped", f"MSVC has no /arch: for {', '.join(dropped)}", fix)]
    for spec, given in request.minimums:
        if spec.get(family, frozenset()).intersection(dropped):
            raise unmet("compiler-below-minimum", f"{cause}, and the project needs {given}", fix)
    report = warning if isinstance(request.choice, dict) else note
    return [report("cpu-features-dropped", f"{cause}; building without", fix)]
