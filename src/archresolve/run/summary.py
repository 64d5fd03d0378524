"""What `run` says when its command has ended."""

import dataclasses
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, note, setting, some
from ..cuda import select
from ..cuda.targets import CudaTarget, CudaTargets, Suffix
from ..cuda.toolkit import Toolkit
from ..flags import call_rules, gpu_options, hip_rules, judge
from ..flags.cpu_options import MarchReader
from ..flags.goal import CpuGoal, GpuChoice, GpuGoal
from ..flags.hip_rules import HipGoal
from ..flags.line import Line

_NOTHING = note(
    "nothing-compiled",
    "the command compiled and configured nothing that archresolve could see\n"
    "Objects from an earlier build are not rebuilt, and pip may have used a wheel.",
    "clean the build, or pass --no-cache-dir and --no-binary NAME to pip; for a tool that clears "
    "the environment or has a server, such as SCons or Bazel, use `archresolve --print`",
)
_NATIVE_KEPT = note(
    "native-kept",
    "this machine has no GPU, so the result may be for another, and -march=native is for this CPU",
    "for another machine, " + setting("cpu", "x86-64-v3") + " or its own level",
)
_ONLY_CONFIGURED = note(
    "not-recorded",
    "the command only configured, and its build files have no record of archresolve's flags",
    "build under the same `archresolve run` too",
)
_NOT_RECORDED = note(
    "not-recorded",
    "the build has no record of these changes, and objects from an earlier build were not rebuilt",
    "build under `archresolve run` every time, and clean the build when you change a setting",
)


class Compiled(NamedTuple):
    """How a line came to be. The defaults stand for one that CMake's audit has judged."""

    changes: Sequence[str] = ()
    notes: Sequence[Note] = ()
    has_cpu_goal: bool = False
    uses_our_cpu: bool = False
    gpu_goal: GpuGoal | None = None
    toolkit: Toolkit | None = None
    hip_goal: HipGoal | None = None


class Files(NamedTuple):
    source: str
    output: str
    folder: str


@dataclasses.dataclass
class Seen:
    files: dict[Files, tuple[Line, Compiled]] = dataclasses.field(default_factory=dict)
    notes: list[Note] = dataclasses.field(default_factory=list)
    rejections: list[Note] = dataclasses.field(default_factory=list)
    has_configured: bool = False
    has_probed: bool = False
    has_called_nvcc: bool = False
    has_found_no_gpu: bool = False  # for a call that could use one
    has_torch_extension: bool = False

    @property
    def uses_our_cpu(self) -> bool:
        return any(compiled.uses_our_cpu for _, compiled in self.files.values())


def status_lines(seen: Seen, *, has_failed: bool) -> list[str]:
    if not seen.files:
        return []
    verb = "until the command failed, it compiled" if has_failed else "compiled"
    text = f"{verb} {judge.summary([line for line, _ in seen.files.values()])}"
    toolkits = (compiled.toolkit for _, compiled in seen.files.values())
    if used := some(f"{toolkit} at {toolkit.compiler}" for toolkit in toolkits if toolkit):
        text += f", with {used}"
    changes = Counter(change for _, each in seen.files.values() for change in each.changes)
    return [text, judge.counted(changes, most=6)] if changes else [text]


def notes(
    seen: Seen, cpu: CpuGoal | None, read_march: MarchReader | None, *, has_failed: bool
) -> list[Note]:
    found = [*seen.notes, *(each for _, how in seen.files.values() for each in how.notes)]
    found += (_as_explanation(each, has_failed) for each in seen.rejections)
    found += _on_gpus(seen)
    for goal in dict.fromkeys(how.hip_goal for _, how in seen.files.values() if how.hip_goal):
        found += hip_rules.judge(
            [line for line, how in seen.files.values() if how.hip_goal == goal], goal
        )
    if cpu and read_march:
        lines = [line for line, how in seen.files.values() if how.has_cpu_goal]
        found += _on_cpu(lines, cpu, read_march)
        if seen.has_found_no_gpu and any(line.cpu.is_native for line in lines):
            found.append(_NATIVE_KEPT)
    if any(how.changes for _, how in seen.files.values()):
        found.append(_NOT_RECORDED)
    if not (found or seen.files or seen.has_configured or has_failed):
        found.append(_ONLY_CONFIGURED if seen.has_probed else _NOTHING)
    return found


def _as_explanation(rejection: Note, has_failed: bool) -> Note:
    """If the command went on, the line was a probe, and was meant to fail."""
    message = f"{rejection.message}\nThe line has no other target, so it was left to fail."
    if not has_failed:
        return note(rejection.code, message, "none needed, if the project was only asking")
    fix = f"in the project's own option or build file, {rejection.fix}"
    return Note("warning", rejection.code, message, fix)


def _on_gpus(seen: Seen) -> list[Note]:
    lines_of: dict[GpuGoal, list[Line]] = defaultdict(list)
    for line, how in seen.files.values():
        if how.gpu_goal:
            lines_of[how.gpu_goal].append(line)
    found = []
    for goal, lines in lines_of.items():
        for problem in judge.judge_gpu(lines, goal) or judge.missed_by_gpu_goal(lines, goal):
            found.append(problem.note._replace(fix=_fix_for(problem, goal)))
        on_gpu = [line for line in lines if line.is_for_gpu]
        if on_gpu and not judge.main_list(lines, goal.wanted):  # each is a .ptx or a .cubin
            every = CudaTargets.merged(sorted(t for line in on_gpu for t in _held_by(line)))
            fix = f"{judge.OWN_GPU_OPTION}, or build for each card"
            missed = select.coverage(every, "the .ptx and .cubin files", goal.wanted)
            found += (each._replace(fix=fix) for each in missed if each.code == "gpu-not-covered")
    return found


def _fix_for(problem: judge.Problem, goal: GpuGoal) -> str:
    """Only a list replaces a line's own, and then only one that has a plain target."""
    is_plain = any(t.suffix is Suffix.PLAIN for t in problem.lines[0].gpu.targets)
    is_uncovered = problem.note.code == "gpu-not-covered" and goal.choice is not GpuChoice.LIST
    if goal.choice is GpuChoice.KEYWORD or (is_uncovered and is_plain):
        return setting("cuda", shlex.quote(str(goal.targets))) + ", or " + judge.OWN_GPU_OPTION
    return problem.note.fix


def _held_by(line: Line) -> list[CudaTarget]:
    is_cubin = gpu_options.output_of(line.flags) is gpu_options.Output.CUBIN
    return [t._replace(machine_code=is_cubin, ptx=not is_cubin) for t in line.gpu.targets]


def _on_cpu(lines: Sequence[Line], goal: CpuGoal, read_march: MarchReader) -> list[Note]:
    problems = judge.judge_cpu(lines, goal, read_march)
    # A call does not show its library, so flags on most of a build count as flags on all of one.
    host_lines = sum(not line.has_kernels for line in lines)
    for number, (found, its_lines) in enumerate(problems):
        if found.severity == "note" and 2 * len(its_lines) > host_lines:
            [problems[number]] = judge.judge_cpu(its_lines, goal, read_march)
    if call_rules.has_cpu_work(goal) and all(p.note.severity == "note" for p in problems):
        confirmed = [line for line in lines if line.cpu.march]
        problems += judge.missed_by_cpu_choice(confirmed, goal)
    return [problem.note for problem in problems]
