"""`archresolve snapshot`: this machine as one line of JSON. With --machine, those machines."""

import socket
from argparse import Namespace

from ..base.system import System
from ..cpu import detect as cpu
from ..cuda import detect as cuda
from ..cuda.model import Gpus
from ..machines import snapshot
from ..machines.files import read_fleet
from ..machines.model import Fleet, Machine
from ..mlu import detect as mlu
from ..output.privacy import anonymise_host
from . import common


def main(arguments: Namespace) -> int:
    files = common.options(arguments)
    fleet = read_fleet(files) if files else _this_machine(System())
    # One write for each line, so that the output of many nodes cannot interleave within one.
    for machine in fleet.machines:
        print(snapshot.dumps(machine) + "\n", end="", flush=True)
    common.show(fleet.notes)
    return 0


def _this_machine(system: System) -> Fleet:
    with system.supervising():
        processor, gpus = cpu.detect(system), cuda.detect(system)  # every card, hidden or not
        name = anonymise_host(socket.gethostname().partition(".")[0], system.env)
        machine = Machine(name, processor.found, gpus.found or Gpus(), mlu.detect(system).found)
    return Fleet((machine,), notes=(*processor.notes, *gpus.notes))
