"""What archresolve knows of one project."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...cpu.plan import CpuPlan
from ...cuda.plan import CudaPlan

Options = Mapping[str, str]


class Entry(NamedTuple):
    """A group is a regular expression for every option by which a user could make that choice."""

    name: str  # in its project()
    gpu: Callable[[CudaPlan], Options]
    gpu_group: str = ""
    cuda_switch: str = ""  # the option that turns CUDA on; empty if it cannot be read that early
    gpu_environment: str = ""  # a variable of the group that is read from the environment
    takes_one_architecture: bool = False
    cpu: Callable[[CpuPlan], Options] | None = None
    cpu_group: str = ""
    detects_cpu: bool = True  # left alone, it builds for this machine


class HipEntry(NamedTuple):
    """A project that takes its gfx targets from a variable of its own, if that is defined."""

    name: str  # in its project()
    switch: str  # the option that turns HIP on
    option: str


def plain_numbers(cuda: CudaPlan) -> str:
    """With no suffix and no -real, for a project that does sums with them."""
    return ";".join(map(str, cuda.targets.sms))


def as_cmake_list(cuda: CudaPlan) -> Options:
    """For a project that reads CMake's own variable."""
    return {"CMAKE_CUDA_ARCHITECTURES": cuda.targets.names}


def on_or_off(is_on: bool) -> str:
    return "ON" if is_on else "OFF"
