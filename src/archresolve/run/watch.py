"""Running a command with every compiler call seen, and gathering what to say afterwards."""

import contextlib
import os
import signal
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, warning
from ..base.search import Missed
from ..base.system import System
from ..cpu import compiler
from ..resolver.decide import as_errors
from ..settings.values import Rank
from . import channel, child, preload, summary
from . import command as run
from .command import Resolved
from .session import Session
from .summary import Seen

_SOCKET_REMOVED = warning(
    "choice-not-reached",
    "the command removed archresolve's temporary folder, so later compiles kept their own flags",
    "give `archresolve run` a TMPDIR that the build does not clean",
)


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
        if folder := _folder_of_named_nvcc(resolved, system):
            env["PATH"] = os.pathsep.join([folder, env.get("PATH", os.defpath)])
            program = System(env).which(command[0]) or program
        words = run.arguments(program, command[1:], resolved.plan, env)
        try:
            status = child.wait_for([program, *words], env)
        except OSError as error:
            raise run.cannot_start(program, error) from None
        if not os.path.exists(socket):
            session.on_configure([_SOCKET_REMOVED])
    seen = session.finish()
    notes = _closing_notes(seen, resolved, system, has_failed=status != 0)
    if resolved.request.strict:
        notes = [(as_errors([note]) or [note])[0] for note in notes]
    if status == 0 and resolved.request.strict and any(n.severity == "error" for n in notes):
        return Ended(1, summary.status_lines(seen, has_failed=False), notes)
    lines = summary.status_lines(seen, has_failed=status != 0)
    return Ended(status, lines, notes, has_failed=status > 0 or status == -signal.SIGILL)


def _folder_of_named_nvcc(resolved: Resolved, system: System) -> str:
    """For a build that calls plain `nvcc`. Not /usr/bin or the like, which would hide much else."""
    named, cuda = resolved.request.gpus["cuda"].nvcc, resolved.plan.cuda
    if not (named and cuda and cuda.toolkit) or named.rank is Rank.BUILD_ENVIRONMENT:
        return ""
    folder, name = os.path.split(cuda.toolkit.compiler)
    has_more = any(system.which(os.path.join(folder, each)) for each in ("python3", "gcc", "cmake"))
    return folder if name == "nvcc" and not has_more else ""


def _closing_notes(
    seen: Seen, resolved: Resolved, system: System, *, has_failed: bool
) -> list[Note]:
    notes: list[Note] = []
    if seen.uses_our_cpu:
        notes += (note for note in resolved.plan.notes if note.code == "cpu-portable")
    # torch asks nvcc for its version, and stops there if that does not suit it.
    if seen.has_torch_extension or (has_failed and seen.has_called_nvcc and not seen.files):
        notes += resolved.for_torch.notes
    cpu = resolved.cpu_goal
    read_march = compiler.march_reader(resolved.cxx, cpu.family, system) if cpu else None
    notes += summary.notes(seen, cpu, read_march, has_failed=has_failed)
    said = {note.message for note in run.opening_notes(resolved, system, sees_calls=True)}
    return list({note.message: note for note in notes if note.message not in said}.values())
