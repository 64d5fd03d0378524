"""The first step of a build: judging the compile lines that CMake generated.

The configure judges the lines that it foresees by the same rules, and leaves a record of what it
expects and of what it has said already.
"""

import functools
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..base.notes import Note, distinct, note
from ..base.system import System
from ..cpu import compiler
from ..cpu.model import Compiler, Dialect
from ..flags import kinds
from ..flags.compile_commands import line_of
from ..flags.line import Line
from . import outcome
from .outcome import Expectation

_FORMAT = 2
_OTHER_RELEASE = note(
    "no-audit",
    "another release of archresolve configured this folder, so its lines are not checked",
    "configure it again",
)


class Record(NamedTuple):
    expectations: Sequence[Expectation]
    cxx: Compiler | None  # it tells what a -march turns on
    binary_dir: str
    is_object_library: Mapping[str, bool]  # for each target that is built by default
    unlisted: Sequence[Line]  # those that compile_commands.json omits
    said: Sequence[str]  # the keys of the configure's notes
    strict: bool
    under_pip: bool

    def dumps(self) -> str:
        data = {"format": _FORMAT, **self._asdict()}
        data["expectations"] = [
            {"rules": kinds.rules_to_data(rules), "targets": targets}
            for rules, targets in self.expectations
        ]
        data["cxx"] = self.cxx._asdict() if self.cxx else None
        data["unlisted"] = [line._asdict() for line in self.unlisted]
        return json.dumps(data)

    @classmethod
    def loads(cls, text: str, system: System) -> "Record | None":
        """None for another release's. A build that configures again by itself never has one."""
        data = json.loads(text)
        if not isinstance(data, dict) or data.pop("format", None) != _FORMAT:
            return None
        data["cxx"] = cxx = _compiler(data["cxx"])
        readers = functools.partial(compiler.march_reader, cxx, system=system)
        data["expectations"] = [
            Expectation(kinds.rules_from_data(each["rules"], readers), each["targets"])
            for each in data["expectations"]
        ]
        data["unlisted"] = [Line(**line) for line in data["unlisted"]]
        return cls(**data)


class Audited(NamedTuple):
    status: Sequence[str]
    notes: Sequence[Note]
    strict: bool = False
    under_pip: bool = False


def audit(record_text: str, system: System) -> Audited:
    """What will be built, and what is wrong with it."""
    record = Record.loads(record_text, system)
    if record is None:
        return Audited([], [_OTHER_RELEASE])
    lines = _generated_lines(record, system)
    if not system.env.is_under_run:  # which rewrites those lines, and judges them itself
        lines += record.unlisted
    notes = distinct(outcome.judge(record.expectations, lines), record.said)
    status = [f"building {kinds.summary(lines)}"] if lines else []
    return Audited(status, notes, record.strict, record.under_pip)


def _compiler(data: dict[str, Any] | None) -> Compiler | None:
    if data is None:
        return None
    found = Compiler(**data)
    return found._replace(command=tuple(found.command), dialect=Dialect(found.dialect))


def _generated_lines(record: Record, system: System) -> list[Line]:
    path = os.path.join(record.binary_dir, "compile_commands.json")
    if not os.path.exists(path):  # CMake writes none if it compiles nothing itself
        return []
    with open(path, encoding="utf-8", errors="replace") as file:
        entries = json.load(file, strict=False)
    lines = {}
    for entry in entries:
        line = line_of(entry, functools.partial(system.read_beside, entry["directory"]))
        is_ours = "/archresolve-guard/" in line.source or "/cmake_pch." in line.source
        if line.language and line.target in record.is_object_library and not is_ours:
            line = line._replace(is_object_library=record.is_object_library[line.target])
            readings = (hardware.read(line.flags) for hardware in kinds.HARDWARE)
            lines[line.target, line.source, tuple(readings)] = line  # once for all build types
    return list(lines.values())
