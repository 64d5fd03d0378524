"""The custom commands of a default build, from the files that CMake wrote for Ninja or Make.

compile_commands.json omits them, and CMake has no way to list them as it configures.
"""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.system import System
from . import build_files
from .audit_record import Record

_NINJA_COMMAND = re.compile(r"^  (?:COMMAND|PRE_LINK|POST_BUILD) = (.*)", re.M)
_CHANGE_OF_FOLDER = re.compile(r"""(?:.*cmd(?:\.exe)? /C ")?cd (?:/[dD] )?"?(.*?)"?$""")


class Command(NamedTuple):
    """One program with its arguments, as the shell gets them."""

    folder: str
    text: str


def find(record: Record, wanted: re.Pattern[str], system: System) -> Iterator[Command]:
    """Those that match."""
    if ninja := build_files.for_ninja(record.binary_dir, system):
        scripts = _of_ninja(ninja, wanted)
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


def _of_ninja(text: str, wanted: re.Pattern[str]) -> Iterator[str]:
    for found in _NINJA_COMMAND.finditer(text):
        if wanted.search(found[1]) and build_files.is_in_needed_edge(text, found.start()):
            yield build_files.unescaped(found[1])
