"""What an unedited project was given as it configured, and what its cache holds."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from .exchange import Words


class CacheEntry(NamedTuple):
    name: str
    value: str = ""
    is_from_command_line: bool = False


class Options(NamedTuple):
    """For the projects that have options of their own. cmake/apply/projects.cmake writes it."""

    cache: tuple[CacheEntry, ...] = ()
    is_new_folder: bool = False
    record: str = ""  # of who owns each option
    set_earlier: Words = ()  # by us, in any configure
    ours: Words = ()  # the kinds of hardware whose options we have set in this configure
    users: Words = ()  # and those for which the user has set one

    def cached(self, name: str) -> str | None:
        return next((entry.value for entry in self.cache if entry.name == name), None)

    def found(self, program: str) -> bool:
        """Whether the project has looked for it, and has it."""
        return any(entry.value.removesuffix(".exe").endswith(f"/{program}") for entry in self.cache)


class GivenLists(NamedTuple):
    """For one GPU vendor."""

    unchosen: Words = ()  # those that the project was shown, and CMake's default; with commas
    replaced: str = ""  # what the project had set, where ours took its place at once
    for_torch: str = ""


class History(NamedTuple):
    options: Options = Options()
    lists: Mapping[str, GivenLists] = MappingProxyType({})  # by vendor
    checked_for: str = ""  # the CPU that `native` stood for in the last configure's checks
