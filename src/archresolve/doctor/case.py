"""What every group of checks is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note
from ..base.system import System
from ..cuda.detect import Method
from ..cuda.toolkit import Toolkit
from ..output.report import Row
from ..resolver.facts import Facts
from ..resolver.plan import Plan
from ..resolver.request import Request


class Case(NamedTuple):
    request: Request
    facts: Facts
    plan: Plan | None  # None: the request cannot be met
    system: System

    @property
    def toolkit(self) -> Toolkit | None:
        return self.plan.cuda.toolkit if self.plan and self.plan.cuda else None

    @property
    def driver_works(self) -> bool:
        """Whether the cards were named by a driver here, as opposed to the fallback table."""
        return self.facts.gpus["cuda"].search.method not in (None, Method.TABLE)


class Checked(NamedTuple):
    rows: Sequence[Row] = ()
    notes: Sequence[Note] = ()
