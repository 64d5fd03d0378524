"""From a request, the target machines and a toolkit to the CUDA plan. Pure."""

from collections.abc import Sequence

from ..base.build import Elsewhere
from ..base.notes import Note, ResolveError, note, some, unmet, warning
from . import messages, select
from .model import TargetGpu
from .plan import CudaPlan
from .request import CudaRequest
from .targets import Targets
from .toolkit import Toolkit

_NAME_IT = "pass --gpu NAME for the card that it will run on, or pass --cuda portable"


def decide(
    request: CudaRequest,
    seats: Sequence[TargetGpu],
    toolkit: Toolkit | None,
    elsewhere: Elsewhere | None,
    *,
    jetson: bool,
    described: bool,
) -> tuple[CudaPlan | None, list[Note]]:
    """``seats`` is empty where the cards are unknown or are not this machine's to tell."""
    choice, limits = request.choice, request.limits
    origin = request.chosen_by.origin if request.chosen_by else ""
    if toolkit and (beyond := limits.feature_beyond(toolkit)):
        feature, given = beyond
        raise unmet(
            "toolkit-lacks-feature",
            f"{feature.name} (from {given.origin}) needs CUDA {feature.first_release} or newer, "
            f"and the toolkit is {toolkit.release}",
            messages.install(feature.first_release, or_newer=True),
        )
    detects = choice in ("auto", "native")
    if isinstance(choice, Targets):
        select.check_list(choice, origin, toolkit, limits)
        targets, notes, reason = choice, select.coverage(choice, origin, seats), f"from {origin}"
    elif detects and seats:
        targets, notes = select.for_cards(seats, toolkit, limits)
        reason = f"for {some(seat.label for seat in seats)}"
    elif toolkit is None:
        if detects:
            return None, [select.no_toolkit()] if request.implies_cuda else []
        raise ResolveError(select.no_toolkit())
    elif detects:
        targets = select.broad("portable", toolkit, limits, jetson=jetson)
        why = "the machine files name no known GPU" if described else "no GPU was found"
        why = elsewhere.reason if elsewhere else why
        notes, reason = [_instead_of_native(choice, why, elsewhere)], f"portable: {why}"
    else:
        targets = select.broad(choice, toolkit, limits, jetson=jetson)
        notes, reason = select.coverage(targets, origin, seats), f"{choice}, from {origin}"
    notes += messages.against_drivers(targets, toolkit, seats) if toolkit else [select.no_toolkit()]
    return CudaPlan(targets, reason, toolkit), notes


def _instead_of_native(choice: str, why: str, elsewhere: Elsewhere | None) -> Note:
    message = f"{why}; building for every common GPU, which takes several times as long"
    if elsewhere is None:
        return warning("no-gpu", message, _NAME_IT)
    report = warning if choice == "native" else note
    return report("cuda-portable", message, _NAME_IT)
