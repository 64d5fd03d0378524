"""The answer, with what it was made from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..base.notes import Note
from ..cpu.plan import CpuPlan
from ..machines.model import Fleet
from ..mlu.model import Neuware
from ..settings.values import SettingValue

if TYPE_CHECKING:
    from ..cuda.plan import CudaPlan
    from ..hip.plan import HipPlan


class Plan(NamedTuple):
    """Public: ``cuda`` and ``hip`` (None without one), ``cpu``, ``notes`` and ``cmake_args()``."""

    gpus: Mapping[str, Any]  # by vendor
    cpu: CpuPlan
    notes: tuple[Note, ...]
    fleet: Fleet
    neuware: Neuware | None
    settings: tuple[SettingValue, ...]
    attempts: tuple[str, ...]  # every method tried

    @property
    def cuda(self) -> "CudaPlan | None":
        return self.gpus.get("cuda")

    @property
    def hip(self) -> "HipPlan | None":
        return self.gpus.get("hip")

    def cmake_args(self) -> list[str]:
        """Arguments that apply the request to any CMake project."""
        from ..apply.cmake_args import for_plan  # a layer above, but this name is public

        return for_plan(self)
