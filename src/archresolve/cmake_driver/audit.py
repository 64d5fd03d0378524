"""The first step of a build: the verdict on the commands that CMake generated."""

import functools
import json
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import distinct, note, warning
from ..base.system import System
from ..flags import kinds
from ..flags.compile_commands import line_of
from ..flags.line import Line, unit_names
from ..flags.protocol import Effect, Problem
from ..flags.verdict import Before, Judged, Verdict, verdict
from . import config_files, custom_lines, generators
from .audit_record import Record
from .outcome import GpuUse

_OTHER_RELEASE = note(
    "no-audit",
    "another release of archresolve configured this folder, so its lines are not checked",
    "configure it again",
)
_FORTRAN = re.compile(r"(?i)\.(f|for|f77|f90|f95|f03|f08)$")


class Audited(NamedTuple):
    verdict: Verdict
    strict: bool = False
    under_pip: bool = False


def audit(record_text: str, system: System) -> Audited:
    record = Record.loads(record_text, system)
    if record is None:
        return Audited(Verdict("", [_OTHER_RELEASE]))
    lines = _compile_lines(record, system) + custom_lines.find(record, system)
    problems = [*record.problems, *generators.that_die(record, lines, system)]
    record = record._replace(problems=problems)
    return Audited(judge(record, lines, system), record.strict, record.under_pip)


def judge(record: Record, lines: Sequence[Line], system: System) -> Verdict:
    """Also for foreseen lines, under a generator that lists none."""
    uses = record.gpus
    if system.env.is_under_run:  # which rewrites the custom commands, and judges them itself
        lines, uses = [line for line in lines if not line.is_custom_command], []
    lines = [_with_its_target(line, record) for line in lines]
    judged = _by_rules(record, lines)
    others = list(record.problems)
    for use in uses:
        others += _unjudged(use, lines, judged, record)
    found = verdict(judged, others, _before(record))
    return found._replace(notes=distinct(found.notes, record.said))


def _compile_lines(record: Record, system: System) -> list[Line]:
    path = os.path.join(record.binary_dir, "compile_commands.json")
    if not os.path.exists(path):  # CMake writes none if it compiles nothing itself
        return []
    with open(path, encoding="utf-8", errors="replace") as file:
        entries = json.load(file, strict=False)
    with_targets = config_files.reader(record.cxx.command if record.cxx else (), system)
    lines = {}
    for entry in entries:
        line = line_of(entry, functools.partial(system.read_beside, entry["directory"]))
        line = line._replace(target_flags=with_targets(line.target_flags))
        if _FORTRAN.search(line.source):  # it gets no flags of ours, but its own have to run too
            line = line._replace(language="Fortran")
        is_ours = "/archresolve-guard/" in line.source or "/cmake_pch." in line.source
        if line.language and line.target in record.targets and not is_ours:
            readings = (hardware.read(line.flags) for hardware in kinds.HARDWARE)
            lines[line.target, line.source, tuple(readings)] = line  # once for all build types
    return list(lines.values())


def _with_its_target(line: Line, record: Record) -> Line:
    target = record.targets.get(line.target)
    if target is None:
        return line
    return line._replace(
        is_object_library=target.type == "OBJECT_LIBRARY",
        linked_into=tuple(target.linked_into),
        is_gated=target.is_gated,
    )


def _by_rules(record: Record, lines: Sequence[Line]) -> list[Judged]:
    """A custom command of no known target goes by the first rules for each kind of hardware."""
    judged: list[Judged] = []
    for rules, targets in record.expectations:
        names = set(targets)
        its_lines = [line for line in lines if line.target in names]
        if all(earlier.rules.name != rules.name for earlier in judged):
            its_lines += (line for line in lines if line.target not in record.targets)
        problems = [_with_fix_in_reach(each, record) for each in rules.judge(its_lines)]
        judged.append(Judged(rules, its_lines, problems))
    return judged


def _with_fix_in_reach(problem: Problem, record: Record) -> Problem:
    if not all(line.is_custom_command for line in problem.lines):
        return problem
    fix = f"{record.how_to_reach}; or use the project's own option"
    return problem._replace(note=problem.note._replace(fix=fix))


def _unjudged(
    use: GpuUse, lines: Sequence[Line], judged: Sequence[Judged], record: Record
) -> list[Problem]:
    hardware = kinds.named(use.vendor)
    own = kinds.lines_for(hardware, lines)
    if own and any(each.rules.name == use.vendor for each in judged):
        return []
    if own:
        names = unit_names(own)
        message = f"a custom command compiles {hardware.TITLE}, which CMake's flags do not reach"
    elif use.is_expected:
        names = [f"its {hardware.TITLE} code"]
        message = (
            f"the project is set up for {hardware.TITLE}, but no line that was seen compiles any"
        )
    else:
        return []
    fix = f"none needed, if it has no kernels; otherwise {record.how_to_reach}"
    if own:
        fix = record.how_to_reach
    report = warning if use.is_chosen else note
    return [Problem(report("not-seen", message, fix).about(use.vendor), (), Effect.UNKNOWN, names)]


def _before(record: Record) -> Before:
    by_source, by_target = {}, {}
    for hardware, target, source, before in record.changes:
        by_source[hardware, target, source] = before
        by_target[hardware, target] = before

    def before_edit(hardware: str, line: Line) -> str:
        if "/Unity/unity_" in line.source:  # which stands for many
            return by_target.get((hardware, line.target), "")
        return by_source.get((hardware, line.target, line.source), "")

    return before_edit
