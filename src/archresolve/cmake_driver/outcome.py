"""What applying the plan to a project leaves to be said, and to be checked."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note
from ..flags.line import Line
from ..flags.protocol import Rules


class Expectation(NamedTuple):
    """Rules that some targets have to meet."""

    rules: Rules
    targets: Sequence[str]


@dataclasses.dataclass
class Outcome:
    status: list[str] = dataclasses.field(default_factory=list)
    notes: list[Note] = dataclasses.field(default_factory=list)
    expectations: list[Expectation] = dataclasses.field(default_factory=list)

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(
            self.status + other.status,
            self.notes + other.notes,
            self.expectations + other.expectations,
        )


def judge(expectations: Sequence[Expectation], lines: Sequence[Line]) -> list[Note]:
    """The same for the lines that the configure foresees, and for those that CMake generated."""
    notes: list[Note] = []
    for rules, targets in expectations:
        names = set(targets)
        problems = rules.judge([line for line in lines if line.target in names])
        notes += (problem.note for problem in problems)
    return notes
