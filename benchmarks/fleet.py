"""Resolving for 10,000 machines, and for ten times as many."""

import json
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE, in_turns, ratio

from archresolve.cpu.x86 import X86_64

CARDS = ("8.0", "8.6", "8.9", "9.0")


def machine(number: int) -> str:
    features = sorted(X86_64.levels[f"x86-64-v{3 + number % 2}"])
    cpu = {"family": "x86-64", "name": f"CPU {number % 20}", "features": features}
    cards = [{"name": "GPU", "capability": CARDS[number % 4]}] * 4
    nvidia = {"cards": cards, "driver": "580.65.06", "driver_cuda": "13.0"}
    data = {"format": 1, "name": f"node{number}", "cpu": cpu, "nvidia": nvidia}
    return json.dumps(data, separators=(",", ":"))


with tempfile.TemporaryDirectory() as folder:
    commands = {}
    for count in (10_000, 100_000):
        path = Path(folder, f"{count}.jsonl")
        with open(path, "w") as file:
            file.writelines(machine(number) + "\n" for number in range(count))
        commands[f"{count:,} machines"] = [*ARCHRESOLVE, "--machine", path, "--cmake-args"]
    costs = in_turns(commands, rounds=3)
ratio(costs, "100,000 machines", "10,000 machines", "10, and 2 s for 10,000")
