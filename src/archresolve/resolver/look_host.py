"""Looking at this machine's CPU and MLUs, and at the compilers that get the CPU flags."""

from ..base.notes import unmet
from ..base.system import System
from ..cpu import compiler
from ..cpu import detect as cpu_detect
from ..cpu.features import Family
from ..cpu.flags import Flags
from ..cpu.model import Compiler
from ..settings.values import Mode, Rank
from . import cpu
from .facts import CPU, Facts, MluFacts
from .request import Request


def at_cpu(facts: Facts, system: System) -> Facts:
    if not facts.purpose.may_look_here:
        return facts
    found, search = cpu_detect.detect(system)
    return facts._replace(cpu=found, cpu_search=search)


def at_mlus(facts: Facts, system: System) -> MluFacts:
    from ..mlu import detect, toolkit  # few answers need them

    neuware = toolkit.find(system)
    if not facts.purpose.may_look_here:
        return MluFacts(neuware=neuware)
    return MluFacts(*detect.detect(system), neuware)


def at_cxx(request: Request, facts: Facts, system: System) -> Compiler | None:
    if facts.cxx or CPU not in facts.parts or request.cpu.mode is Mode.OFF:
        return facts.cxx
    if facts.build.chooses_cxx_later and not request.cpu.cxx and request.cpu.mode is not Mode.FLAGS:
        return None  # what the one on PATH can do may be false of the one that is chosen
    return compiler.find(facts.build.cxx, request.cpu.cxx, system)


def at_compilers(request: Request, facts: Facts, cxx: Compiler | None, system: System) -> Facts:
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


def try_new_host_compilers(request: Request, facts: Facts, family: Family, system: System) -> Facts:
    """A compiler that a GPU's toolchain has brought in has to accept the CPU flags too."""
    if not facts.compilers:
        return facts
    hosts = []
    for found in facts.gpus.values():
        if found.toolchains and found.toolchains.new_host_compiler:
            host = compiler.identify((found.toolchains.new_host_compiler,), system)
            if host.family == family.name:
                hosts.append(host)
    if not hosts:
        return facts
    return try_flags(request, facts._replace(compilers=(*facts.compilers, *hosts)), family, system)


def try_flags(request: Request, facts: Facts, family: Family, system: System) -> Facts:
    """The round between cpu.want() and cpu.settle()."""
    if not facts.compilers:
        return facts
    if request.cpu.mode is Mode.FLAGS:
        own = request.cpu.own_flags
        features = compiler.features_of(facts.compilers[0], family, own, request.cpu.origin, system)
        return facts._replace(cpu_flags=Flags(family.level_of(features), features, own))
    wanted = cpu.want(request, facts, family).features
    native = compiler.Native(request.cpu.tuning)
    if facts.cpu and cpu.is_for_this_cpu(request, facts) and not facts.compilers[0].is_msvc:
        native = compiler.ask_native(facts.compilers[0], family, system)
        if wanted != facts.cpu.features:  # under a limit
            native = compiler.Native(native.tuning)
    flags = compiler.try_flags(wanted, family, facts.compilers, native, system)
    return facts._replace(cpu_flags=flags)
