"""The machine that `check` judges against: what the options describe, or else this one."""

from ..base.notes import Note, some
from ..cuda.cards import parse_card
from ..cuda.model import Gpus, target_gpus
from ..settings.values import Settings
from .verdict import Destination, Processor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..resolver.survey import Survey


def destination_of(options: Settings) -> tuple[Destination, list[Note]]:
    cards = tuple(given.parse(parse_card) for given in options.every("gpu"))
    if cards and len(cards) == len(options.values):  # nothing to look at, so little to import
        return Destination(tuple(target_gpus([Gpus(cards)])[0])), []
    from ..base.build import Build
    from ..base.system import System
    from ..resolver.survey import Survey

    system, build = System(), Build(cxx_flags="")  # a build's variables say nothing here
    survey = Survey(options, build, system)
    is_whole = bool(options.every("machine")) or not options.values
    with system.supervising():
        machines, notes = survey.gpus if is_whole and not cards else ([Gpus(cards)], [])
        processor = _processor(survey) if is_whole or options.every("cpu") else None
    seats, unidentified = target_gpus(machines)
    described = survey.described.notes if survey.described else ()
    return Destination(tuple(seats), processor), [*described, *notes, *unidentified]


def _processor(survey: "Survey") -> Processor | None:
    choice = survey.request.cpu.choice
    if isinstance(choice, dict):
        family, features = next(iter(choice.items()))
        return Processor(family.describe(features), family, features)
    cpus = survey.cpus.cpus
    if not cpus or choice == "off":
        return None
    table = next(iter(cpus)).table
    if choice == "portable" and table:
        return Processor(table.portable, table, table.levels[table.portable])
    # A later release's guard may name a feature that only the machine's own list knows.
    shared = frozenset.intersection(*(cpu.features | cpu.unknown for cpu in cpus))
    return Processor(some(cpus.values(), 2), table, shared)
