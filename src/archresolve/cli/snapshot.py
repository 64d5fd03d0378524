"""`archresolve snapshot`: this machine as one line of JSON. With --machine, those machines."""

import socket
from argparse import Namespace

from ..base.system import System
from ..machines import snapshot
from ..machines.files import read_fleet
from ..machines.local import this_machine
from ..output.privacy import anonymise_host
from . import common


def main(arguments: Namespace) -> int:
    files = common.options(arguments)
    if files:
        fleet = read_fleet(files)
    else:
        system = System()
        fleet = this_machine(
            anonymise_host(socket.gethostname().partition(".")[0], system.env), system
        )
    # One write for each line, so that the output of many nodes cannot interleave within one.
    for machine in fleet.machines:
        print(snapshot.dumps(machine) + "\n", end="", flush=True)
    common.show(fleet.notes)
    return 0
