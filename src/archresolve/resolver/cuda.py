"""The CUDA half of the resolver: from a survey to the decision."""

from ..base.notes import Note, ResolveError, note, some
from ..cuda import decide as cuda_decide
from ..cuda.host import Host, choose_host
from ..cuda.model import Driver, Gpus, target_gpus
from ..cuda.plan import CudaPlan
from ..cuda.select import no_toolkit
from ..machines.model import Fleet
from .survey import Survey


def first_host(survey: Survey) -> Host:
    first = survey.toolkits.first
    return choose_host(first, survey.build, survey.system) if first else Host()


def _named_cards(survey: Survey) -> list[Gpus]:
    """Named cards replace those of the described machines, but not their drivers."""
    drivers = [gpus.driver for gpus in survey.described.gpus] if survey.described else []
    return [Gpus(survey.request.cuda.cards, driver) for driver in drivers or [Driver()]]


def _undescribed(fleet: Fleet) -> list[Note]:
    silent = [machine.name for machine in fleet.machines if machine.gpus is None]
    if not silent:
        return []
    message = f"{some(silent)} does not say whether it has a GPU, so none is built for"
    return [note("machine-without-gpu", message, "if it has one, add its `nvidia-smi -L` output")]


def cuda_plan(survey: Survey, host: Host) -> tuple[CudaPlan | None, list[Note]]:
    request, elsewhere = survey.request.cuda, survey.elsewhere
    machines, notes = (_named_cards(survey), []) if request.cards else survey.gpus
    if elsewhere and not request.cards and request.choice != "native":
        machines, notes = [], []
    seats, unidentified = target_gpus(machines)
    detects = request.choice in ("auto", "native")
    toolkit = survey.toolkits.choose(seats if detects else (), request.limits)
    if survey.build.needs_toolkit and not (toolkit and toolkit.compiler):
        raise ResolveError(no_toolkit())
    if elsewhere and not elsewhere.binding and request.choice == "native":
        elsewhere = None
    on_arm = survey.target_family == "aarch64"
    try:
        plan, decided = cuda_decide.decide(
            request, seats, toolkit, elsewhere, jetson=on_arm, described=bool(survey.described)
        )
    except ResolveError as failure:
        explained = [survey.toolkits.with_local_fix(n, seats, request) for n in failure.notes]
        if not (survey.build.needs_toolkit or request.implies_cuda):
            otherwise = "; for a build without CUDA, pass --cuda off"
            explained = [n._replace(fix=n.fix + otherwise) for n in explained]
        raise ResolveError(*explained) from None
    if survey.described and seats and detects and not request.cards:
        notes = [*notes, *_undescribed(survey.described)]
    first = survey.toolkits.first
    if toolkit and first and toolkit.compiler != first.compiler:
        host = choose_host(toolkit, survey.build, survey.system)
    if plan and host.switched:
        plan = plan._replace(host_compiler=host.compiler)
    return plan, [*notes, *unidentified, *survey.toolkits.notes, *decided, *host.notes]
