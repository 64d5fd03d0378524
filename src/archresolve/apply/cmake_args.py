"""Passing a request on to CMake, which resolves it again once the real compilers are known."""

import os
import re
import sys
from collections.abc import Iterable

from ..base.notes import unmet
from ..settings.table import SETTINGS
from ..settings.values import Rank, SettingValue

_PASSED_ON = (Rank.OPTION, Rank.ENVIRONMENT)
# What a shell, Make, CMake or shlex would split on, expand or strip.
_UNSAFE = re.compile(r"[^A-Za-z0-9_./:+-]")


def cmake_dir() -> str:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(package, "cmake")
    checkout = os.path.join(os.path.dirname(os.path.dirname(package)), "cmake")
    is_installed = os.path.isfile(os.path.join(installed, "ArchResolve.cmake"))
    return (installed if is_installed else checkout).replace(os.sep, "/")


def encode(values: Iterable[SettingValue]) -> str:
    """The person's own settings as one word. CMake reads the project's by itself."""
    entries = [f"{g.rank:d}.{g.setting}={_quote(g.text)}" for g in values if g.rank in _PASSED_ON]
    return ",".join(entries) or "auto"


def decode(word: str) -> list[SettingValue]:
    values = []
    for number, name, text in re.findall(r"([0-9])\.([a-z-]+)=([^,]*)", word):
        rank = Rank(int(number))
        values.append(SettingValue(name, _unquote(text), rank, SETTINGS[name].spelling(rank)))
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


def shown(targets: str) -> list[str]:
    """For the reader. The file marks the list as ours, so that it is not taken for a choice."""
    return [f"-DCMAKE_CUDA_ARCHITECTURES={targets}", f"-C{cmake_dir()}/apply/shown.cmake"]


def refuse_unquotable(arguments: Iterable[str]) -> None:
    for argument in arguments:
        if re.search(r"[\s'\"*?\[]", argument):
            raise unmet(
                "path-with-space",
                f"{argument!r} has a space or a quote, so it cannot pass through $(...)",
                "use `archresolve run -- cmake ...` in its place",
            )


def _quote(text: str) -> str:
    return _UNSAFE.sub(lambda char: "%" + os.fsencode(char[0]).hex("%"), text)


def _unquote(text: str) -> str:
    return re.sub(
        r"(?:%[0-9a-f]{2})+", lambda run: os.fsdecode(bytes.fromhex(run[0].replace("%", ""))), text
    )
