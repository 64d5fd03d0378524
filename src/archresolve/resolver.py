"""The one function that joins the parts: look, then decide."""

from collections.abc import Collection

from .build import Build, Elsewhere
from .cpu import decide as cpu_decide
from .cpu.compiler import Compiler, identify
from .cpu.machine import FAMILIES, family_name
from .cpu.plan import CpuPlan
from .cpu.request import OwnFlags
from .cuda import decide as cuda_decide
from .cuda.host import Host, choose_host
from .cuda.machine import Gpus, seats_of
from .cuda.plan import CudaPlan
from .cuda.select import no_toolkit
from .given import Given, Rank, Settings
from .mlu import toolkit as neuware
from .notes import Note, ResolveError, note, some, unmet, warning
from .plan import Plan
from .request import parse_request
from .sources import strangers
from .survey import Survey
from .system import System, Task

EVERYTHING = frozenset({"cuda", "cpu", "requires"})


def resolve(
    settings: Settings, build: Build, system: System, parts: Collection[str] = EVERYTHING
) -> Plan:
    """The plan for those parts. The others are neither looked at nor able to fail."""
    return plan_for(Survey(parse_request(settings, build, system), build, system), parts)


def plan_for(survey: Survey, parts: Collection[str] = EVERYTHING) -> Plan:
    request, system = survey.request, survey.system
    notes = strangers(system.env)
    cuda, cpu = None, CpuPlan("not asked for")
    with system.supervising():
        wants_cuda = "cuda" in parts and request.cuda.choice != "off"
        if wants_cuda and survey.may_look_here and not request.cuda.cards:
            survey.start_on_gpus()
        notes += survey.described.notes if survey.described else ()
        asking = Task(lambda: _first_host(survey) if wants_cuda else Host())
        cpu, cpu_notes = _cpu(survey, Host()) if "cpu" in parts else (cpu, [])
        host = asking.result()
        if host.switched and "cpu" in parts:  # the other compiler has to accept the flags too
            cpu, cpu_notes = _cpu(survey, host)
        notes += cpu_notes
        if wants_cuda:
            cuda, cuda_notes = _cuda(survey, host)
            notes += cuda_notes
        if "requires" in parts and (required := request.settings.every("requires")):
            from .requirements.check import check_all

            notes += check_all(required, survey, cuda.toolkit if cuda else survey.toolkits.first)
        fleet = survey.fleet()
    notes = list(dict.fromkeys(notes))
    if request.strict:
        refuse_warnings(notes)
    trails = {**survey.trails, **({"toolkit": survey.toolkits.trail} if wants_cuda else {})}
    trail = tuple(f"{part:8}{line}" for part in sorted(trails) for line in trails[part])
    return Plan(cuda, cpu, tuple(notes), fleet, neuware.find(system), _durable(survey), trail)


def refuse_warnings(notes: Collection[Note]) -> None:
    if warnings := [n for n in notes if n.severity == "warning"]:
        suffix = "\nThis is an error because `strict` is on."
        raise ResolveError(*(n._replace(message=n.message + suffix) for n in warnings))


def _first_host(survey: Survey) -> Host:
    first = survey.toolkits.first
    return choose_host(first, survey.build, survey.system) if first else Host()


def _cuda(survey: Survey, host: Host) -> tuple[CudaPlan | None, list[Note]]:
    request, elsewhere = survey.request.cuda, survey.elsewhere
    machines, notes = ([Gpus(request.cards)], []) if request.cards else survey.gpus
    if elsewhere and not request.cards and request.choice != "native":
        machines, notes = [], []
    seats, unidentified = seats_of(machines)
    detects = request.choice in ("auto", "native")
    toolkit = survey.toolkits.choose(seats if detects else (), request.limits)
    if survey.build.needs_toolkit and not (toolkit and toolkit.compiler):
        raise ResolveError(no_toolkit())
    if elsewhere and not elsewhere.binding and request.choice == "native":
        elsewhere = None
    on_arm = _family_name(survey) == "aarch64"
    try:
        plan, decided = cuda_decide.decide(
            request, seats, toolkit, elsewhere, jetson=on_arm, described=bool(survey.described)
        )
    except ResolveError as failure:
        explained = [survey.toolkits.with_local_fix(n, seats, request) for n in failure.notes]
        raise ResolveError(*explained) from None
    first = survey.toolkits.first
    if toolkit and first and toolkit.compiler != first.compiler:
        host = choose_host(toolkit, survey.build, survey.system)
    if plan and host.switched:
        plan = plan._replace(host_compiler=host.compiler)
    return plan, [*notes, *unidentified, *survey.toolkits.notes, *decided, *host.notes]


def _cpu(survey: Survey, host: Host) -> tuple[CpuPlan, list[Note]]:
    request, system = survey.request.cpu, survey.system
    if request.choice == "off":
        return CpuPlan(f"off, from {request.chosen_by and request.chosen_by.origin}"), []
    name = _family_name(survey)
    family = FAMILIES.get(name)
    if family is None or survey.build.universal:
        what = "a universal macOS build" if survey.build.universal else name
        message = f"there are no CPU flags for {what}; the compiler's defaults stand"
        return CpuPlan(what), [note("no-cpu-flags", message, "set any that you need in CXXFLAGS")]
    compilers = _compilers(survey, name, host)
    fleet, elsewhere = survey.cpus, _cpu_elsewhere(survey)
    cpus = {} if elsewhere and request.choice != "native" else fleet.cpus
    if isinstance(request.choice, OwnFlags) and compilers:
        plan, notes = cpu_decide.adopt(request.choice, request, family, compilers[0], cpus, system)
    else:
        wanted = cpu_decide.want(request, family, cpus, elsewhere, described=fleet.described)
        tune = bool(cpus) and not fleet.described and request.choice in ("auto", "native")
        plan, notes = cpu_decide.confirm(wanted, request, family, compilers, system, tune=tune)
    silent = [machine.name for machine in fleet.machines if machine.cpu is None]
    if silent and fleet.described and request.choice in ("auto", "native"):
        message = f"{some(silent)} does not describe a CPU, so the flags may not suit that machine"
        notes.append(warning("machine-without-cpu", message, "add its `lscpu` output to the file"))
    return plan, [*fleet.notes, *notes]


def _cpu_elsewhere(survey: Survey) -> Elsewhere | None:
    if survey.described:
        return None if survey.described.cpus else Elsewhere("no CPU is described", binding=True)
    cuda = survey.request.cuda
    uses_cuda = cuda.choice != "off" and (survey.build.uses_cuda or cuda.implies_cuda)
    if survey.elsewhere or not uses_cuda or survey.request.cpu.choice != "auto":
        return survey.elsewhere
    if any(gpus.cards for gpus in survey.gpus[0]):
        return None
    return Elsewhere("the build uses CUDA and this machine has no GPU", binding=False)


def _family_name(survey: Survey) -> str:
    """The described machines', else the compiler's, else that of the level that was named."""
    if survey.described and survey.described.cpus:
        return next(iter(survey.described.cpus)).family
    choice = survey.request.cpu.choice
    named = [family.name for family in choice] if isinstance(choice, dict) else []
    own = survey.compiler_family if _cxx_is_known(survey) else family_name(survey.system.processor)
    return named[0] if named and own not in named and not _cxx_is_known(survey) else own


def _cxx_is_known(survey: Survey) -> bool:
    request = survey.request.cpu
    return bool(survey.build.cxx or request.cxx or "-m32" in request.machine_flags)


def _compilers(survey: Survey, family: str, host: Host) -> list[Compiler]:
    """Every compiler that will get the flags, the C++ one first."""
    cxx, named = survey.compiler, survey.request.cpu.cxx
    if cxx is None:
        return []
    if cxx.family != family:
        if survey.build.cxx or (named and named.rank < Rank.BUILD_VARIABLE):
            message = f"{cxx} builds for {cxx.family}, and the target machine is {family}"
            raise unmet(
                "cpu-family-mismatch", message, "use a toolchain file with a cross compiler"
            )
        return []  # a toolchain file may yet bring the right one
    others = [*survey.build.other_compilers, *([(host.compiler,)] if host.switched else [])]
    found = (identify(command, survey.system) for command in others)
    return [cxx, *(other for other in found if other.family == family)]


def _durable(survey: Survey) -> tuple[Given, ...]:
    """The settings, with piped machines written out: CMake cannot read a pipe a second time."""
    values = survey.request.settings.values
    if survey.described is None:
        return values
    from .machine_files import INLINE, can_be_read_again
    from .snapshot import dumps

    files = survey.request.machines
    if all(map(can_be_read_again, files)):
        return values
    kinds = {machine._replace(name=""): machine for machine in reversed(survey.described.machines)}
    inline = files[0]._replace(text=INLINE + "\n".join(map(dumps, kinds.values())))
    return (*(given for given in values if given not in files), inline)
