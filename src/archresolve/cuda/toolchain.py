"""Finding the toolkit and the host compiler to build with."""

from collections.abc import Callable, Sequence

from ..base.build import GpuBuild
from ..base.system import System
from . import toolkit_choice
from .decide import gpus_to_serve
from .host import choose_host
from .model import Gpus
from .request import CudaRequest
from .toolkit import Toolchains
from .toolkit_search import ToolkitSearch


def find(
    request: CudaRequest, machines: Callable[[], Sequence[Gpus]], build: GpuBuild, system: System
) -> Toolchains:
    """Stops at the first toolkit that fits. It is asked before ``machines``, which may wait."""
    search = ToolkitSearch(request.nvcc, build, system)
    first = search.first()
    if first is None:
        return Toolchains(attempts=tuple(search.attempts))
    host = choose_host(first, build, system)
    gpus, _ = gpus_to_serve(request, machines())
    is_enough = toolkit_choice.suffices(first, request, gpus) and toolkit_choice.suits_torch(
        first, build
    )
    installed = () if is_enough else tuple(search.installed())
    chosen, notes = toolkit_choice.choose(first, installed, request, gpus, build)
    if chosen.compiler != first.compiler:
        host = choose_host(chosen, build, system)
    return Toolchains(
        first, chosen, installed, host, (*search.notes, *notes), tuple(search.attempts)
    )
