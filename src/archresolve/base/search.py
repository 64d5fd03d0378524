"""A search as a list of methods, each of which answers or says why not."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple, TypeVar

from .notes import Note

T = TypeVar("T")
Where = TypeVar("Where")


class Missed(NamedTuple):
    reason: str
    note: Note | None = None  # only where something is wrong, as opposed to absent


class Search(NamedTuple):
    """How something was looked for."""

    method: Enum | None = None  # the one that answered
    attempts: tuple[str, ...] = ()  # what -v shows
    notes: tuple[Note, ...] = ()

    def noting(self, *notes: Note) -> "Search":
        return self._replace(notes=(*self.notes, *notes))


def first_answer(
    methods: Mapping[Enum, Callable[[Where], T | Missed]], where: Where
) -> tuple[T | None, Search]:
    """Tries the methods in order. Each key's value is the method's name for people."""
    search = Search()
    for method, ask in methods.items():
        answer = ask(where)
        if not isinstance(answer, Missed):
            return answer, Search(
                method, (*search.attempts, f"{method.value}: answered"), search.notes
            )
        search = search._replace(attempts=(*search.attempts, f"{method.value}: {answer.reason}"))
        if answer.note and answer.note not in search.notes:
            search = search.noting(answer.note)
    return None, search
