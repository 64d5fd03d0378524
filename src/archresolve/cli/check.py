"""`archresolve check FILE...`: will it fail on that machine?"""

from argparse import Namespace

from ..binary import report
from ..binary.examine import examine
from ..binary.verdict import Destination, Grade, Processor
from ..build import Build
from ..cpu.features import Features
from ..cuda.decide import seats_of
from ..cuda.machine import Gpus
from ..given import Settings
from ..notes import Note, some
from ..request import parse_request
from ..survey import Survey
from ..system import System
from . import common


def main(arguments: Namespace) -> int:
    system = System()
    with system.supervising():
        destination, notes = _destination(Settings(common.options(arguments)), system)
    results = [examine(name, destination) for name in arguments.files]
    errors = [error for result in results for error in result.errors]
    if arguments.json:
        from ..output.as_json import document

        print(document([*notes, *errors], inputs=[report.to_data(result) for result in results]))
    else:
        print("\n".join(report.render(result) for result in results if result.files or not result.errors))
        common.show([*notes, *errors])
    return 2 if errors else int(any(result.grade >= Grade.PROBABLY_FAILS for result in results))


def _destination(settings: Settings, system: System) -> tuple[Destination, list[Note]]:
    """Only what the options describe; with none, this machine. A build's variables do not count."""
    build = Build(cxx_flags="")
    request = parse_request(settings, build, system)
    survey = Survey(request, build, system)
    is_everything = bool(request.machines) or not settings.values
    if request.cuda.cards:
        machines, notes = [Gpus(request.cuda.cards)], list[Note]()
    else:
        machines, notes = survey.gpus if is_everything else ([], [])
    seats, unidentified = seats_of(machines)
    wants_cpu = request.cpu.choice != "off" and (is_everything or request.cpu.chosen_by)
    described = survey.described.notes if survey.described else ()
    processor = _processor(survey) if wants_cpu else None
    return Destination(tuple(seats), processor), [*described, *notes, *unidentified]


def _processor(survey: Survey) -> Processor | None:
    choice = survey.request.cpu.choice
    if isinstance(choice, dict):
        family, features = next(iter(choice.items()))
        return Processor(family.describe(features), family, features)
    cpus = survey.cpus.cpus
    if not cpus:
        return None
    table = next(iter(cpus)).table
    if choice == "portable" and table:
        return Processor(table.portable, table, table.levels[table.portable])
    common_features: Features = frozenset.intersection(*(cpu.features | cpu.unknown for cpu in cpus))
    return Processor(some(cpus.values(), 2), table, common_features)
