"""Values of settings, each with who gave it, and the rule for who wins."""

from collections.abc import Callable, Iterable
from enum import Enum, IntEnum
from typing import NamedTuple, TypeVar

from ..base.notes import InputError

T = TypeVar("T")


class Rank(IntEnum):
    """The lowest wins. Users' CMake caches hold these numbers."""

    PARENT_PROJECT = 0  # already resolved with everything below
    OPTION = 1
    DEFINE = 2
    ENVIRONMENT = 3
    BUILD_VARIABLE = 4
    BUILD_ENVIRONMENT = 5
    CMAKE_ARGUMENT = 6
    PYPROJECT = 7

    @property
    def is_users(self) -> bool:
        """Whether the user chose, as opposed to the project."""
        return Rank.OPTION <= self <= Rank.BUILD_ENVIRONMENT


class Mode(Enum):
    """How the targets of one kind of hardware are chosen. A keyword is the value of its mode."""

    AUTO = "auto"
    NATIVE = "native"
    PORTABLE = "portable"
    ALL = "all"
    ALL_MAJOR = "all-major"
    OFF = "off"
    EXPLICIT = "explicit"  # a list of targets, or a CPU level
    FLAGS = "flags"  # a -march among the user's compiler flags

    @property
    def detects(self) -> bool:
        return self in (Mode.AUTO, Mode.NATIVE)


def is_off(text: str) -> bool:
    """With the words that CMake reads as OFF."""
    return text.strip("\"' ").lower() in ("off", "false", "no", "0")


class SettingValue(NamedTuple):
    setting: str
    text: str
    rank: Rank
    origin: str  # the spelling that was used: --cuda-min, CUDAARCHS, ...

    def __str__(self) -> str:
        return f"{self.text} (from {self.origin})"

    def parse(self, parser: Callable[[str], T]) -> T:
        """The parsed value. A complaint about it says where it came from."""
        try:
            return parser(self.text)
        except InputError as error:
            [cause] = error.notes
            raise InputError(cause._replace(message=f"{self.origin}: {cause.message}")) from None


class Settings:
    def __init__(self, values: Iterable[SettingValue]) -> None:
        self.values = tuple(sorted(dict.fromkeys(values), key=lambda given: given.rank))

    def every(self, setting: str) -> list[SettingValue]:
        """For limits and requirements, which add up across sources."""
        return [given for given in self.values if given.setting == setting]

    def winners(self, setting: str) -> list[SettingValue]:
        """For repeatable choices: all the values of the source that wins."""
        values = self.every(setting)
        return [given for given in values if given.rank == values[0].rank]

    def winner(self, setting: str) -> SettingValue | None:
        return next(iter(self.every(setting)), None)

    def choice(self, setting: str, *, hardware: Iterable[str]) -> SettingValue | None:
        """The winner, unless a higher source names the hardware to build for instead."""
        given = self.winner(setting)
        if given is None or is_off(given.text):
            return given
        named = [other.rank for name in hardware for other in self.every(name)]
        return None if named and min(named) < given.rank else given
