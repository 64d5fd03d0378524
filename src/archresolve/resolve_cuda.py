"""The CUDA half of the resolver: from a survey to the decision."""

from .cuda import decide as cuda_decide
from .cuda.host import Host, choose_host
from .cuda.machine import Gpus, seats_of
from .cuda.plan import CudaPlan
from .cuda.select import no_toolkit
from .notes import Note, ResolveError
from .survey import Survey


def first_host(survey: Survey) -> Host:
    first = survey.toolkits.first
    return choose_host(first, survey.build, survey.system) if first else Host()


def cuda_plan(survey: Survey, host: Host) -> tuple[CudaPlan | None, list[Note]]:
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
    on_arm = survey.target_family == "aarch64"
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
