"""The first step of a build: judging the compile lines that CMake generated.

The configure judges the lines that it foresees by the same rules, and leaves a record of what it
expects and of what it has said already.
"""

import functools
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..base.notes import Note, ResolveError, printable
from ..base.system import System
from ..cpu import compiler
from ..cpu.model import Compiler
from ..flags import hip_rules, judge
from ..flags.goal import CpuGoal, GpuGoal
from ..flags.hip_rules import HipGoal
from ..flags.line import Line, from_compile_command
from ..resolver.decide import refuse_warnings
from .reply import for_cmake_users


class Expected(NamedTuple):
    """Each goal, with the targets that have it."""

    cpu: Mapping[CpuGoal, Sequence[str]]
    gpu: Mapping[GpuGoal, Sequence[str]]
    cxx: Compiler | None
    hip: HipGoal | None = None  # of every target

    def judge(self, lines: Sequence[Line], system: System) -> list[Note]:
        problems = []
        for cpu, names in self.cpu.items():
            read_march = compiler.march_reader(self.cxx, cpu.family, system)
            its = _of_targets(lines, names)
            problems += (found := judge.judge_cpu(its, cpu, read_march))
            warned = {line for each in found if each.note.severity != "note" for line in each.lines}
            missed = judge.missed_by_cpu_choice(its, cpu)
            problems += (each for each in missed if not warned.issuperset(each.lines))
        for gpu, names in self.gpu.items():
            its = _of_targets(lines, names)
            problems += judge.judge_gpu(its, gpu) or judge.missed_by_gpu_goal(its, gpu)
        on_hip = hip_rules.judge(lines, self.hip) if self.hip else []
        return [*(problem.note for problem in problems), *on_hip]


class Record(NamedTuple):
    expected: Expected
    binary_dir: str
    is_object_library: Mapping[str, bool]  # for each target that is built by default
    unlisted: Sequence[Line]  # FindCUDA's, which compile_commands.json omits
    said: Sequence[str]
    strict: bool
    under_pip: bool

    def dumps(self) -> str:
        cpu, gpu, cxx, hip = self.expected
        goals = [{goal.dumps(): names for goal, names in part.items()} for part in (cpu, gpu)]
        return json.dumps([*goals, cxx, hip and hip.dumps(), *self[1:]])

    @classmethod
    def loads(cls, text: str) -> "Record":
        cpu, gpu, cxx, hip, binary_dir, targets, unlisted, *rest = json.loads(text)
        expected = Expected(
            {CpuGoal.loads(goal): names for goal, names in cpu.items()},
            {GpuGoal.loads(goal): names for goal, names in gpu.items()},
            cxx and Compiler(tuple(cxx[0]), *cxx[1:]),
            hip and HipGoal.loads(hip),
        )
        return cls(expected, binary_dir, targets, list(map(Line._make, unlisted)), *rest)


def audit(
    record_file: str, system: System, report: Callable[[Sequence[Note], System], None]
) -> int:
    """Prints what will be built and what is wrong with it. Returns the exit status."""
    with open(record_file, encoding="utf-8") as file:
        record = Record.loads(file.read())
    lines = _generated_lines(record, system)
    if not system.env.is_under_run:  # which rewrites FindCUDA's lines, and judges them itself
        lines += record.unlisted
    notes = [n for n in record.expected.judge(lines, system) if n.message not in record.said]
    if notes:
        report(notes, system)
    status = 0
    try:
        refuse_warnings(notes if record.strict else [])
    except ResolveError as refusal:
        notes, status = list(refusal.notes), 1
    texts = [f"building {judge.summary(lines)}"] if lines else []
    texts += (str(for_cmake_users(note, under_pip=record.under_pip)) for note in notes)
    for text in texts:
        sys.stdout.buffer.write(f"archresolve: {printable(text)}\n".encode(errors="replace"))
    return status


def _generated_lines(record: Record, system: System) -> list[Line]:
    path = os.path.join(record.binary_dir, "compile_commands.json")
    if not os.path.exists(path):  # CMake writes none if it compiles nothing itself
        return []
    with open(path, encoding="utf-8", errors="replace") as file:
        entries = json.load(file, strict=False)
    lines = {}
    for entry in entries:
        read = functools.partial(system.read_beside, entry["directory"])
        line = from_compile_command(entry, read)
        is_ours = "/archresolve-guard/" in line.source or "/cmake_pch." in line.source
        if line.language and line.target in record.is_object_library and not is_ours:
            line = line._replace(is_object_library=record.is_object_library[line.target])
            lines[line.target, line.source, line.cpu, line.gpu, line.hip] = (
                line  # once for all build types
            )
    return list(lines.values())


def _of_targets(lines: Sequence[Line], names: Sequence[str]) -> list[Line]:
    wanted = set(names)
    return [line for line in lines if line.target in wanted]
