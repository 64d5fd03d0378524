"""The Python entry point."""

import os
from collections.abc import Sequence

from . import resolver
from .base.build import Build
from .base.system import System
from .base.working_folder import explaining_deleted_folder
from .resolver.plan import Plan
from .settings import sources

_Path = str | os.PathLike[str]
_Words = str | Sequence[str]
_Targets = str | float | Sequence[str | float]


def resolve(
    *,
    cuda: _Targets | None = None,
    hip: _Words | None = None,
    gpu: _Targets | None = None,
    cpu: str | None = None,
    machine: _Path | Sequence[_Path] | None = None,
    cuda_features: _Words | None = None,
    cuda_min: str | float | None = None,
    cuda_supported: _Targets | None = None,
    hip_supported: _Words | None = None,
    cpu_min: _Words | None = None,
    cpu_max: _Words | None = None,
    requires: _Words | None = None,
    nvcc: _Path | None = None,
    hipcxx: _Path | None = None,
    cxx: _Path | None = None,
    guard: bool | None = None,
    strict: bool | None = None,
    **misspelt: object,
) -> Plan:
    """The GPU targets and CPU flags for a build, or ResolveError with the cause and the fix.

    The keywords are the settings, and rank as command-line options do. The environment and the
    nearest pyproject.toml supply the rest. Nothing is printed: show ``plan.notes`` to the user.
    """
    keywords = {name: value for name, value in locals().items() if name != "misspelt"}
    with explaining_deleted_folder():
        own = sources.from_keywords({**keywords, **misspelt})
        system, build = System(), Build()
        return resolver.resolve(sources.gather(own, system.env, build), build, system)
