"""What becomes of one compiler call's CPU flags."""

import re

from ..call import Call, Option
from ..protocol import EditedCall
from . import options, rules
from .goal import CpuGoal
from .options import CpuOptions
from .rules import ProjectCpu

_STRAY_COMMA = re.compile(r"""(?<![^,"']),|,(?![^,"'])""")


def options_of(call: Call) -> CpuOptions:
    return options.read(call.text_of(options.names_cpu))


def rewrite(call: Call, goal: CpuGoal) -> EditedCall:
    before = options_of(call)
    if not goal.changes_calls or not before.is_for(goal.family):
        return EditedCall(call)
    project = ProjectCpu(has_own_flags=True)  # since the other calls cannot be seen
    new = call
    exported = " ".join(goal.exported).split()
    if goal.is_chosen and before.march in exported and not before.is_native:
        project = project._replace(march=before.march)
        dropped = set(exported) - {before.march, *goal.flags}
        new = new.with_options(option for option in new.options if str(option) not in dropped)
    new = _swapped(new, goal, project)
    is_32_bit = "-m32" in before.switches or "-m16" in before.switches
    if call.sources and not is_32_bit:
        new = _with_flags(new, rules.additions(before, options_of(new), goal, project), goal)
    if new == call:
        return EditedCall(call)
    return EditedCall(new, _change(before, options_of(new), goal), uses_ours=True)


def _swapped(call: Call, goal: CpuGoal, project: ProjectCpu) -> Call:
    kept = []
    for option in call.options:
        if not options.names_cpu(option):
            kept.append(option)
            continue
        *first, last = option.words
        old = option.host_flags or last
        new = rules.swap(old, goal, project)
        if new == old:
            kept.append(option)
        elif new := _STRAY_COMMA.sub("", new).strip():  # a flag may have gone from a list
            kept.append(Option((*first, last.removesuffix(old) + new)))
    return call.with_options(kept)


def _with_flags(call: Call, flags: list[str], goal: CpuGoal) -> Call:
    if not call.is_nvcc:
        return call.with_first(flags)
    for_host = [flag for flag in flags if flag not in goal.compiler_specific]
    if not for_host:
        return call
    return call.with_first([f"-Xcompiler={','.join(for_host)}"])


def _change(before: CpuOptions, after: CpuOptions, goal: CpuGoal) -> str:
    if goal.keeps_baseline:
        return "took out -march=native"
    if before.march == after.march:
        return f"completed the flags for {goal}"
    if before.march:
        return f"replaced {before.march} with {goal}"
    return f"added the flags for {goal}"
