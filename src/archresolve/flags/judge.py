"""Judging compile lines: one is wrong if its code cannot run, or it ignores the user's choice."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base.notes import Note, note, setting, some, warning
from ..cpu.features import Features
from ..cpu.x86 import X86_64
from ..cuda import select
from ..cuda.limits import best_for
from ..cuda.model import TargetGpu
from ..cuda.targets import CudaTargets
from . import gpu_options
from .cpu_options import CpuOptions, MarchReader
from .goal import CpuGoal, GpuChoice, GpuGoal
from .line import Line, target_names

_OWN_OPTION = "set it with the project's own option, or remove the flag"
OWN_GPU_OPTION = "set the project's own option for its GPU architectures"


class Problem(NamedTuple):
    note: Note
    lines: Sequence[Line]


def judge_cpu(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> list[Problem]:
    lines = [line for line in lines if line.language and line.cpu.is_for(goal.family)]
    lines = [line for line in lines if not line.is_variant]
    excess: dict[CpuOptions, Features] = {
        options: (options.features(goal.family, read_march) or frozenset()) - goal.features
        for options in {line.cpu for line in lines}
    }
    above = [line for line in lines if excess[line.cpu]]
    problems = []
    if native := [line for line in above if line.cpu.is_native]:
        message = f"{target_names(native)} is built with {native[0].cpu.march}, beyond {goal}"
        problems.append(Problem(warning("choice-not-reached", message, _OWN_OPTION), native))
        above = [line for line in above if not line.cpu.is_native]
    if goal.is_chosen or (goal.is_ceiling and not goal.keeps_baseline):
        problems += _above_level(above, lines, goal, read_march)
    elif goal.is_native and above and len(above) == len(lines):
        lacks = some(goal.family.ordered(frozenset().union(*excess.values())), 8)
        message = (
            f"{_flags_above(above, goal, read_march)} (from {target_names(above)}) will die of "
            f'"Illegal instruction" on this machine, which lacks {lacks}'
        )
        fix = "if it has to run here, " + setting("cpu", "native")
        problems.append(Problem(warning("cpu-not-covered", message, fix), above))
    return problems


def missed_by_cpu_choice(lines: Sequence[Line], goal: CpuGoal) -> list[Problem]:
    """The C and C++ lines that name no CPU at all, or all of them if none has our level."""
    lines = [
        each for each in lines if each.language in ("C", "CXX") and each.cpu.is_for(goal.family)
    ]
    lines = [line for line in lines if not line.cpu.has_no_vector_registers]
    if not (goal.is_chosen and goal.flags and lines):
        return []
    if missed := [line for line in lines if not line.cpu.march]:
        message = f"{target_names(missed)} is built without the flags for {goal}"
        fix = f"add {goal.flags[0]} to CXXFLAGS and CFLAGS, and configure a new folder"
        return [Problem(warning("choice-not-reached", message, fix), missed)]
    if any(line.cpu.march in goal.flags for line in lines):
        return []
    marches = some(sorted(line.cpu.march for line in lines))
    message = f"nothing is built for {goal}: {target_names(lines)} keeps {marches}"
    return [Problem(warning("choice-not-reached", message, _OWN_OPTION), lines)]


def _above_level(
    above: Sequence[Line], lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader
) -> list[Problem]:
    """A library or program that is wholly above the level cannot run. A part may be chosen."""
    # Flags are seldom passed on to nvcc's host compiler, so CUDA sources do not make a part.
    with_host_code = {line.target for line in lines if not line.has_kernels}
    in_all, in_above = (
        Counter(
            line.target
            for line in each
            if not line.has_kernels or line.target not in with_host_code
        )
        for each in (lines, above)
    )
    whole, parts, names = [], [], set()
    for line in above:
        has_all = in_above[line.target] == in_all[line.target]
        if has_all and not line.is_object_library:
            whole.append(line)
        else:
            parts.append(line)
            names.add(line.target if has_all else os.path.basename(line.source))
    problems = []
    if whole:
        flags = _flags_above(whole, goal, read_march)
        every = "every source of " if whole[0].target else ""
        message = f"{every}{target_names(whole)} is built with {flags}, beyond {goal}"
        fix = f"unless it is only loaded on a CPU that has that, {_OWN_OPTION}"
        problems.append(Problem(warning("cpu-flag-beyond-level", message, fix), whole))
    if parts:
        flags = _flags_above(parts, goal, read_march)
        message = f"the flags of {some(sorted(names), 6)} stay beyond {goal}: {flags}"
        fix = "nothing to do, if the project chooses that code at run time"
        problems.append(Problem(note("cpu-dispatch", message, fix), parts))
    return problems


def _flags_above(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> str:
    flags = set()
    for options in {line.cpu for line in lines}:
        alone = [CpuOptions(switches=(flag,)) for flag in options.turned_on(goal.family)]
        for each in (CpuOptions(options.march), *alone):
            if (each.features(goal.family, read_march) or frozenset()) - goal.features:
                flags.add(each.march or each.switches[0])
    return some(sorted(flags), 6)


def main_list(lines: Iterable[Line], cards: Sequence[TargetGpu]) -> list[Line]:
    """The GPU lines that have the commonest list. Any other list is some kernel's own."""
    by_list: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        if line.is_for_gpu and gpu_options.output_of(line.flags) is gpu_options.Output.OBJECT:
            by_list[frozenset(line.gpu.targets), line.gpu.keyword].append(line)

    def weight(each: list[Line]) -> tuple[int, int, int]:
        # Of two that are as common, the one that serves more is the likelier to be the general one.
        targets = each[0].gpu.targets
        served = sum(any(target.runs_on(card.capability) for target in targets) for card in cards)
        return len(each), served, len(targets)

    return max(by_list.values(), key=weight, default=[])


def judge_gpu(lines: Sequence[Line], goal: GpuGoal) -> list[Problem]:
    main = main_list(lines, goal.wanted)
    if not main or main[0].gpu.keyword:
        return []
    listed = CudaTargets(sorted(main[0].gpu.targets))
    notes = select.coverage(listed, target_names(main), goal.wanted) if listed else []
    # Where the toolkit or the project's limits allow only PTX, the plan has said so.
    if goal.targets and all(
        any(ours.name == target.name for target in listed) for ours in goal.targets
    ):
        notes = [each for each in notes if each.code != "ptx-only"]
    fix: str = OWN_GPU_OPTION
    if not goal.is_chosen:
        fix = setting("cuda", "native") + ", or " + fix
    return [Problem(each._replace(fix=fix), main) for each in notes]


def missed_by_gpu_goal(lines: Sequence[Line], goal: GpuGoal) -> list[Problem]:
    """The lines that our list should have reached, and evidently did not."""
    on_gpu = [line for line in lines if line.is_for_gpu]
    missed = [line for line in on_gpu if not line.gpu]
    if goal.is_chosen or not goal.cards:
        missed += [line for line in on_gpu if line.gpu.keyword == "native"]
    main = main_list(on_gpu, goal.wanted)
    if not missed and main and _has_unwanted(main[0].gpu.targets, goal):
        missed = main
    if not missed or not goal.targets:
        return []
    built = missed[0].gpu.keyword or str(missed[0].gpu.targets) or "the compiler's default"
    message = f"{target_names(missed)} is built for {built}, and not for {goal.targets}"
    return [Problem(warning("choice-not-reached", message, OWN_GPU_OPTION), missed)]


def summary(lines: Sequence[Line]) -> str:
    """What is built, from the lines alone."""
    on_cpu = Counter(_cpu_words(line.cpu) for line in lines if line.language in ("C", "CXX"))
    on_gpu = Counter(_gpu_words(line) for line in lines if line.is_for_gpu)
    on_hip = Counter(str(line.hip) for line in lines if line.is_for_hip)
    parts = {"CPU": on_cpu, "CUDA": on_gpu, "HIP": on_hip}
    return "; ".join(f"{name} {counted(each)}" for name, each in parts.items() if each)


def _has_unwanted(listed: CudaTargets, goal: GpuGoal) -> bool:
    """Whether a list that serves the chosen cards was plainly not made for them."""
    chips = [card.capability for card in goal.wanted]
    if goal.choice is GpuChoice.KEYWORD:
        return not all(any(t.runs_on(ours.capability) for t in listed) for ours in goal.targets)
    if not goal.is_chosen or not all(best_for(chip, listed) for chip in chips):
        return False
    return any(not any(target.runs_on(chip) for chip in chips) for target in listed)


def _cpu_words(options: CpuOptions) -> str:
    if not options.turned_on(X86_64):
        return options.march or "default"
    return f"{options.march} with -m flags" if options.march else "-m flags"


def _gpu_words(line: Line) -> str:
    return (
        ";".join(filter(None, [line.gpu.keyword, str(CudaTargets(sorted(line.gpu.targets)))]))
        or "default"
    )


def counted(counts: Counter[str], most: int = 3) -> str:
    each = (f"{what} ({n} file{'' if n == 1 else 's'})" for what, n in counts.most_common())
    return some(each, most)
