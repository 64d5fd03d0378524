"""Executing one instruction of each chosen CPU feature, and asking for a second opinion."""

import sys

from ..base.notes import Note, error, note, setting
from ..cpu import detect
from ..cpu.model import Cpu
from .case import Case, Checked

# A process of its own, since the answer may be SIGILL. The last name printed is the one at fault.
_EXECUTE = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("_probe", sys.argv[1])
probe = importlib.util.module_from_spec(spec)
spec.loader.exec_module(probe)
for feature in sys.argv[2:]:
    print(feature, flush=True)
    probe.execute(feature)
"""


def check(case: Case) -> Checked:
    cpu, plan = case.facts.cpu, case.plan
    if plan is None or cpu is None or cpu.table is None or cpu.table is not plan.cpu.family:
        return Checked()
    executed, notes = _execute(cpu.table.ordered(plan.cpu.feature_set & cpu.features), case)
    other = detect.from_py_cpuinfo(case.system)
    opinion = f"; py-cpuinfo also sees {cpu.level}" if isinstance(other, Cpu) else ""
    if isinstance(other, Cpu) and other.level != cpu.level:
        message = f"py-cpuinfo sees {other.level} where archresolve sees {cpu.level}"
        notes.append(
            note(
                "cpu-second-opinion", message, "if a build dies here, " + setting("cpu", "portable")
            )
        )
        opinion = ""
    return Checked([("features", executed + opinion)], notes)


def _execute(features: list[str], case: Case) -> tuple[str, list[Note]]:
    probe = detect.load_probe()
    if probe is None or not hasattr(probe, "execute"):
        return "not executed, since the probe is not built for that here", []
    output = case.system.run([sys.executable, "-c", _EXECUTE, str(probe.__file__), *features])
    if output.ok:
        return f"all {len(features)} execute", []
    last = (output.out.split() or ["its first feature"])[-1]
    message = f"this CPU reports {last} but cannot execute it: the probe {output.complaint}"
    return f"{last} fails", [error("cpu-feature-fails", message, setting("cpu", "portable"))]
