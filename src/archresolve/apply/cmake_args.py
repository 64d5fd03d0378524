"""Passing a request on to CMake, which resolves it again once the real compilers are known."""

import os
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..base.notes import Note, unmet
from ..settings.table import SETTINGS
from ..settings.values import Rank, SettingValue

if TYPE_CHECKING:
    from ..resolver.plan import Plan

# True only once CMake has made the switch.
SWITCHES = ("toolkit-switched", "toolkit-off-path", "host-switched")
# True only of a build that uses our list.
ABOUT_OUR_LIST = ("no-gpu", "cuda-portable", "hip-portable")
_PASSED_ON = (Rank.OPTION, Rank.ENVIRONMENT)


def cmake_dir() -> str:
    """The folder of ArchResolve.cmake, in an installed package or in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(package, "cmake")
    checkout = os.path.join(os.path.dirname(os.path.dirname(package)), "cmake")
    is_installed = os.path.isfile(os.path.join(installed, "ArchResolve.cmake"))
    return (installed if is_installed else checkout).replace(os.sep, "/")


def encode(values: Iterable[SettingValue]) -> str:
    """The user's settings as one word that no shell splits. CMake reads the project's by itself."""
    passed_on = [value for value in values if value.rank in _PASSED_ON]
    if not passed_on:
        return "auto"
    from urllib.parse import quote  # slow to import, and most requests are empty

    return ",".join(
        f"{value.rank:d}.{value.setting}={quote(os.fsencode(value.text), safe='/:+')}"
        for value in passed_on
    )


def decode(word: str) -> list[SettingValue]:
    from urllib.parse import unquote_to_bytes

    values = []
    for number, name, text in re.findall(r"([0-9])\.([a-z-]+)=([^,]*)", word):
        rank = Rank(int(number))
        values.append(
            SettingValue(
                name, os.fsdecode(unquote_to_bytes(text)), rank, SETTINGS[name].spelling(rank)
            )
        )
    return values


def cmake_arguments(values: Iterable[SettingValue]) -> list[str]:
    values = list(values)
    # The request is always given, so that one from an earlier configure cannot linger in the cache.
    arguments = [
        f"-DArchResolve_PYTHON={sys.executable.replace(os.sep, '/')}",
        f"-D_ArchResolve_REQUEST={encode(values)}",
    ]
    cxx = [g.text for g in values if g.setting == "cxx" and g.rank in _PASSED_ON]
    if cxx:
        arguments.append(f"-D_ArchResolve_CXX={cxx[0].replace(os.sep, '/')}")
    return [*arguments, f"-C{cmake_dir()}/apply/initial-cache.cmake"]


def for_plan(plan: "Plan") -> list[str]:
    """The arguments, and then the list for people to read. shown.cmake marks it as ours."""
    arguments = cmake_arguments(plan.settings)
    if plan.cuda:
        displayed = f"-DCMAKE_CUDA_ARCHITECTURES={plan.cuda.targets}"
        if any(note.code in ABOUT_OUR_LIST for note in plan.notes) and not plan.cuda.is_for_cards:
            arguments.append("-D_ArchResolve_ONLY_DISPLAYED=1")  # the project's default may stand
        arguments += [displayed, f"-C{cmake_dir()}/apply/shown.cmake"]
    return arguments


def notes_before_cmake(notes: Iterable[Note]) -> list[Note]:
    """A plan's notes, as far as they are true of a project that has not been seen yet."""
    provisos = {
        **dict.fromkeys(ABOUT_OUR_LIST, "\nA list of the project's own stays."),
        "cpu-portable": "\nCMake says what the project gets, which depends on its own flags.",
    }
    kept = (note for note in notes if note.code not in (*SWITCHES, "cpu-flags-unconfirmed"))
    return [note._replace(message=note.message + provisos.get(note.code, "")) for note in kept]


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
