"""Judging a configured build by its compile_commands.json. No listed command is ever run."""

import functools
import json
from collections.abc import Iterator, Sequence

from ..base.notes import Note, bad_input, note
from ..base.system import System
from ..base.text import decode
from ..cpu import compiler
from ..flags import kinds
from ..flags.compile_commands import line_of
from ..flags.cpu.goal import CpuGoal
from ..flags.cpu.hardware import CpuRules
from ..flags.line import Line
from ..flags.protocol import Rules
from .destination import Destination
from .verdict import Finding, Grade, Judged, Processor

_EVIDENCE = "compile-line"
_UNCLEAR = "its flags do not say what it is built for, in words that are known here"
_OTHER_CHIPS = note(
    "gpu-not-covered",
    "it has a list of its own, only for other chips",
    "nothing to do, if it is chosen at run time",
)


def judge_file(path: str, destination: Destination) -> list[Judged]:
    """One result for each listed line that compiles code for a CPU or a GPU."""
    system = System()
    findings: dict[Line, list[Finding]] = {}
    for line in _read(path, system):
        if any(hardware.is_for(line) for hardware in kinds.HARDWARE):
            findings[line] = []
    lines = list(findings)
    for cards in destination.gpus:
        for label, rules in cards.rules():
            on_gpu = kinds.lines_for(kinds.named(rules.name), lines)
            for line, finding in _findings(on_gpu, rules, "gpu", label):
                findings[line].append(finding)
    if destination.processor:
        for line, finding in _on_processor(lines, destination.processor, system):
            findings[line].append(finding)
    return [Judged(line.source, tuple(found)) for line, found in findings.items()]


def _on_processor(
    lines: Sequence[Line], processor: Processor, system: System
) -> Iterator[tuple[Line, Finding]]:
    family = processor.family
    if family is None:
        return ((line, processor.not_judged(_UNCLEAR)) for line in lines)
    read_march = compiler.march_reader(compiler.find((), None, system), family, system)
    goal = CpuGoal(family, family.usable(processor.features), (), is_chosen=True)
    return _findings(lines, CpuRules(goal, read_march), "cpu", processor.label)


def _findings(
    lines: Sequence[Line], rules: Rules, part: str, label: str
) -> Iterator[tuple[Line, Finding]]:
    notes: dict[Line, Note] = {}
    for problem in rules.judge(lines):
        notes.update(dict.fromkeys(problem.lines, problem.note))
    for line in lines:
        runs = rules.runs(line)
        if runs is False:
            notes.setdefault(line, _OTHER_CHIPS)
        if line in notes:
            yield line, _as_finding(notes[line], part, label)
        elif line.is_incomplete:
            why = "one of its response files cannot be read"
            yield line, Finding(part, label, Grade.NOT_JUDGED, "none", why)
        elif runs is None:
            yield line, Finding(part, label, Grade.NOT_JUDGED, "none", _UNCLEAR)
        else:
            yield line, Finding(part, label, Grade.NOTHING_FOUND, _EVIDENCE, "nothing found")


def _as_finding(said: Note, part: str, label: str) -> Finding:
    grade = Grade.FAILS
    if said.severity == "note" or said.code == "ptx-only":
        grade = Grade.NOTHING_FOUND
    cause = said.message.partition("\n")[0]
    return Finding(part, label, grade, _EVIDENCE, cause, said.fix)


def _read(path: str, system: System) -> list[Line]:
    try:
        with open(path, "rb") as file:
            entries = json.loads(decode(file.read()), strict=False)
        if not isinstance(entries, list):
            raise TypeError("it is not a list")
        lines = []
        for entry in entries:
            read = functools.partial(system.read_beside, entry.get("directory", ""))
            lines.append(line_of(entry, read))
        return lines
    except OSError as error:
        message, fix = f"cannot read {path}: {error.strerror}", "check its path and permissions"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        reason = f"an entry has no {error}" if isinstance(error, KeyError) else error
        message = f"{path} is not a compilation database: {reason}"
        fix = "write one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or with Meson or Bear"
    raise bad_input("bad-binary", message, fix)
