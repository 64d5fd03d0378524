"""What becomes of one nvcc call's targets."""

import re
from collections.abc import Sequence

from ...base.notes import Note
from ...cuda import messages
from ...cuda.targets import CudaTarget, CudaTargets, Suffix
from ...cuda.toolkit import Toolkit
from .. import gpu
from ..call import Call, Option
from ..gpu import Choice
from ..protocol import EditedCall, Place
from . import options, rules
from .goal import CudaGoal
from .options import CudaOptions, Output
from .rules import Rewritten

_ORIGIN = "the build's nvcc line"
# What a project's own detection leaves when it has found no GPU.
_UNDETECTED = re.compile(r"\b(?:compute|sm)_(?:native\b|(?!\w))")


def device_flags(call: Call) -> str:
    return call.text_of(options.is_about_device_code)


def with_list(call: Call, flags: Sequence[str]) -> Call:
    return gpu.with_list(call, flags, options.names_list)


def rewrite(call: Call, goal: CudaGoal, toolkit: Toolkit) -> EditedCall:
    named = [option for option in call.options if options.names_list(option)]
    if not named and _is_only_for_the_host(call):
        return EditedCall(call)
    own = _own_list(named)
    if own is None:  # nvcc will name what it does not know
        return EditedCall(call)
    if own.targets and not own.keyword and not rules.usable(own.targets, toolkit):
        return EditedCall(call, rejection=_rejection(own.targets[0], goal, toolkit))
    line = device_flags(call)
    if options.is_lto(line):
        return _for_lto(call, own, goal)
    output = options.output_of(line)
    if output is not Output.OBJECT and gpu.is_named_for(call, map(str, own.targets.sms)):
        return EditedCall(call)

    place = Place(_ORIGIN, line, _is_project_wide(own, goal), may_be_derived=False)
    result = rules.rewrite(own, goal, toolkit, place)
    made_from = _virtual_targets(named)
    listed = rules.spelled_out(own, goal, toolkit)
    if not own.is_native and _is_same(result, listed, output, made_from):
        return EditedCall(call, notes=result.notes, uses_ours=result.is_ours)
    new = with_list(call, _as_flags(result, output, made_from))
    return EditedCall(new, _change(own, new), result.notes, result.is_ours)


def _is_only_for_the_host(call: Call) -> bool:
    languages = {source.language for source in call.sources}
    return "-c" in call.words and bool(languages) and "CUDA" not in languages


def _own_list(named: Sequence[Option]) -> CudaOptions | None:
    """None if an option has a value that is not known. A failed detection counts as `native`."""
    known = [str(option) for option in named if not _UNDETECTED.search(str(option))]
    if not all(map(options.read, known)):
        return None
    own = options.read(" ".join(known))
    if len(known) < len(named):
        return own._replace(keyword="native")
    return own


def _rejection(target: CudaTarget, goal: CudaGoal, toolkit: Toolkit) -> Note:
    numbers = " and ".join(ours.name for ours in goal.targets)
    if not goal.wanted:
        numbers = "your card's number, which `archresolve gpu NAME` prints,"
    edit = f"write {numbers} for {target.name}"
    return messages.rejected(target, _ORIGIN, toolkit, edit).about("cuda")


def _is_project_wide(own: CudaOptions, goal: CudaGoal) -> bool:
    """Only under an explicit list, and even then a kernel for other chips keeps its targets."""
    if goal.choice is not Choice.LIST:
        return False
    if own.keyword:
        return True
    ours = {target.real_and_virtual for target in goal.targets}
    for target in own.targets:
        if target.suffix is Suffix.PLAIN:
            return True
        if target.capability.number in goal.targets.sms and target.real_and_virtual not in ours:
            return True
    return False


def _for_lto(call: Call, own: CudaOptions, goal: CudaGoal) -> EditedCall:
    """-dlto turns -arch=sm_N into what each step needs, but it takes no list."""
    if own.targets or own.keyword not in ("", "native") or len(goal.targets) > 1:
        return EditedCall(call)
    new = with_list(call, [f"-arch=sm_{goal.targets[0].name}"])
    return EditedCall(new, _change(own, new), uses_ours=True)


def _virtual_targets(named: Sequence[Option]) -> dict[str, str]:
    """What each machine code is made from, where the options say: {"sm_90": "compute_80"}."""
    text = " ".join(map(str, named))
    pairs = re.findall(r"arch=(compute_\w+),code=(\S+)", text)
    arch = re.findall(r"(?:-arch|--gpu-architecture)[= ](compute_\w+)(?![\w,])", text)
    codes = re.findall(r"(?<!\S)(?:-code|--gpu-code)[= ](\S+)", text)
    if arch and codes:
        pairs.append((arch[-1], ",".join(codes)))
    made_from = {}
    for virtual, listed in pairs:
        for real in re.findall(r"sm_\w+", listed):
            made_from[real] = virtual
    return made_from


def _is_same(
    result: Rewritten, listed: CudaTargets, output: Output, made_from: dict[str, str]
) -> bool:
    if not result.targets:
        return False
    if output is not Output.OBJECT:
        return result.targets.names == listed.names
    # PTX that machine code is made from costs nothing more, so it is no reason for a change.
    spare = set()
    for target in listed:
        if not target.machine_code and f"compute_{target.name}" in made_from.values():
            spare.add(target)
    return not result.from_ptx and set(result.targets) - spare == set(listed) - spare


def _as_flags(result: Rewritten, output: Output, made_from: dict[str, str]) -> list[str]:
    if output is Output.PTX:
        return [f"-arch=compute_{result.targets[0].name}"]
    if output is Output.CUBIN:
        return [f"-arch=sm_{result.targets[0].name}"]
    flags = []
    for flag in [*result.targets.gencode_flags, *map(str, result.from_ptx)]:
        # The project may have chosen macros for an older virtual architecture than the chip's.
        real = flag.rpartition("code=")[2]
        if real in made_from:
            flag = f"-gencode=arch={made_from[real]},code={real}"
        flags.append(flag)
    return flags


def _change(own: CudaOptions, new: Call) -> str:
    return f"replaced CUDA {own} with {options.read(device_flags(new))}"
