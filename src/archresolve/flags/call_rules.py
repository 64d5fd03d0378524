"""What becomes of one compiler call under `run`.

A call shows nothing of the rest of its project, and may be a probe, so less is done to it than to
a CMake target.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..base.notes import Note
from ..cuda import messages
from ..cuda.targets import CudaTarget, CudaTargets, Suffix
from ..cuda.toolkit import Toolkit
from ..hip.plan import HipPlan
from . import cpu_rules, gpu_options, gpu_rules, hip_options, hip_rules
from .call import Call, Option
from .goal import CpuGoal, GpuChoice, GpuGoal
from .gpu_options import GpuOptions, Output
from .hip_options import HipOptions
from .hip_rules import HipGoal

ORIGIN = "the build's nvcc line"

# What a project's own detection leaves when it has found no GPU.
_UNDETECTED = re.compile(r"\b(?:compute|sm)_(?:native\b|(?!\w))")


class Edited(NamedTuple):
    call: Call
    change: str = ""  # in a few words; empty if there is none
    notes: Sequence[Note] = ()
    uses_ours: bool = False  # the plan's notes on its own list hold of this call
    rejection: Note | None = None  # why nvcc is going to refuse the call


def has_cpu_work(goal: CpuGoal) -> bool:
    return goal.is_chosen or not goal.is_native


def for_cpu(call: Call, goal: CpuGoal, defaults: Sequence[str] = ()) -> Edited:
    """``defaults`` are flags that a tool exported, such as conda's. They go the way of `native`."""
    before = call.cpu
    if not has_cpu_work(goal) or not before.is_for(goal.family):
        return Edited(call)
    is_default = goal.is_chosen and before.march in defaults and not before.is_native
    project = cpu_rules.ProjectCpu(has_own_flags=True, march=before.march if is_default else "")
    dropped = set(defaults) - {before.march, *goal.flags} if is_default else set()
    options = (option for option in call.options if str(option) not in dropped)
    new = call.with_options(each for old in options for each in _swapped(old, goal, project))

    is_32_bit = {"-m32", "-m16"}.intersection(before.switches)
    if call.sources and not is_32_bit:
        added = cpu_rules.additions(before, new.cpu, goal, project)
        if call.is_nvcc:
            added = [flag for flag in added if flag not in goal.compiler_specific]
            added = [f"-Xcompiler={','.join(added)}"] if added else []
        new = new.with_first(added)
    if new == call:
        return Edited(call)
    if goal.keeps_baseline:
        return Edited(new, "took out -march=native", uses_ours=True)
    if before.march == new.cpu.march:
        return Edited(new, f"completed the flags for {goal}", uses_ours=True)
    if before.march:
        return Edited(new, f"replaced {before.march} with {goal}", uses_ours=True)
    return Edited(new, f"added the flags for {goal}", uses_ours=True)


def _swapped(option: Option, goal: CpuGoal, project: cpu_rules.ProjectCpu) -> Iterator[Option]:
    if not option.names_cpu:
        yield option
        return
    *first, last = option.words
    old = last if option.host_flags is None else option.host_flags
    new = cpu_rules.swap(old, goal, project)
    if new == old:
        yield option
    elif new := re.sub(r"(?<![^,\"']),|,(?![^,\"'])", "", new).strip():  # a flag may have gone
        yield Option((*first, last.removesuffix(old) + new))


def for_gpu(call: Call, goal: GpuGoal, toolkit: Toolkit) -> Edited:
    named = [option for option in call.options if option.names_targets]
    languages = {source.language for source in call.sources}
    if not named and languages and "CUDA" not in languages and "-c" in call.words:
        return Edited(call)  # nvcc only passes it to the host compiler
    undetected = [option for option in named if _UNDETECTED.search(str(option))]
    known = call.with_options(option for option in call.options if option not in undetected)
    own = known.gpu._replace(keyword="native") if undetected else call.gpu
    if not all(gpu_options.read(str(option)) for option in named if option not in undetected):
        return Edited(call)  # nvcc will name what it does not know
    if own.targets and not own.keyword and not gpu_rules.usable(own.targets, toolkit):
        return Edited(call, rejection=_rejection(own.targets[0], goal, toolkit))
    if gpu_options.is_lto(call.gpu_flags):
        return _for_lto(call, own, goal)

    output = gpu_options.output_of(call.gpu_flags)
    if output is not Output.OBJECT and _is_named_for(call, map(str, own.targets.sms)):
        return Edited(call)  # one file for each chip, which is going to be looked for by its name
    place = gpu_rules.Place(ORIGIN, _is_project_wide(own, goal), output, may_be_derived=False)
    result = gpu_rules.rewrite(own, goal, toolkit, place)
    virtual = _virtual_targets(named)
    listed = gpu_rules.spelled_out(own, goal, toolkit)
    # PTX that machine code is made from costs nothing more, so it is no reason for a change.
    spare = {t for t in listed if not t.machine_code and f"compute_{t.name}" in virtual.values()}
    is_same = set(result.targets) - spare == set(listed) - spare and not result.from_ptx
    if output is not Output.OBJECT:
        is_same = result.targets.names == listed.names
    if is_same and own.keyword != "native" and result.targets:
        return Edited(call, notes=result.notes, uses_ours=result.is_ours)
    flags = [*result.targets.gencode_flags, *map(str, result.from_ptx)]
    if output is Output.PTX:
        flags = [f"-arch=compute_{result.targets[0].name}"]
    elif output is Output.CUBIN:
        flags = [f"-arch=sm_{result.targets[0].name}"]
    new = with_targets(call, [_made_as_before(flag, virtual) for flag in flags])
    return Edited(new, _gpu_change(own, new.gpu.targets), result.notes, result.is_ours)


def _rejection(target: CudaTarget, goal: GpuGoal, toolkit: Toolkit) -> Note:
    numbers = " and ".join(ours.name for ours in goal.targets)
    if not goal.wanted:
        numbers = "your card's number, which `archresolve gpu NAME` prints,"
    return messages.rejected(target, ORIGIN, toolkit, f"write {numbers} for {target.name}")


def _is_named_for(call: Call, chips: Iterable[str]) -> bool:
    """As k_80.cubin and sm_80/k.cubin are. A number elsewhere in the path is chance."""
    *folders, name = re.split(r"[/\\]", call.output)
    return any(
        re.search(rf"(?<![0-9]){chip}(?![0-9])", name)
        or any(re.fullmatch(rf"(sm|compute|cc|arch)?[_-]?{chip}[af]?", each) for each in folders)
        for chip in chips
    )


def with_targets(call: Call, flags: Sequence[str]) -> Call:
    """``flags`` in the place of the options that name targets."""
    first = next((n for n, option in enumerate(call.options) if option.names_targets), 0)
    rest = [option for option in call.options[first:] if not option.names_targets]
    return call.with_options([*call.options[:first], *Call.of(flags, is_nvcc=True).options, *rest])


def _is_project_wide(own: GpuOptions, goal: GpuGoal) -> bool:
    """Only under an explicit list, and even then a kernel for other chips keeps its targets."""
    is_general = bool(own.keyword) or any(t.suffix is Suffix.PLAIN for t in own.targets)
    ours = {target.real_and_virtual for target in goal.targets}
    chips = {target.capability for target in goal.targets}
    is_overridden = any(
        t.capability in chips and t.real_and_virtual not in ours for t in own.targets
    )
    return goal.choice is GpuChoice.LIST and (is_general or is_overridden)


def _for_lto(call: Call, own: GpuOptions, goal: GpuGoal) -> Edited:
    """-dlto turns -arch=sm_N into what each step needs, but it takes no list."""
    if own.targets or own.keyword not in ("", "native") or len(goal.targets) > 1:
        return Edited(call)
    new = with_targets(call, [f"-arch=sm_{goal.targets[0].name}"])
    return Edited(new, _gpu_change(own, new.gpu.targets), uses_ours=True)


def _virtual_targets(options: Sequence[Option]) -> dict[str, str]:
    """What each machine code is made from, where the options say: {"sm_90": "compute_80"}."""
    text = " ".join(map(str, options))
    pairs = re.findall(r"arch=(compute_\w+),code=(\S+)", text)
    arch = re.findall(r"(?:-arch|--gpu-architecture)[= ](compute_\w+)(?![\w,])", text)
    codes = re.findall(r"(?<!\S)(?:-code|--gpu-code)[= ](\S+)", text)
    if arch and codes:
        pairs.append((arch[-1], ",".join(codes)))
    return {real: virtual for virtual, each in pairs for real in re.findall(r"sm_\w+", each)}


def _made_as_before(flag: str, virtual: Mapping[str, str]) -> str:
    """The project may have chosen macros for an older virtual architecture than the chip's."""
    real = flag.rpartition("code=")[2]
    return f"-gencode=arch={virtual[real]},code={real}" if real in virtual else flag


def _gpu_change(own: GpuOptions, new: CudaTargets) -> str:
    old = ";".join(filter(None, [own.keyword, str(CudaTargets(sorted(own.targets)))]))
    return f"replaced CUDA {old or 'default'} with {CudaTargets(sorted(new))}"


def for_hip(call: Call, goal: HipGoal, plan: HipPlan) -> Edited:
    own = hip_options.read(call.hip_flags)
    takes_one = _writes_a_file_for_each_target(call) and len(own.targets) < 2
    if own.unknown or (takes_one and _is_named_for(call, (t.processor for t in own.targets))):
        return Edited(call)  # a file that is named for its chip is going to be looked for
    is_list = goal.choice is GpuChoice.LIST
    new = hip_rules.rewrite(own, goal, plan.compiler, "the build's line", is_project_wide=is_list)
    if takes_one:
        kept = [target for target in own.targets if target in new.targets] or new.targets[:1]
        new = new._replace(targets=new.targets.of(kept))
    flags = plan._replace(targets=new.targets).flags
    if own == HipOptions(new.targets) and set(flags[len(new.targets) :]) <= set(call.words):
        return Edited(call, notes=new.notes, uses_ours=new.is_ours)
    rest = call.with_options(option for option in call.options if not option.names_gfx)
    change = f"replaced HIP {own} with {new.targets}"
    return Edited(rest.with_first(flags), change, new.notes, new.is_ours)


def _writes_a_file_for_each_target(call: Call) -> bool:
    """Device code alone is bundled only as an object, and -o cannot name several files."""
    words = set(call.words)
    if words.isdisjoint(("--cuda-device-only", "--offload-device-only")):
        return False
    is_unbundled = not words.isdisjoint(("-S", "-E", "-emit-llvm", "--no-gpu-bundle-output"))
    return is_unbundled and "--gpu-bundle-output" not in words
