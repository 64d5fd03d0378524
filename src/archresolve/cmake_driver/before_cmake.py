"""Resolving for --cmake-args, when neither the compiler nor the project's languages are known."""

import re
from collections.abc import Iterable

from .. import resolver
from ..base.build import Build
from ..base.notes import unmet
from ..base.system import System
from ..resolver.decide import refuse_warnings
from ..resolver.facts import MLU
from ..resolver.plan import Plan
from ..resolver.provisional import ABOUT_OUR_LIST
from ..settings.values import Settings


def resolve(settings: Settings, system: System) -> Plan:
    """Under `strict`, having no GPU is left for CMake to refuse: the project may need none."""
    build = Build(chooses_cxx_later=True)
    request = resolver.parse_request(settings, build, system)
    facts = resolver.look(request, build, system, resolver.EVERYTHING - {MLU})
    plan = resolver.decide(request._replace(strict=False), facts)
    asked_for = [name for name, asked in request.gpus.items() if asked.implies_use]
    certain = []
    for note in plan.notes:
        if note.code not in ABOUT_OUR_LIST or any(map(note.is_about, asked_for)):
            certain.append(note)
    if request.strict:
        refuse_warnings(certain)
    return plan


def refuse_unprintable(arguments: Iterable[str], encoding: str) -> None:
    for argument in arguments:
        if argument.encode(encoding, "ignore").decode(encoding) != argument:
            message = f"{argument!a} cannot be written in {encoding}, the encoding of the output"
            raise unmet(
                "path-not-printable", message, "use `archresolve run -- cmake ...` in its place"
            )


def refuse_unquotable(arguments: Iterable[str], *, allows_spaces: bool) -> None:
    for argument in arguments:
        if re.search(r"[\s'\"*?\[]", argument.replace(" ", "") if allows_spaces else argument):
            raise unmet(
                "path-with-space",
                f"{argument!r} has a space or a quote, so it cannot pass through $(...)",
                "use `archresolve run -- cmake ...` in its place",
            )
