"""Running every group of checks. Each gives rows for the screen, and notes."""

from collections.abc import Iterable
from typing import NamedTuple

from .. import resolver
from ..base.notes import InputError, Note, ResolveError
from ..base.system import Task
from ..cli.progress import Progress
from ..mlu import toolkit as neuware
from ..output.report import Row, chosen_rows, machine_rows, neuware_rows
from ..resolver.plan import Plan
from ..resolver.survey import Survey
from . import compilers, cpu
from .cuda import driver, kernel, toolkits

# A configure can carry on past these, but what it builds will not compile or will not start.
_FATAL = {
    "host-refused",
    "driver-too-old",
    "driver-too-old-for-ptx",
    "driver-mismatch",
    "driver-stub",
}


class Diagnosis(NamedTuple):
    rows: list[Row]
    notes: list[Note]

    @property
    def healthy(self) -> bool:
        return not any(note.severity == "error" for note in self.notes)


def diagnose(survey: Survey) -> Diagnosis:
    with survey.system.supervising(), Progress() as progress:
        progress.step("looking at the machine")
        plan, notes = _plan(survey)
        on_cpu = Task(lambda: cpu.check(survey, plan))
        progress.step("asking the toolkits and compilers")
        groups = [toolkits.check(survey, plan), compilers.check(survey), driver.check(survey, plan)]
        if not any(note.code == "host-refused" for note in notes):
            groups.append(kernel.check(survey, plan, progress))
        progress.step("trying the CPU")
        groups.append(on_cpu.result())
    rows = [*machine_rows(survey.fleet()), *neuware_rows(neuware.find(survey.system))]
    rows += [row for found, _ in groups[:3] for row in found]
    rows += chosen_rows(plan) if plan else ()
    rows += [row for found, _ in groups[3:] for row in found]
    return Diagnosis(rows, _graded([*notes, *(n for _, found in groups for n in found)]))


def _plan(survey: Survey) -> tuple[Plan | None, list[Note]]:
    try:
        plan = resolver.plan_for(survey)
    except InputError:
        raise
    except ResolveError as error:
        return None, [*survey.gpus[1], *error.notes]
    return plan, list(plan.notes)


def _graded(notes: Iterable[Note]) -> list[Note]:
    """Errors first, and each cause once."""
    graded: dict[object, Note] = {}
    for note in notes:
        if note.code in _FATAL:
            graded.setdefault(note.code, note._replace(severity="error"))
        elif note.code == "no-gpu":  # which is not a fault
            graded.setdefault(note, note._replace(severity="note"))
        else:
            graded.setdefault(note, note)
    order = ("error", "warning", "note")
    return sorted(graded.values(), key=lambda note: order.index(note.severity))
