"""The answer, with what it was made from."""

from typing import NamedTuple

from ..apply import cmake_args
from ..base.notes import Note
from ..cpu.plan import CpuPlan
from ..cuda.plan import CudaPlan
from ..machines.model import Fleet
from ..mlu.toolkit import Neuware
from ..settings.values import SettingValue


class Plan(NamedTuple):
    """Public: ``cuda`` (None without CUDA), ``cpu``, ``notes`` and ``cmake_args()``."""

    cuda: CudaPlan | None
    cpu: CpuPlan
    notes: tuple[Note, ...]
    fleet: Fleet
    neuware: Neuware | None
    given: tuple[SettingValue, ...]
    trail: tuple[str, ...]  # every route tried

    def cmake_args(self) -> list[str]:
        """Arguments that apply the request to any CMake project."""
        arguments = cmake_args.cmake_arguments(self.given)
        if self.cuda is None:
            return arguments
        return [*arguments, *cmake_args.shown(str(self.cuda.targets))]
