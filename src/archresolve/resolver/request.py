"""The whole request: every setting, parsed."""

from typing import NamedTuple

from ..base.build import Build
from ..base.system import System
from ..cpu import request as cpu
from ..cuda import request as cuda
from ..settings.table import parse_switch
from ..settings.values import Settings, SettingValue


class Request(NamedTuple):
    settings: Settings
    cuda: cuda.CudaRequest
    cpu: cpu.CpuRequest
    machines: tuple[SettingValue, ...]
    guard: bool
    strict: bool


def parse_request(settings: Settings, build: Build, system: System) -> Request:
    flags = system.env.get("CXXFLAGS", "") if build.cxx_flags is None else build.cxx_flags
    origin = (
        "CXXFLAGS" if flags.strip() == system.env.get("CXXFLAGS", "").strip() else "CMAKE_CXX_FLAGS"
    )

    def switch(name: str) -> bool:
        given = settings.winner(name)
        return given is not None and given.parse(parse_switch)

    return Request(
        settings,
        cuda.parse_request(settings),
        cpu.parse_request(settings, flags, origin, system.exported("CPU_FLAGS") or ""),
        tuple(settings.winners("machine")),
        switch("guard"),
        switch("strict"),
    )
