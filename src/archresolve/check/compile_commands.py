"""Judging a configured build by its compile_commands.json. No listed command is ever run."""

import functools
import json
from collections.abc import Sequence

from ..base.notes import bad_input, note
from ..base.system import System
from ..base.text import decode
from ..cpu import compiler
from ..cuda.model import TargetGpu
from ..cuda.targets import CudaTargets
from ..flags import hip_rules, judge
from ..flags.goal import CpuGoal, GpuChoice, GpuGoal
from ..flags.hip_rules import HipGoal
from ..flags.line import Line, from_compile_command
from ..hip.model import Card as AmdCard
from ..hip.targets import known_targets
from .verdict import Destination, Finding, Grade, Judged, Processor

_EVIDENCE = "compile-line"
_OTHER_CHIPS = note(
    "gpu-not-covered",
    "it has a list of its own, only for other chips",
    "nothing to do, if it is chosen at run time",
)


def judge_file(path: str, destination: Destination) -> list[Judged]:
    """One result for each listed line of C, C++, CUDA or HIP."""
    system = System()
    lines = [line for line in _read(path, system) if line.language or line.is_for_gpu]
    findings: dict[Line, list[Finding]] = {line: [] for line in lines}
    for gpu in destination.gpus:
        _judge_gpu(findings, gpu)
    for card in destination.amd_cards:
        _judge_hip(findings, card)
    if processor := destination.processor:
        _judge_cpu(findings, processor, system)
    return [Judged(line.source, tuple(found)) for line, found in findings.items()]


def _judge_gpu(findings: dict[Line, list[Finding]], gpu: TargetGpu) -> None:
    lines = [line for line in findings if line.is_for_gpu]
    unjudged = {line for line in lines if not line.gpu.targets}
    elsewhere = [
        line
        for line in lines
        if line not in unjudged and not any(t.runs_on(gpu.capability) for t in line.gpu.targets)
    ]
    problems = judge.judge_gpu(lines, GpuGoal(CudaTargets(), (gpu,), GpuChoice.CARDS))
    _add(
        findings,
        lines,
        "gpu",
        gpu.label,
        [judge.Problem(_OTHER_CHIPS, elsewhere), *problems],
        unjudged,
    )


def _judge_hip(findings: dict[Line, list[Finding]], card: AmdCard) -> None:
    lines = [line for line in findings if line.is_for_hip]
    listed = [line for line in lines if line.hip.targets and not line.hip.unknown]
    notes = hip_rules.judge(listed, HipGoal(known_targets([card.gfx]), (card,)))
    failing = [line for line in listed if not line.hip.targets.serve(card.gfx)]
    problems = [judge.Problem(each, failing) for each in notes or [_OTHER_CHIPS]]
    _add(findings, lines, "gpu", str(card), problems, set(lines) - set(listed))


def _judge_cpu(findings: dict[Line, list[Finding]], processor: Processor, system: System) -> None:
    lines, family = list(findings), processor.family
    if family is None:
        _add(findings, lines, "cpu", processor.label, [], set(lines))
        return
    read_march = compiler.march_reader(compiler.find((), None, system), family, system)
    goal = CpuGoal(family, family.usable(processor.features), (), is_chosen=True)
    unjudged = {
        line
        for line in lines
        if not line.cpu.is_for(family) or line.cpu.features(family, read_march) is None
    }
    _add(
        findings, lines, "cpu", processor.label, judge.judge_cpu(lines, goal, read_march), unjudged
    )


def _add(
    findings: dict[Line, list[Finding]],
    lines: Sequence[Line],
    part: str,
    target: str,
    problems: Sequence[judge.Problem],
    unjudged: set[Line],
) -> None:
    notes = {line: problem.note for problem in problems for line in problem.lines}
    for line in lines:
        if said := notes.get(line):
            runs = said.severity == "note" or said.code == "ptx-only"
            grade = Grade.NOTHING_FOUND if runs else Grade.FAILS
            cause = said.message.partition("\n")[0]
            finding = Finding(part, target, grade, _EVIDENCE, cause, said.fix)
        elif line.is_incomplete:
            why = "one of its response files cannot be read"
            finding = Finding(part, target, Grade.NOT_JUDGED, "none", why)
        elif line in unjudged:
            why = "its flags do not say what it is built for, in words that are known here"
            finding = Finding(part, target, Grade.NOT_JUDGED, "none", why)
        else:
            finding = Finding(part, target, Grade.NOTHING_FOUND, _EVIDENCE, "nothing found")
        findings[line].append(finding)


def _read(path: str, system: System) -> list[Line]:
    try:
        with open(path, "rb") as file:
            entries = json.loads(decode(file.read()), strict=False)
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        return [
            from_compile_command(
                entry, functools.partial(system.read_beside, entry.get("directory", ""))
            )
            for entry in entries
        ]
    except OSError as error:
        message, fix = f"cannot read {path}: {error.strerror}", "check its path and permissions"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        reason = f"an entry has no {error}" if isinstance(error, KeyError) else error
        message = f"{path} is not a compilation database: {reason}"
        fix = "write one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or with Meson or Bear"
    raise bad_input("bad-binary", message, fix)
