"""The CPU half of the resolver: from a survey to the decision."""

from ..base.build import Elsewhere
from ..base.notes import Note, note, some, unmet, warning
from ..cpu import decide as cpu_decide
from ..cpu.compiler import Compiler, identify
from ..cpu.model import FAMILIES
from ..cpu.plan import CpuPlan
from ..cpu.request import OwnFlags
from ..cuda.host import Host
from ..settings.values import Rank
from .survey import Survey


def cpu_plan(survey: Survey, host: Host) -> tuple[CpuPlan, list[Note]]:
    request, system = survey.request.cpu, survey.system
    if request.choice == "off":
        return CpuPlan(f"off, from {request.chosen_by and request.chosen_by.origin}"), []
    name = survey.target_family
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
