"""What the rules of every GPU vendor share."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum

from ..base.notes import note, some
from ..resolver.facts import Facts
from ..resolver.request import Request
from ..settings.values import Mode
from .call import Call, Option
from .line import Line, failing_units, in_units, target_names
from .protocol import CHOSEN_AT_RUN_TIME, Problem

OWN_OPTION = "set the project's own option for its GPU architectures"


class Choice(Enum):
    """What the user said."""

    NOTHING = "nothing"
    CARDS = "cards"  # by name, in a machine file, or as `native`
    LIST = "list"
    KEYWORD = "keyword"  # portable, all or all-major


def choice_of(vendor: str, request: Request, facts: Facts, *, has_cards: bool) -> Choice:
    asked = request.gpu(vendor)
    if asked.mode is Mode.EXPLICIT:
        return Choice.LIST
    if not asked.mode.detects:
        return Choice.KEYWORD
    is_named = asked.mode is Mode.NATIVE or bool(asked.cards) or facts.purpose.is_described
    if has_cards and is_named:
        return Choice.CARDS
    return Choice.NOTHING


def is_named_for(call: Call, chips: Iterable[str]) -> bool:
    """Whether the output is named for a chip, as k_80.cubin and sm_80/k.cubin are.

    Such a file is going to be looked for by its name. A number elsewhere in the path is chance.
    """
    *folders, name = re.split(r"[/\\]", call.output)
    for chip in chips:
        if re.search(rf"(?<![0-9]){chip}(?![0-9])", name):
            return True
        if any(re.fullmatch(rf"(sm|compute|cc|arch)?[_-]?{chip}[af]?", each) for each in folders):
            return True
    return False


def with_list(call: Call, flags: Sequence[str], names_list: Callable[[Option], bool]) -> Call:
    """``flags`` in the place of the options that name architectures, or else at the front."""
    first = next((n for n, option in enumerate(call.options) if names_list(option)), 0)
    rest = [option for option in call.options[first:] if not names_list(option)]
    new = Call.of(flags, is_nvcc=call.is_nvcc).options
    return call.with_options([*call.options[:first], *new, *rest])


def for_other_cards(lines: Sequence[Line], vendor: str, cards: Sequence[str]) -> Problem:
    """For kernels that leave out a card, in a library or program that has others for it."""
    message = f"some kernels of {target_names(lines)} are not built for {some(cards)}"
    fix = "nothing to do, if the project chooses that code at run time"
    said = note("gpu-dispatch", message, fix).about(vendor)
    return Problem(said, lines, remark=f"not for {some(cards, 2)}, so {CHOSEN_AT_RUN_TIME}")


def without_code(lines: Sequence[Line], fails: Callable[[Line], bool]) -> list[Line]:
    """The lines of each library that has no code for a card. Where most have none, all those."""
    lacking = list(filter(fails, lines))
    if 2 * len(lacking) > len(lines):
        return lacking
    return in_units(lacking, failing_units(lines, fails))
