"""Standard output and standard error, either of which may be closed, full or a broken pipe."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO


class OutputLost(Exception):
    """Holds the reason. It is no OSError, so that argparse cannot swallow it."""


class CheckedOutput:
    """Stands in for sys.stdout, to tell its failures from those of every other file."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if self._stream is None:
            raise OutputLost("it is closed")
        with _checking(self._stream):
            return self._stream.write(text)

    def flush(self) -> None:
        if self._stream is not None:
            with _checking(self._stream):
                self._stream.flush()


def print_to_stderr(text: str) -> None:
    """Drops the text if it must: the answer and the exit status are still good without it."""
    if sys.stderr is None:  # print() would fall back on standard output, and spoil the answer
        return
    try:
        print(text, file=sys.stderr)
    except OSError:
        _discard(sys.stderr)


@contextlib.contextmanager
def _checking(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _discard(stream)
        if isinstance(error, BrokenPipeError):  # the reader has had enough, which is no fault
            raise
        raise OutputLost(error.strerror) from None


def _discard(stream: TextIO) -> None:
    """Python would otherwise flush what is left as it exits, and complain again."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
