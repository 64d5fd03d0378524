"""What every reply has beside its topic's own record: messages, as CMake is to show them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..base.notes import Note, printable, respell
from ..flags.protocol import Answer
from ..settings.table import SETTINGS


class Answered(NamedTuple):
    reply: object = {}  # the topic's record; CMake reads each field as the variable reply_FIELD
    notes: Sequence[Note] = ()
    status: Sequence[str] = ()


class Message(NamedTuple):
    mode: str  # as message() takes it
    key: str  # CMake shows a message once in a configure
    text: str


def status(text: str) -> Message:
    return Message("STATUS", text, f"archresolve: {printable(text)}")


def as_messages(notes: Iterable[Note], *, under_pip: bool) -> list[Message]:
    """The errors come last, as one. A line that starts with a space is not reflowed by CMake."""
    messages, errors = [], []
    for note in notes:
        text = str(for_cmake_users(note, under_pip=under_pip))
        indented = " " + text.replace("\n", "\n ")
        if note.severity == "note":
            messages.append(status(text)._replace(key=note.key))
        elif note.severity == "warning":
            messages.append(Message("WARNING", note.key, indented))
        else:
            errors.append(indented)
    if errors:
        messages.append(Message("FATAL_ERROR", "", "\n".join(errors)))
    return messages


def for_cmake_users(note: Note, *, under_pip: bool) -> Note:
    """Whoever reads the fix is typing a cmake or pip command, which has none of our options."""
    form = "set {}={}" if under_pip else "pass -D{}={}"
    fix = respell(note.fix, lambda name, value: form.format(SETTINGS[name].variable, value))
    return note._replace(fix=fix)


def with_cmake_paths(answer: Answer) -> Answer:
    compiler, root = answer.compiler.replace("\\", "/"), answer.root.replace("\\", "/")
    return answer._replace(compiler=compiler, root=root)
