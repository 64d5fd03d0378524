"""The custom commands of a default build, from the files that CMake wrote for Ninja or Make.

compile_commands.json omits them, and CMake has no way to list them as it configures.
"""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.system import System
from .audit_record import Record

_NINJA_WORD = re.compile(r"(?:\$.|[^ $:])+")
_NINJA_COMMAND = re.compile(r"^build (.*): CUSTOM_COMMAND.*\n  COMMAND = (.*)", re.M)
_CHANGE_OF_FOLDER = re.compile(r"""(?:.*cmd(?:\.exe)? /C ")?cd (?:/[dD] )?"?(.*?)"?$""")


class Command(NamedTuple):
    """One program with its arguments, as the shell gets them."""

    folder: str
    text: str


def find(record: Record, wanted: re.Pattern[str], system: System) -> Iterator[Command]:
    """Those that match."""
    if os.path.exists(os.path.join(record.binary_dir, "build.ninja")):
        scripts = _of_ninja(record.binary_dir, wanted, system)
    else:
        scripts = _of_make(record, system)
    for script in filter(wanted.search, scripts):
        folder = record.binary_dir
        for text in script.split(" && "):
            if change := _CHANGE_OF_FOLDER.fullmatch(text):
                folder = os.path.join(folder, change[1])
            elif wanted.search(text):
                yield Command(folder, text)


def _of_make(record: Record, system: System) -> Iterator[str]:
    for name, target in record.targets.items():
        rules = system.read_words(f"{target.directory}/CMakeFiles/{name}.dir/build.make") or ""
        for recipe in re.findall(r"^\t(?!@)(.*)", rules, re.M):
            if not re.search(r"\$\(\w+_FLAGS\)", recipe):  # as CMake's own compile lines have
                yield recipe


def _of_ninja(folder: str, wanted: re.Pattern[str], system: System) -> Iterator[str]:
    text = _with_includes(folder, "build.ninja", system)
    commands = [found for found in _NINJA_COMMAND.findall(text) if wanted.search(found[1])]
    if not commands:
        return
    needed = _needed_by_default(text)
    for outputs, script in commands:
        if needed.intersection(_paths(outputs)):
            yield _unescaped(script)


def _with_includes(folder: str, name: str, system: System) -> str:
    text = system.read_words(os.path.join(folder, name)) or ""
    for included in re.findall(r"^include (.*)", text, re.M):
        text += _with_includes(folder, _unescaped(included.strip()), system)
    return text.replace("\r\n", "\n")


def _needed_by_default(text: str) -> set[str]:
    inputs_of = {}
    for outputs, inputs in re.findall(r"^build ((?:\$.|[^$:\n])*): \S+(.*)", text, re.M):
        inputs_of.update(dict.fromkeys(_paths(outputs), inputs))
    needed, pending = {"all"}, ["all"]
    while pending:
        new = set(_paths(inputs_of.get(pending.pop(), ""))) - needed
        needed |= new
        pending += new
    return needed


def _paths(text: str) -> list[str]:
    return [word for word in _NINJA_WORD.findall(text) if not word.startswith("|")]


def _unescaped(text: str) -> str:
    return re.sub(r"\$([$ :])", r"\1", text)
