"""The socket on which `run` hears from the programs of a build.

Each side sends three lists. A list is its length and its items, each ended by a zero byte.

    a compiler      ["call", program, executable, folder, parent's pid], arguments, environment
    a configure     ["configure", its warnings as JSON], [], []
    `run`           ["pass"], ["start"] or ["stop", message]; arguments; environment
"""

import contextlib
import json
import os
import signal
import socket
import socketserver
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from ..base.environment import RUN_SOCKET, Environment
from ..base.notes import Note

_LONGEST_FOLDER = 70  # a socket's whole path has to fit in 108 bytes


class Started(NamedTuple):
    """A program that may be a compiler, before it has done anything."""

    program: str  # the path that it was started by
    executable: str  # the file that is running: for a script, its interpreter
    folder: str
    parent: str
    words: Sequence[str]  # with its own name first
    env: Environment

    def path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))


class Instruction(NamedTuple):
    action: Sequence[str]
    words: Sequence[str] = ()
    env: Mapping[str, str] = {}


PASS = Instruction(["pass"])  # go on, and let its own children be seen


def start(words: Sequence[str], env: Mapping[str, str]) -> Instruction:
    return Instruction(["start"], words, env)


def stop(notes: Iterable[Note]) -> Instruction:
    return Instruction(["stop", "\n".join(f"archresolve: {note}" for note in notes)])


class Listener(Protocol):
    def on_start(self, started: Started) -> Instruction: ...

    def on_configure(self, warnings: Sequence[Note]) -> None: ...


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[str]:
    """Yields the socket's path, in a folder that only this user can enter."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            # The other side may have been killed, even in the middle of its request.
            with contextlib.suppress(OSError, EOFError):
                action, words, env = _answer(listener, *_decode(self.rfile.read()))
                self.wfile.write(_encode(action, words, [f"{k}={v}" for k, v in env.items()]))

    class Server(socketserver.ThreadingUnixStreamServer):
        daemon_threads = True
        request_queue_size = socket.SOMAXCONN

    usual = os.path.abspath(tempfile.gettempdir())
    parent = usual if len(os.fsencode(usual)) <= _LONGEST_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(
        "", "archresolve-", parent, ignore_cleanup_errors=True
    ) as folder:
        path = os.path.join(folder, "socket")
        server = Server(path, Handler)
        # Threads inherit the mask, and every signal is the main thread's to pass on.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        threading.Thread(target=server.serve_forever, args=(None,), daemon=True).start()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield path


def report_configure(notes: Iterable[Note], env: Environment) -> None:
    """Tells a `run` above this process of a configure's warnings, which pip would hide."""
    warnings = [note.to_data() for note in notes if note.severity == "warning"]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as channel:  # it may be gone
        channel.connect(env[RUN_SOCKET])
        channel.sendall(_encode(["configure", json.dumps(warnings)], [], []))
        channel.shutdown(socket.SHUT_WR)
        channel.recv(1)


def _answer(listener: Listener, head: list[str], words: list[str], env: list[str]) -> Instruction:
    if head[0] == "configure":
        listener.on_configure([Note.from_data(data) for data in json.loads(head[1])])
        return PASS
    _, program, executable, folder, parent = head
    pairs = (entry.partition("=") for entry in reversed(env))  # getenv() takes the first of two
    variables = Environment({name: value for name, _, value in pairs})
    return listener.on_start(Started(program, executable, folder, parent, words, variables))


def _encode(*lists: Sequence[str]) -> bytes:
    items = (item for each in lists for item in (str(len(each)), *each))
    return b"".join(os.fsencode(item) + b"\0" for item in items)


def _decode(data: bytes) -> list[list[str]]:
    items = [os.fsdecode(item) for item in data.split(b"\0")[:-1]]
    lists = []
    for _ in range(3):
        if not items or len(items) <= int(items[0]):
            raise EOFError
        end = int(items[0]) + 1
        lists.append(items[1:end])
        del items[:end]
    return lists
