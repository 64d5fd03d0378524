"""`check` against cuobjdump, and on wheels: check.py CUOBJDUMP LIBRARY [WHEEL...]

LIBRARY has to run on an H100, and each WHEEL on x86-64-v3. A pass is the slowest case, since no
walk ends early.
"""

import os
import sys

from timing import ARCHRESOLVE, in_turns, ratio

cuobjdump, library, *wheels = sys.argv[1:]
costs = in_turns(
    {
        "check --gpu": [*ARCHRESOLVE, "check", library, "--gpu", "H100"],
        "cuobjdump -all": [cuobjdump, "-all", library],
        "cuobjdump --list-elf": [cuobjdump, "--list-elf", library],
    },
    rounds=5,
)
ratio(costs, "check --gpu", "cuobjdump -all", "0.33")
ratio(costs, "check --gpu", "cuobjdump --list-elf", "none: that one drops suffixes and PTX")
for wheel in wheels:
    name = f"{os.path.basename(wheel)[:24]}, {os.path.getsize(wheel) / 1e6:.0f} MB"
    in_turns({name: [*ARCHRESOLVE, "check", wheel, "--cpu", "x86-64-v3", "--gpu", "H100"]}, 1)
