"""The machine that `check` judges against: what the options describe, or else this one."""

from typing import TYPE_CHECKING

from ..base.notes import Note, some
from ..cpu.request import CpuRequest
from ..cuda.cards import parse_card
from ..cuda.model import Gpus, target_gpus, with_cards
from ..settings.values import Mode, Settings
from .verdict import Destination, Processor

if TYPE_CHECKING:
    from ..machines.model import Fleet


def destination_of(options: Settings) -> tuple[Destination, list[Note]]:
    cards = tuple(value.parse(parse_card) for value in options.every("gpu"))
    if cards and len(cards) == len(options.values):  # nothing to look at, so little to import
        gpus, notes = target_gpus([Gpus(cards)])
        return Destination(tuple(gpus)), notes
    from .. import resolver
    from ..base.build import Build
    from ..base.system import System
    from ..resolver.facts import DEVICES

    system, build = System(), Build(cxx_flags="")  # a build's variables say nothing here
    request = resolver.parse_request(options, build, system)
    is_whole = bool(options.every("machine")) or not options.values
    detects_gpus = is_whole and not cards
    facts = resolver.look(request, build, system, [DEVICES] if detects_gpus else [])
    machines = facts.fleet.devices("cuda") if is_whole else []
    gpus, unidentified = target_gpus(with_cards(machines, cards))
    processor = _processor(request.cpu, facts.fleet) if is_whole or options.every("cpu") else None
    notes = [*facts.fleet.notes, *facts.gpus["cuda"].search.notes, *unidentified]
    return Destination(tuple(gpus), processor), notes


def _processor(request: CpuRequest, fleet: "Fleet") -> Processor | None:
    if request.mode is Mode.EXPLICIT:
        family, features = next(iter(request.spec.items()))
        return Processor(family.describe(features), family, features)
    cpus = fleet.cpus
    if not cpus or request.mode is Mode.OFF:
        return None
    table = next(iter(cpus)).table
    if request.mode is Mode.PORTABLE and table:
        return Processor(table.portable, table, table.levels[table.portable])
    # A later release's guard may name a feature that only the machine's own list knows.
    shared = frozenset.intersection(*(cpu.features | cpu.unknown for cpu in cpus))
    return Processor(
        some(cpus.values(), 2), table, shared, any(cpu.is_generic_model for cpu in cpus)
    )
