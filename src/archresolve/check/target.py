"""The machine that `check` judges against: what the options describe, or else this one."""

from typing import TYPE_CHECKING

from ..base.notes import Note, some
from ..cpu.request import CpuRequest
from ..cuda.model import Gpus, target_gpus, with_cards
from ..hip.model import Card as AmdCard
from ..machines.vendor import parse_card
from ..machines.vendors import VENDORS
from ..settings.values import Mode, Settings
from .verdict import Destination, Processor

if TYPE_CHECKING:
    from ..machines.model import Fleet


def destination_of(options: Settings) -> tuple[Destination, list[Note]]:
    named = [value.parse(lambda text: parse_card(text, VENDORS)) for value in options.every("gpu")]
    cards, amd = (tuple(n.card for n in named if name == n.vendor.NAME) for name in ("cuda", "hip"))
    if named and len(named) == len(options.values):  # nothing to look at, so little to import
        gpus, notes = target_gpus([Gpus(cards)])
        return Destination(tuple(gpus), amd_cards=amd), notes
    from .. import resolver
    from ..base.build import Build
    from ..base.system import System
    from ..resolver.facts import DEVICES

    system, build = System(), Build(cxx_flags="")  # a build's variables say nothing here
    request = resolver.parse_request(options, build, system)
    is_whole = bool(options.every("machine")) or not options.values
    detects_gpus = is_whole and not named
    facts = resolver.look(request, build, system, [DEVICES] if detects_gpus else [])
    machines = facts.fleet.devices("cuda") if detects_gpus or (is_whole and cards) else []
    gpus, unidentified = target_gpus(with_cards(machines, cards))
    processor = _processor(request.cpu, facts.fleet) if is_whole or options.every("cpu") else None
    notes = [*facts.fleet.notes, *facts.gpus["cuda"].search.notes, *unidentified]
    if detects_gpus:
        amd = _amd_cards(facts.fleet, has_others=bool(gpus))
        notes += (note for note in facts.gpus["hip"].search.notes if note.code != "integrated-gpu")
    return Destination(tuple(gpus), processor, amd), notes


def _amd_cards(fleet: "Fleet", *, has_others: bool) -> tuple[AmdCard, ...]:
    """A GPU inside the CPU counts only where there is no other."""
    found = (card for gpus in fleet.devices("hip") for card in gpus.cards if card.gfx)
    cards = tuple(dict.fromkeys(AmdCard(card.name, card.gfx) for card in found))
    discrete = tuple(card for card in cards if not card.is_integrated)
    return discrete if discrete or has_others else cards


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
