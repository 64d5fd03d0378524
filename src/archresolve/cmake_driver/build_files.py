"""What a default build needs, by the files that CMake wrote for Ninja or Make."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Collection

from ..base.system import System
from .link_graph import reachable

_EDGE = re.compile(r"^build ((?:\$.|[^$:\n])*): \S+(.*)", re.M)
_MAKES_EDGE = re.compile(r"^\S*CMakeFiles/([^/]+)\.dir/all: \S*CMakeFiles/([^/]+)\.dir/all$", re.M)


def built_targets(folder: str, foreseen: Collection[str], system: System) -> set[str]:
    """With those that only a custom command needs, which CMake does not tell as it configures."""
    if ninja := for_ninja(folder, system):
        objects = "\n".join(_needed_by_default(ninja))
        return {*foreseen, *re.findall(r"CMakeFiles[/\\]([^/\\]+)\.dir[/\\]", objects)}
    needs = defaultdict(list)
    rules = system.read_words(os.path.join(folder, "CMakeFiles", "Makefile2")) or ""
    for target, needed in _MAKES_EDGE.findall(rules):
        needs[target].append(needed)
    return reachable(foreseen, needs.__getitem__)


@functools.cache
def for_ninja(folder: str, system: System, name: str = "build.ninja") -> str:
    """With the files that it includes. Empty under another generator."""
    text = system.read_words(os.path.join(folder, name)) or ""
    for included in re.findall(r"^include (.*)", text, re.M):
        text += for_ninja(folder, system, unescaped(included.strip()))
    return text.replace("\r\n", "\n")


def is_in_needed_edge(ninja: str, place: int) -> bool:
    """For the place of one of an edge's variables."""
    edge = _EDGE.match(ninja, ninja.rfind("\nbuild ", 0, place) + 1)
    return edge is not None and not _needed_by_default(ninja).isdisjoint(_paths(edge[1]))


def unescaped(ninja: str) -> str:
    return re.sub(r"\$([$ :])", r"\1", ninja)


@functools.cache
def _needed_by_default(ninja: str) -> set[str]:
    inputs_of = {}
    for outputs, inputs in _EDGE.findall(ninja):
        inputs_of.update(dict.fromkeys(_paths(outputs), inputs))
    return reachable(["all"], lambda path: _paths(inputs_of.get(path, "")))


def _paths(text: str) -> list[str]:
    return [word for word in re.findall(r"(?:\$.|[^ $:])+", text) if not word.startswith("|")]
