"""Timing processes in turns, so that a busy moment costs each of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

ARCHRESOLVE = [sys.executable, "-m", "archresolve"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def once(command: Sequence[object]) -> Cost:
    started = time.perf_counter()
    words = list(map(str, command))
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(words)} failed with status {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turns(
    commands: Mapping[str, Sequence[object]], rounds: int, before: Callable[[], object] = list
) -> dict[str, Cost]:
    """The median time and the peak memory of each, after one round that is not counted."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            before()
            costs[name].append(once(command))
    costs = {name: each[1:] for name, each in costs.items()}
    result = {
        name: Cost(statistics.median(c.seconds for c in each), max(c.megabytes for c in each))
        for name, each in costs.items()
    }
    for name, cost in result.items():
        print(f"{name:44}{cost.seconds * 1000:10.0f} ms{cost.megabytes:8.0f} MB")
    return result


def ratio(costs: Mapping[str, Cost], ours: str, peer: str, aim: str) -> None:
    print(f"{ours} / {peer} = {costs[ours].seconds / costs[peer].seconds:.3f} (aim: {aim})")
