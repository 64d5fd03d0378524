"""A search as a list of routes, each of which answers or says why not."""

from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from .notes import Note
from .system import System

T = TypeVar("T")


class Missed(NamedTuple):
    reason: str
    note: Note | None = None  # only where something is wrong, as opposed to absent


class Search(Generic[T]):
    """Tries the routes in order until one answers."""

    def __init__(self, routes: Mapping[str, Callable[[System], T | Missed]], system: System):
        self.found: T | None = None
        self.route = ""
        self.trail: list[str] = []  # what -v shows
        self.notes: list[Note] = []
        for name, route in routes.items():
            answer = route(system)
            if not isinstance(answer, Missed):
                self.found, self.route = answer, name
                self.trail.append(f"{name}: answered")
                break
            self.trail.append(f"{name}: {answer.reason}")
            if answer.note and answer.note not in self.notes:
                self.notes.append(answer.note)
