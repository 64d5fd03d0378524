"""The whole request: every setting, parsed."""

from typing import NamedTuple

from .build import Build
from .cpu import request as cpu
from .cuda import request as cuda
from .given import Given, Settings
from .settings import parse_switch
from .system import System


class Request(NamedTuple):
    settings: Settings
    cuda: cuda.CudaRequest
    cpu: cpu.CpuRequest
    machines: tuple[Given, ...]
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
