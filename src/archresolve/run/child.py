"""Waiting for a command as if it had taken this process's place."""

import ctypes
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

_PASSED_ON = {
    signal.SIGHUP,
    signal.SIGINT,
    signal.SIGQUIT,
    signal.SIGTERM,
    signal.SIGALRM,
    signal.SIGUSR1,
    signal.SIGUSR2,
}
_PR_SET_PDEATHSIG = 1
# A signal to the whole process group, such as Ctrl-C, has reached the command already. Only another
# member of the group can tell that it was one. This one has our mask, so signals wait for it.
_WITNESS = """
import os, signal
while number := os.read(0, 1):
    os.write(1, bytes([signal.sigtimedwait(set(number), 0.05) is not None]))
"""


def wait_for(command: Sequence[str], env: Mapping[str, str]) -> int:
    """Its status, or minus the signal that killed it. Those signals stay blocked afterwards."""
    watched = {signal.SIGCHLD, *_PASSED_ON}
    on_child = signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if ignored, there is no status
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, watched)
    prctl = ctypes.CDLL(None).prctl

    def in_child() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # the one signal that cannot be passed on
        signal.signal(signal.SIGCHLD, on_child)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    # It keeps the process group, the terminal and every open file, make's jobserver among them.
    child = subprocess.Popen(command, env=env, close_fds=False, preexec_fn=in_child)
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    python = [sys.executable, "-I", "-S", "-c", _WITNESS]
    with subprocess.Popen(python, 0, stdin=pipe, stdout=pipe, stderr=nowhere) as witness:
        while child.poll() is None:
            number = signal.sigwait(watched)
            if number in _PASSED_ON and not _has_received(witness, number):
                child.send_signal(number)
        witness.kill()
    return child.returncode


def _has_received(witness: "subprocess.Popen[bytes]", number: int) -> bool:
    assert witness.stdin and witness.stdout
    try:
        witness.stdin.write(bytes([number]))
    except BrokenPipeError:
        return False
    return witness.stdout.read(1) == b"\1"


def die_of(number: int) -> NoReturn:
    """A shell stops a loop only if its command died of Ctrl-C, and not for a status of 130."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is immune
