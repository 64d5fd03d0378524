"""The one function that joins the parts: look, then decide."""

from collections.abc import Collection

from ..base.build import Build
from ..base.notes import Note, ResolveError
from ..base.system import System, Task
from ..cpu.plan import CpuPlan
from ..mlu import toolkit as neuware
from ..settings.sources import unknown_variables
from ..settings.values import Settings, SettingValue
from .plan import Plan
from .survey import Survey

EVERYTHING = frozenset({"cuda", "cpu", "requires"})


def resolve(
    settings: Settings, build: Build, system: System, parts: Collection[str] = EVERYTHING
) -> Plan:
    """The plan for those parts. The others are neither looked at nor able to fail."""
    return plan_for(Survey(settings, build, system), parts)


def plan_for(survey: Survey, parts: Collection[str] = EVERYTHING) -> Plan:
    request, system = survey.request, survey.system
    notes = unknown_variables(system.env)
    cuda, cpu = None, CpuPlan("not asked for")
    with system.supervising():
        wants_cuda = "cuda" in parts and request.cuda.choice != "off"
        if wants_cuda and survey.may_look_here and not request.cuda.cards:
            survey.start_on_gpus()
        # These load while the driver is answering, which takes longer than all the rest.
        from ..cuda.host import Host
        from .cpu import cpu_plan
        from .cuda import cuda_plan, first_host

        notes += survey.described.notes if survey.described else ()
        asking = Task(lambda: first_host(survey) if wants_cuda else Host())
        cpu, cpu_notes = cpu_plan(survey, Host()) if "cpu" in parts else (cpu, [])
        host = asking.result()
        if host.switched and "cpu" in parts:  # the other compiler has to accept the flags too
            cpu, cpu_notes = cpu_plan(survey, host)
        notes += cpu_notes
        if wants_cuda:
            cuda, cuda_notes = cuda_plan(survey, host)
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


def _durable(survey: Survey) -> tuple[SettingValue, ...]:
    """The settings, with piped machines written out: CMake cannot read a pipe a second time."""
    values = survey.request.settings.values
    if survey.described is None:
        return values
    from ..machines.files import INLINE, can_be_read_again
    from ..machines.snapshot import dumps

    files = survey.request.machines
    if all(map(can_be_read_again, files)):
        return values
    kinds = {machine._replace(name=""): machine for machine in reversed(survey.described.machines)}
    inline = files[0]._replace(text=INLINE + "\n".join(map(dumps, kinds.values())))
    return (*(given for given in values if given not in files), inline)
