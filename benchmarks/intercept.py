"""What `run` adds to each compile and to each other process, against a bare start of Python."""

import os
import sys
import tempfile
from pathlib import Path

from timing import ARCHRESOLVE, in_turns

RUN = [*ARCHRESOLVE, "run", "--cpu", "x86-64-v2"]


def added(command: str, times: int) -> float:
    """Seconds for each start. Two lengths of loop are compared, so that run's own start cancels."""
    costs = in_turns(
        {
            f"{name}, {count} times": [
                *RUN,
                *options,
                *("--", "sh", "-ec", f"for _ in $(seq {count}); do {command}; done"),
            ]
            for name, options in (("seen", []), ("not seen", ["--no-intercept"]))
            for count in (1, times + 1)
        },
        rounds=9,
    )
    seen_once, seen, unseen_once, unseen = (cost.seconds for cost in costs.values())
    return ((seen - seen_once) - (unseen - unseen_once)) / times


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("a.c").write_text("int a;")
    bare = in_turns({"python -I -S": [sys.executable, "-I", "-S", "-c", ""]}, rounds=30)
    [python] = (cost.seconds for cost in bare.values())
    compile_ = added("cc -march=native -O2 -Wall -DA=1 -Iinclude -c a.c -o a.o", 50)
    print(f"a compile gains {compile_ * 1000:.1f} ms, {compile_ / python:.2f} of a start (aim: 3)")
    print(f"another process gains {added('/bin/true', 2000) * 1000:.2f} ms (aim: 1)")
