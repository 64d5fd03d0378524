"""Looking at the world for one request. Each question is asked only if a part needs it."""

from collections.abc import Collection
from functools import partial
from typing import Any

from ..base.build import Build
from ..base.notes import unmet
from ..base.system import System, Task
from ..cpu import compiler
from ..cpu import detect as cpu_detect
from ..cpu.features import Family
from ..cpu.flags import Flags
from ..cpu.model import Compiler, family_name
from ..machines.local import visible_gpus
from ..machines.vendor import Vendor
from ..mlu import detect as mlu_detect
from ..mlu import toolkit as neuware
from ..settings.sources import unknown_variables
from ..settings.values import Mode, Rank
from . import cpu
from .facts import CPU, DEVICES, REQUIRES, Facts, GpuFacts
from .purpose import purpose_of
from .request import Request


def look(request: Request, build: Build, system: System, parts: Collection[str]) -> Facts:
    with system.supervising():
        facts = _at_purpose(request, build, system, frozenset(parts))
        # A driver is the slowest to answer, so the CPU's rounds run while it does.
        gpus = {v.NAME: Task(partial(_at_gpus, v, request, facts, system)) for v in request.vendors}
        cxx = Task(partial(_at_cxx, request, facts, system))
        facts = _at_this_machine(facts, system)
        if cpu.depends_on_gpus(request, facts):
            facts = facts._replace(gpus={name: task.result() for name, task in gpus.items()})
        if family := cpu.family_of_flags(request, facts):
            facts = _at_compilers(request, facts, cxx.result(), system)
            facts = _try_flags(request, facts, family, system)
        facts = facts._replace(gpus={name: task.result() for name, task in gpus.items()})
        if family and facts.compilers and (hosts := _new_host_compilers(facts, system)):
            facts = facts._replace(compilers=(*facts.compilers, *hosts))
            facts = _try_flags(request, facts, family, system)
        if REQUIRES in parts and request.settings.every("requires"):
            from .requirements.check import check_all

            facts = facts._replace(requirement_notes=check_all(request, facts, system))
    return facts


def _at_purpose(request: Request, build: Build, system: System, parts: frozenset[str]) -> Facts:
    described, values = None, request.machines
    if request.machines:
        from ..machines.files import read_fleet, with_pipes_inlined

        described = read_fleet(request.machines)
        values = tuple(with_pipes_inlined(request.machines, described))
    cxx = None
    describes_cpu = described and any(machine.cpu for machine in described.machines)
    if (build.cxx or request.cpu.cxx) and not describes_cpu:
        cxx = compiler.find(build.cxx, request.cpu.cxx, system)
    own_family = family_name(system.processor)
    purpose = purpose_of(request.cpu, build, described, cxx, own_family, system.env)
    notes = tuple(unknown_variables(system.env))
    return Facts(build, parts, purpose, described, values, cxx, environment_notes=notes)


def _at_this_machine(facts: Facts, system: System) -> Facts:
    facts = facts._replace(neuware=neuware.find(system))
    if not facts.purpose.may_look_here:
        return facts
    found, search = cpu_detect.detect(system)
    mlus, mlu_search = mlu_detect.detect(system)
    return facts._replace(cpu=found, cpu_search=search, mlus=mlus, mlu_search=mlu_search)


def _at_gpus(vendor: Vendor, request: Request, facts: Facts, system: System) -> GpuFacts:
    asked = request.gpus[vendor.NAME]
    is_wanted = vendor.NAME in facts.parts and asked.mode is not Mode.OFF
    needs_devices = (
        (is_wanted and not asked.cards)
        or DEVICES in facts.parts
        or vendor in cpu.depends_on_gpus(request, facts)
    )
    local = None
    if needs_devices and facts.purpose.may_look_here:
        local = Task(partial(visible_gpus, vendor, system))

    def machines() -> list[Any]:
        if local and facts.local_gpus_count(asked):
            devices, _ = local.result()
            return [devices]
        return facts.described.devices(vendor.NAME) if facts.described else []

    toolchains = None
    if is_wanted:
        toolchains = vendor.find_toolchains(asked, machines, facts.build.gpu(vendor.NAME), system)
    return GpuFacts(*local.result(), toolchains) if local else GpuFacts(toolchains=toolchains)


def _at_cxx(request: Request, facts: Facts, system: System) -> Compiler | None:
    if facts.cxx or CPU not in facts.parts or request.cpu.mode is Mode.OFF:
        return facts.cxx
    return compiler.find(facts.build.cxx, request.cpu.cxx, system)


def _at_compilers(request: Request, facts: Facts, cxx: Compiler | None, system: System) -> Facts:
    """Finds every compiler that will get the CPU flags, the C++ one first."""
    build, named, family = facts.build, request.cpu.cxx, facts.purpose.cpu_family
    if cxx is None:
        return facts
    if cxx.family != family:
        if build.cxx or (named and named.rank < Rank.BUILD_VARIABLE):
            message = f"{cxx} builds for {cxx.family}, and the target machine is {family}"
            raise unmet(
                "cpu-family-mismatch", message, "use a toolchain file with a cross compiler"
            )
        return facts._replace(cxx=cxx)  # a toolchain file may yet bring the right one
    others = (compiler.identify(command, system) for command in build.other_compilers)
    return facts._replace(cxx=cxx, compilers=(cxx, *(c for c in others if c.family == family)))


def _new_host_compilers(facts: Facts, system: System) -> list[Compiler]:
    paths = (f.toolchains.new_host_compiler for f in facts.gpus.values() if f.toolchains)
    hosts = (compiler.identify((path,), system) for path in paths if path)
    return [host for host in hosts if host.family == facts.purpose.cpu_family]


def _try_flags(request: Request, facts: Facts, family: Family, system: System) -> Facts:
    """The round between cpu.want() and cpu.settle()."""
    if not facts.compilers:
        return facts
    if request.cpu.mode is Mode.FLAGS:
        own = request.cpu.own_flags
        features = compiler.features_of(facts.compilers[0], family, own, request.cpu.origin, system)
        return facts._replace(cpu_flags=Flags(family.level_of(features), features, own))
    wanted = cpu.want(request, facts, family).features
    native = compiler.Native()
    if facts.cpu and cpu.is_for_this_cpu(request, facts) and not facts.compilers[0].is_msvc:
        native = compiler.ask_native(facts.compilers[0], system)
        if wanted != facts.cpu.features:  # under a limit
            native = compiler.Native(native.tuning)
    flags = compiler.try_flags(wanted, family, facts.compilers, native, system)
    return facts._replace(cpu_flags=flags)
