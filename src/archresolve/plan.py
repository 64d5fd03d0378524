"""The answer, with what it was made from."""

from typing import NamedTuple

from . import handoff
from .cpu.plan import CpuPlan
from .cuda.plan import CudaPlan
from .given import Given
from .machine import Fleet
from .mlu.toolkit import Neuware
from .notes import Note


class Plan(NamedTuple):
    """Public: ``cuda`` (None without CUDA), ``cpu``, ``notes`` and ``cmake_args()``."""

    cuda: CudaPlan | None
    cpu: CpuPlan
    notes: tuple[Note, ...]
    fleet: Fleet
    neuware: Neuware | None
    given: tuple[Given, ...]
    trail: tuple[str, ...]  # every route tried

    def cmake_args(self) -> list[str]:
        """Arguments that apply the request to any CMake project."""
        arguments = handoff.cmake_arguments(self.given)
        if self.cuda is None:
            return arguments
        return [*arguments, *handoff.shown(str(self.cuda.targets))]
