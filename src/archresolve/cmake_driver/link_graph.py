"""Which of a CMake project's targets are built by default, and which use which."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from ..flags.text import is_true
from . import genex
from .records import CMakeTarget, Directory

_NAME = re.compile(r"[\w.+-]+(?:::[\w.+-]+)*")

_FOR_SOME_HARDWARE = re.compile(
    r"(?i)avx|(?<![a-z])(s?sse|xop|fma|amx|vnni|neon|sve|haswell|skylake|sm_?\d+a?|hopper|blackwell)"
    r"(?![a-z])"
)


def reachable(first: Iterable[str], next_of: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(first)
    pending = list(found)
    while pending:
        new = set(next_of(pending.pop())) - found
        found |= new
        pending += new
    return found


def built_by_default(
    targets: Mapping[str, CMakeTarget], directories: Mapping[str, Directory], context: genex.Context
) -> set[str]:
    """Those that `all` has, and whatever they need."""

    def is_in_all(target: CMakeTarget) -> bool:
        if target.exclusion:
            return not is_true(genex.evaluate(target.exclusion, context))
        path = target.directory
        while path in directories and not directories[path].is_excluded:
            path = directories[path].parent
        return path not in directories

    def needed_by(name: str) -> list[str]:
        target = targets[name]
        names = _NAME.findall(f"{target.links};{target.interface_links};{target.needs}")
        return [each for each in (*names, *target.objects) if each in targets]

    own = (t for t in targets.values() if t.directory and t.type != "INTERFACE_LIBRARY")
    return reachable((target.name for target in own if is_in_all(target)), needed_by)


def users_finder(
    targets: Mapping[str, CMakeTarget], evaluate: Callable[[str], str]
) -> Callable[[str], set[str]]:
    """Tells which targets link a library, however indirectly.

    The walk starts from the library, since few of them pass on anything that matters here.
    """
    users: dict[str, list[str]] = defaultdict(list)
    passers_on: dict[str, list[str]] = defaultdict(list)
    for target in targets.values():
        for links, index in ((target.links, users), (target.interface_links, passers_on)):
            for name in _NAME.findall(evaluate(links)):
                index[name].append(target.name)

    def users_of(library: str) -> set[str]:
        carriers = reachable([library], passers_on.__getitem__)
        return {user for carrier in carriers for user in users[carrier]}

    return users_of


def is_part_of_others(target: CMakeTarget) -> bool:
    """Whether it counts towards what links it. So does a static library named for its hardware."""
    if target.type == "STATIC_LIBRARY":
        return bool(_FOR_SOME_HARDWARE.search(target.name))
    return target.type == "OBJECT_LIBRARY"


def takers_of_objects(targets: Iterable[CMakeTarget]) -> dict[str, list[str]]:
    """For a library's name, the libraries and programs that take its objects."""
    takers = defaultdict(list)
    for target in targets:
        if target.type != "OBJECT_LIBRARY":
            for name in {*target.objects, *_NAME.findall(target.links)}:
                takers[name].append(target.name)
    return takers
