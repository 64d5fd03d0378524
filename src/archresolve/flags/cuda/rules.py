"""What becomes of a project's list of CUDA targets."""

from collections.abc import Iterable
from typing import NamedTuple

from ...base.notes import Note, ResolveError, note, setting, some, warning
from ...cuda import messages, select
from ...cuda.limits import Limits, best_for
from ...cuda.model import TargetGpu
from ...cuda.targets import CudaTarget, CudaTargets, Suffix
from ...cuda.toolkit import Toolkit
from ...settings.values import Mode
from ..gpu import Choice
from ..protocol import Place
from .goal import CudaGoal
from .options import CudaOptions, Output, output_of


class MachineCodeFromPtx(NamedTuple):
    """Machine code for a chip, from the source as it is compiled for an older one."""

    virtual: CudaTarget
    real: CudaTarget

    def __str__(self) -> str:
        return f"-gencode=arch=compute_{self.virtual.name},code=sm_{self.real.name}"


class Rewritten(NamedTuple):
    targets: CudaTargets
    from_ptx: tuple[MachineCodeFromPtx, ...] = ()
    notes: tuple[Note, ...] = ()
    is_ours: bool = False  # our list, or one that the project derived from it


def rewrite(own: CudaOptions, goal: CudaGoal, toolkit: Toolkit, place: Place) -> Rewritten:
    """Raises ResolveError if the toolkit rejects a list that has only `a` and `f` targets."""
    result = _rewrite(own, goal, toolkit, place)
    output = output_of(place.line)
    if output is Output.OBJECT:
        return result
    if result.targets == own.targets or not result.targets:
        return result._replace(from_ptx=())
    oldest = min(result.targets)  # the file can hold only one
    if output is Output.CUBIN:
        oldest = oldest._replace(machine_code=True, ptx=False)
    return result._replace(targets=CudaTargets([oldest]), from_ptx=())


def _rewrite(own: CudaOptions, goal: CudaGoal, toolkit: Toolkit, place: Place) -> Rewritten:
    if not own or (own.is_native and not own.targets):
        return _with_hidden_suffixes(goal.targets, goal)
    listed = spelled_out(own, goal, toolkit)
    if _is_derived(listed, goal, place):
        return _with_hidden_suffixes(with_suffixes_of(listed, goal), goal)
    if place.is_project_wide and goal.choice is Choice.LIST:
        notes = _lost_suffixes(listed, goal, f"{listed} (from {place.name})")
        return Rewritten(goal.targets, notes=notes, is_ours=True)
    if place.is_project_wide and goal.choice is Choice.KEYWORD:
        if place.is_from_our_option:
            taken = [each for each in goal.targets if each.capability.number in listed.sms]
            goal = goal._replace(targets=CudaTargets(taken) or goal.targets)
        return Rewritten(with_suffixes_of(listed, goal), is_ours=True)
    # A project may split the list that it was shown among its libraries.
    if goal.choice is not Choice.LIST and set(listed.sms) <= set(goal.targets.sms):
        listed = _with_hidden_suffixes(listed, goal).targets
    if _is_ptx_on_purpose(listed, place):
        result = Rewritten(listed)
    elif goal.choice in (Choice.CARDS, Choice.LIST):
        result = _narrowed(listed, goal, toolkit, place)
    else:
        result = Rewritten(_widened(listed, goal, toolkit))
    return _without_rejected(result, goal, toolkit, place)


def _is_ptx_on_purpose(listed: CudaTargets, place: Place) -> bool:
    """As for one library that a newer compiler gets wrong, and that the driver is to compile."""
    return place.is_beside_others and not any(target.machine_code for target in listed)


def _with_hidden_suffixes(ours: CudaTargets, goal: CudaGoal) -> Rewritten:
    """Our list, with the form of each chip that the project's own default may have had."""
    if not goal.hidden:
        return Rewritten(ours, is_ours=True)
    if goal.choice is Choice.LIST:  # which is never changed
        plain = CudaTargets(each for each in goal.hidden if not _has_suffix_for(each, ours))
        return Rewritten(ours, notes=_lost_suffixes(plain, goal, "a default"), is_ours=True)
    targets = []
    for target in ours:
        forms = [each for each in goal.hidden if each.machine_code_runs_on(target.capability)]
        if forms and target.machine_code and not target.suffix:
            best = max(forms, key=lambda each: (each.capability, each.suffix))
            target = best._replace(ptx=target.ptx)
        targets.append(target)
    if targets == list(ours):
        return Rewritten(ours, is_ours=True)
    return Rewritten(_with_plain_ptx(targets, goal), is_ours=True)


def _has_suffix_for(target: CudaTarget, listed: CudaTargets) -> bool:
    return any(each.suffix and each.capability == target.capability for each in listed)


def spelled_out(own: CudaOptions, goal: CudaGoal, toolkit: Toolkit) -> CudaTargets:
    """The list, with the targets that its keyword stands for."""
    if own.is_native:  # nvcc builds it as well as the others
        return CudaTargets.merged([*own.targets, *goal.targets])
    if own.keyword:
        every = select.broad(Mode(own.keyword), toolkit, Limits(), jetson=True)
        return CudaTargets.merged([*own.targets, *every])
    return own.targets


def _is_derived(listed: CudaTargets, goal: CudaGoal, place: Place) -> bool:
    """Whether it is the list that the project was shown, perhaps with suffixes added."""
    if listed.sms != goal.targets.sms:
        return False
    names = {target.name for target in goal.targets}
    if goal.is_chosen and any(t.suffix for t in goal.targets):
        return {target.name for target in listed} == names
    has_new_suffix = any(target.suffix for target in listed if target.name not in names)
    is_as_shown = all(target == target.real_and_virtual for target in listed)
    if has_new_suffix:
        return place.may_be_derived
    return is_as_shown


def with_suffixes_of(listed: CudaTargets, goal: CudaGoal) -> CudaTargets:
    """Our list, but with the project's own targets for each chip that it gave a suffix."""
    result: list[CudaTarget] = []
    for ours in goal.targets:
        theirs = [target for target in listed if target.capability == ours.capability]
        if any(target.suffix > ours.suffix for target in theirs):
            result += theirs
        else:
            result.append(ours)
    return _with_plain_ptx(result, goal)


def _with_plain_ptx(result: list[CudaTarget], goal: CudaGoal) -> CudaTargets:
    """PTX with a suffix runs on no later card, and a broad list is meant to."""
    is_broad = goal.choice is Choice.KEYWORD or not goal.wanted
    plain = [t for t in result if t.suffix is Suffix.PLAIN and t.capability.is_mainstream]
    if is_broad and plain and not any(target.ptx for target in plain):
        result.append(max(plain).real_and_virtual)
    return CudaTargets.merged(result)


def _lost_suffixes(listed: CudaTargets, goal: CudaGoal, replaced: str) -> tuple[Note, ...]:
    names = {target.name for target in goal.targets}
    lost = []
    for target in listed:
        is_built = target.capability.number in goal.targets.sms
        if is_built and target.suffix and target.name not in names:
            lost.append(target.name)
    if not lost:
        return ()
    message = (
        f"{goal.targets} replaces {replaced}, and so loses {some(lost)}\n"
        "Kernels that need the suffix may not compile, or may do nothing."
    )
    return (warning("suffix-lost", message, f"add {some(lost)} to your list").about("cuda", *lost),)


def _widened(listed: CudaTargets, goal: CudaGoal, toolkit: Toolkit) -> CudaTargets:
    """Nobody chose, so the list stays, and gains only what a card needs to run it at all."""
    accepted = usable(listed, toolkit)
    targets = list(listed)
    for card in goal.cards:
        if not accepted.serve(card.capability) and _has_older_plain(accepted, card):
            targets.append(_ours_for(card, goal))
    return CudaTargets.merged(targets)


def _narrowed(listed: CudaTargets, goal: CudaGoal, toolkit: Toolkit, place: Place) -> Rewritten:
    """What each card needs of the list. If none can use any of it, the list stays."""
    accepted = usable(listed, toolkit)
    has_plain = any(target.suffix is Suffix.PLAIN for target in listed)
    targets: list[CudaTarget] = []
    from_ptx, notes = [], []
    for card in goal.wanted:
        chip, ours = card.capability, _ours_for(card, goal)
        exact = [target for target in accepted if target.capability.is_same_chip(chip)]
        best = best_for(chip, accepted)
        if exact:
            targets += (target._replace(machine_code=True) for target in exact)
        elif best is None and _has_older_plain(listed, card):
            targets.append(ours)
        elif best is None:
            if place.is_project_wide and has_plain:
                targets.append(ours)
                notes.append(_below_the_projects(listed, card, place))
        elif best.machine_code_runs_on(chip) or not ours.machine_code_runs_on(chip):
            targets.append(best)
        elif _takes_any_pair(place, toolkit):
            targets.append(best)
            from_ptx.append(MachineCodeFromPtx(best, CudaTarget(ours.capability, best.suffix)))
        else:
            targets.append(ours)
    narrowed = CudaTargets.merged(targets) or listed
    return Rewritten(narrowed, tuple(dict.fromkeys(from_ptx)), tuple(notes))


def _takes_any_pair(place: Place, toolkit: Toolkit) -> bool:
    """Whether the line can have a -gencode that CMake's list cannot spell."""
    output = output_of(place.line)
    if output is not Output.OBJECT:
        return output is Output.PTX
    # A device link gets only CMake's list, and the objects have to match that.
    return not place.is_device_linked and not toolkit.is_clang


def _below_the_projects(listed: CudaTargets, card: TargetGpu, place: Place) -> Note:
    message = (
        f"{card.label} is older than all of {listed} (from {place.name})\n"
        "Kernels that need a newer card will not compile for it."
    )
    fix = "if so, the project cannot run on that card; to keep its list, " + setting("cuda", "off")
    return warning("gpu-older-than-project", message, fix).about("cuda", card.label)


def _without_rejected(
    result: Rewritten, goal: CudaGoal, toolkit: Toolkit, place: Place
) -> Rewritten:
    accepted = usable(result.targets, toolkit)
    rejected = [target for target in result.targets if target not in accepted]
    if not rejected:
        return result
    cause = messages.rejected(rejected[0], place.name, toolkit)
    if not accepted and all(target.suffix for target in rejected):
        raise ResolveError(cause)  # such kernels compile for nothing else
    if not accepted:
        accepted = goal.targets
        result = result._replace(is_ours=True)
    names = some(target.name for target in rejected)
    message = f"{toolkit} cannot build {names} (from {place.name}); building {accepted}"
    dropped = note("target-dropped", message, cause.fix).about("cuda", names)
    return result._replace(targets=accepted, notes=(*result.notes, dropped))


def usable(targets: Iterable[CudaTarget], toolkit: Toolkit) -> CudaTargets:
    return CudaTargets(target for target in targets if target.real_and_virtual in toolkit.targets)


def _ours_for(card: TargetGpu, goal: CudaGoal) -> CudaTarget:
    best = best_for(card.capability, goal.targets) or goal.targets[0]
    return next(target for target in goal.targets if target.name == best.name)


def _has_older_plain(targets: CudaTargets, card: TargetGpu) -> bool:
    return any(t.suffix is Suffix.PLAIN and t.capability < card.capability for t in targets)
