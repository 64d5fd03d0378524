"""The ways to ask for this machine's CPU."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from enum import Enum
from types import ModuleType

from ..base.notes import note
from ..base.search import Missed, Search, first_answer
from ..base.system import System
from . import pasted
from .model import FAMILIES, Cpu, family_name
from .registers import decode_cpuid, decode_hwcap
from .x86 import X86_64


def load_probe() -> ModuleType | None:
    try:
        return importlib.import_module("archresolve._probe")
    except ImportError:  # a plain source checkout, or one built for another Python
        return None


def from_probe(system: System) -> Cpu | Missed:
    probe = load_probe()
    if system.platform.has_sysctl_cpu:
        return Missed("macOS enables AVX-512 on first use, so the registers under-report")
    if probe is None:
        return Missed("not built")
    if hasattr(probe, "cpuid"):
        cpu = decode_cpuid(probe.cpuid, probe.xcr0())
    elif hasattr(probe, "hwcap"):
        cpu = decode_hwcap(probe.hwcap())
    else:
        return Missed(f"it has no way to ask {system.processor}")
    kernel = from_kernel(system)
    if isinstance(kernel, Missed) or kernel.family != cpu.family or cpu.table is None:
        return cpu
    # The kernel hides features that have errata, while CPUID goes on showing them.
    known = cpu.table.features
    shown = {name for name in cpu.reported if name in kernel.reported or not known[name].in_cpuinfo}
    return Cpu(cpu.family, cpu.name or kernel.name, kernel.reported.difference(known) | shown)


def from_kernel(system: System) -> Cpu | Missed:
    text = system.read(system.place("/proc/cpuinfo")) if system.platform.is_posix else None
    return Missed("cannot be read") if text is None else _only_cpu(text, system)


def from_sysctl(system: System) -> Cpu | Missed:
    if not system.platform.has_sysctl_cpu:
        return Missed("not macOS")
    program = system.which("sysctl", also_in=["/usr/sbin"]) or "sysctl"
    return _only_cpu(system.run([program, "hw.optional", "machdep.cpu"], seconds=5).out, system)


def from_py_cpuinfo(system: System) -> Cpu | Missed:
    spec = importlib.util.find_spec("cpuinfo")
    if spec is None or spec.origin is None:
        return Missed("not installed")
    script = os.path.join(os.path.dirname(spec.origin), "cpuinfo.py")
    output = system.run([sys.executable, script, "--json"], seconds=10)
    import json

    try:
        info = json.loads(output.out)
        cpu = Cpu.from_words(
            family_name(system.processor), info.get("brand_raw", ""), info["flags"]
        )
    except (ValueError, KeyError):
        return Missed(output.complaint if not output.ok else "it listed no features")
    # It never asks whether the OS has enabled AVX, and invents leaf 7 on CPUs that lack it.
    if cpu.table is X86_64 and not {"avx", "osxsave"} <= cpu.reported:
        return cpu._replace(reported=cpu.reported & X86_64.levels["x86-64-v2"])
    return cpu


class Method(Enum):
    PROBE = "probe"
    KERNEL = "/proc/cpuinfo"
    SYSCTL = "sysctl"
    PY_CPUINFO = "py-cpuinfo"


METHODS: dict[Enum, Callable[[System], Cpu | Missed]] = {
    Method.PROBE: from_probe,
    Method.KERNEL: from_kernel,
    Method.SYSCTL: from_sysctl,
    Method.PY_CPUINFO: from_py_cpuinfo,
}


def detect(system: System) -> tuple[Cpu | None, Search]:
    family = family_name(system.processor)
    if family not in FAMILIES:
        return Cpu(family), Search(attempts=("uname: answered",))
    cpu, search = first_answer(METHODS, system)
    if search.method is Method.PY_CPUINFO:
        message = "the CPU was read with py-cpuinfo, which is slow and misses newer features"
        search = search.noting(note("cpu-route-slow", message, "install archresolve with pip"))
    return cpu, search


def _only_cpu(text: str, system: System) -> Cpu | Missed:
    lines = list(dict.fromkeys(text.splitlines()))  # most lines repeat for every core
    cpus = [cpu for cpu in pasted.read(lines).cpus if cpu.family == family_name(system.processor)]
    if not cpus:
        return Missed(f"it lists no {system.processor} features")
    return cpus[0]._replace(reported=frozenset.intersection(*(cpu.reported for cpu in cpus)))
