"""What the rules of every GPU vendor share."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum

from ..resolver.facts import Facts
from ..resolver.request import Request
from ..settings.values import Mode
from .call import Call, Option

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
