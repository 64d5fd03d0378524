"""Waiting for a command as if it had taken this process's place."""

import ctypes
import os
import resource
import signal
import subprocess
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
    while child.poll() is None:
        info = signal.sigwaitinfo(watched)
        # A terminal signals the whole group, but tells only the session's leader of a hangup.
        is_from_a_process = info.si_code <= 0
        if info.si_signo in _PASSED_ON and (is_from_a_process or info.si_signo == signal.SIGHUP):
            child.send_signal(info.si_signo)
    return child.returncode


def die_of(number: int) -> NoReturn:
    """A shell stops a loop only if its command died of Ctrl-C, and not for a status of 130."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is immune
