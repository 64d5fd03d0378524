"""Running a command with every compiler call seen, and gathering what to say afterwards."""

import contextlib
import os
import signal
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, distinct, warning
from ..base.search import Missed
from ..base.system import System
from ..resolver.decide import as_error
from ..resolver.facts import CPU
from . import channel, child, nvcc, preload, summary
from . import command as run
from .command import Resolved
from .session import Session
from .summary import Seen

_SOCKET_REMOVED = warning(
    "choice-not-reached",
    "the command removed archresolve's temporary folder, so later compiles kept their own flags",
    "give `archresolve run` a TMPDIR that the build does not clean",
).about("socket")


class Ended(NamedTuple):
    status: int  # or minus the signal that killed the command
    lines: Sequence[str]
    notes: Sequence[Note]
    has_failed: bool = False  # by itself, and was not stopped


def watch(
    program: str, command: Sequence[str], library: str, resolved: Resolved, system: System
) -> Ended | Missed:
    session = Session(resolved, system)
    if system.env.is_under_run:  # which will now see nothing
        channel.report_configure([], system.env)
    with contextlib.ExitStack() as stack:
        try:
            socket = stack.enter_context(channel.listening(session))
        except OSError as error:
            return Missed(f"no socket can be made in the temporary folder ({error.strerror})")
        env = preload.environment(run.environment(resolved, system), library, socket)
        if folder := nvcc.folder_for_path(resolved, system):
            env["PATH"] = os.pathsep.join([folder, env.get("PATH", os.defpath)])
            program = System(env).which(command[0]) or program
        words = run.arguments(program, command[1:], resolved.plan, env)
        try:
            status = child.wait_for([program, *words], env)
        except OSError as error:
            raise run.cannot_start(program, error) from None
        if not os.path.exists(socket):
            session.on_configure([_SOCKET_REMOVED])
    return _ended(status, session.finish(), resolved, system)


def _ended(status: int, seen: Seen, resolved: Resolved, system: System) -> Ended:
    lines = summary.status_lines(seen, has_failed=status != 0)
    notes = _closing_notes(seen, resolved, system, has_failed=status != 0)
    if resolved.request.strict:
        notes = [as_error(note) for note in notes]
        if status == 0 and any(note.severity == "error" for note in notes):
            return Ended(1, lines, notes)
    return Ended(status, lines, notes, has_failed=status > 0 or status == -signal.SIGILL)


def _closing_notes(
    seen: Seen, resolved: Resolved, system: System, *, has_failed: bool
) -> list[Note]:
    notes: list[Note] = []
    if seen.uses_ours(CPU):
        notes += (note for note in resolved.plan.notes if note.code == "cpu-portable")
    # torch asks nvcc for its version, and stops there if that does not suit it.
    torch_may_have_stopped = has_failed and seen.has_called_nvcc and not seen.compiled
    if seen.has_torch_extension or torch_may_have_stopped:
        notes += resolved.for_torch.notes
    notes += summary.notes(seen, has_failed=has_failed)
    opening = run.opening_notes(resolved, system, sees_calls=True)
    return distinct(notes, said=(note.key for note in opening))
