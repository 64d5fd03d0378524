"""Finding the known errors in a log, and explaining each once."""

from typing import NamedTuple

from ..base.notes import Note, some
from ..base.system import System
from ..settings.values import Mode, Settings
from .case import Advice, Case, case_of
from .known import KNOWN
from .log import Hit, Log

_QUOTED = 200


class Explanation(NamedTuple):
    line: int
    text: str
    note: Note


class Explained(NamedTuple):
    explanations: list[Explanation]  # in the order of the log
    about: str  # the cards and the toolkit that the advice is for


def explain(log: Log, settings: Settings, system: System) -> Explained:
    case = case_of(log, settings, system)
    found = []
    for known in KNOWN:
        hits = [hit for pattern in known.patterns for hit in log.search(pattern)]
        hits.sort(key=lambda hit: hit.match.start())
        if not hits:
            continue
        advice = known.explain(hits, case) if known.explain else Advice(known.cause, known.fix)
        if advice:
            note = Note("error", known.code, *advice)
            found.append(Explanation(log.line_number(hits[0]), _quote(hits[0]), note))
    return Explained(sorted(found), _about(case))


def _quote(hit: Hit) -> str:
    """The line, or of a long one the part around the error."""
    line = " ".join(hit.line.split())
    if len(line) <= _QUOTED:
        return line
    start = max(line.find(" ".join(hit.match[0].split())[:20]) - _QUOTED // 2, 0)
    return f"... {line[start : start + _QUOTED]} ..."


def _about(case: Case) -> str:
    machines = some(machine.name for machine in case.facts.fleet.machines)
    is_named = any(asked.cards for asked in case.request.gpus.values())
    parts = [case.cards] if is_named else [machines, case.cards]
    if case.request.cpu.mode is Mode.EXPLICIT:
        parts += case.cpus.values()
    if (toolkit := case.toolkit) and not case.amd_cards:
        parts.append(f"{toolkit} (from {toolkit.origin})")
    return ", ".join(filter(None, parts))
