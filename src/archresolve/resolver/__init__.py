"""The resolver: settings -> Request, look() -> Facts, decide() -> Plan."""

from collections.abc import Collection

from ..base.build import Build
from ..base.system import System
from ..cpu.request import NamedCpu
from ..machines.vendors import VENDORS
from ..settings.values import Settings
from . import request
from .decide import decide
from .facts import CPU, MLU, REQUIRES
from .look import look
from .plan import Plan

__all__ = ["EVERYTHING", "decide", "look", "parse_request", "resolve"]

EVERYTHING = frozenset({CPU, MLU, REQUIRES, *(vendor.NAME for vendor in VENDORS)})


def parse_request(settings: Settings, build: Build, system: System) -> request.Request:
    def read_cpu_name(name: str) -> NamedCpu | None:
        from ..cpu import names

        return names.look_up(name, build.cxx, settings.winner("cxx"), system)

    return request.parse(settings, VENDORS, build, system.env, read_cpu_name)


def resolve(
    settings: Settings, build: Build, system: System, parts: Collection[str] = EVERYTHING
) -> Plan:
    """The plan for those parts. The others are neither looked at nor able to fail."""
    asked = parse_request(settings, build, system)
    return decide(asked, look(asked, build, system, parts))
