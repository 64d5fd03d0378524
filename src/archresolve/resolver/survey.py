"""Looking at the world for one request. Each question is asked once, and only if it is needed."""

import functools
from collections.abc import Callable
from typing import TypeVar

from ..base.build import Build, Elsewhere
from ..base.notes import Note
from ..base.search import Search
from ..base.system import System, Task
from ..cpu import compiler
from ..cpu.model import family_name
from ..cuda import detect as cuda_detect
from ..cuda.model import Gpus
from ..cuda.toolchain import Toolkits
from ..machines.model import Fleet, Machine
from ..mlu.model import Mlus
from ..settings.values import Settings
from .request import parse_request

T = TypeVar("T")

_PACKAGERS = {
    "CIBUILDWHEEL": "cibuildwheel",
    "AUDITWHEEL_PLAT": "a manylinux image",
    "CONDA_BUILD": "conda-build",
    "RPM_BUILD_ROOT": "rpmbuild",
    "RPM_PACKAGE_NAME": "rpmbuild",
    "DEB_BUILD_ARCH": "dpkg-buildpackage",
}


class Survey:
    def __init__(self, settings: Settings, build: Build, system: System) -> None:
        self.request = parse_request(settings, build, system)
        self.build, self.system = build, system
        self.toolkits = Toolkits(self.request.cuda.nvcc, build, system)
        self.trails: dict[str, list[str]] = {}
        self._gpu_task: Task[tuple[Gpus, list[Note]]] | None = None
        self._gpu_route = ""

    @functools.cached_property
    def described(self) -> Fleet | None:
        if not self.request.machines:
            return None
        from ..machines.files import read_fleet

        return read_fleet(self.request.machines)

    @functools.cached_property
    def compiler(self) -> compiler.Compiler | None:
        return compiler.find(self.build.cxx, self.request.cpu.cxx, self.system)

    @property
    def compiler_family(self) -> str:
        is_32_bit = "-m32" in self.request.cpu.machine_flags
        own = family_name(self.system.processor)
        return "i686" if is_32_bit else self.compiler.family if self.compiler else own

    @property
    def target_family(self) -> str:
        """The described machines', else the compiler's, else that of the level that was named."""
        if self.described and self.described.cpus:
            return next(iter(self.described.cpus)).family
        request = self.request.cpu
        if self.build.cxx or request.cxx or "-m32" in request.machine_flags:
            return self.compiler_family
        own = family_name(self.system.processor)
        named = (
            [family.name for family in request.choice] if isinstance(request.choice, dict) else []
        )
        return named[0] if named and own not in named else own

    @functools.cached_property
    def elsewhere(self) -> Elsewhere | None:
        """Why this machine is evidently not the target, where no file describes the one that is."""
        if self.described:
            return None
        own = family_name(self.system.processor)
        is_named = self.build.cxx or self.request.cpu.cxx
        if self.build.cross or (is_named and self.compiler_family not in (own, "i686")):
            return Elsewhere("this is a cross build", binding=True)
        for variable, packager in _PACKAGERS.items():
            if self.system.env.get(variable, "0") not in ("", "0"):
                return Elsewhere(f"{variable} is set, as under {packager}", binding=False)
        return None

    @property
    def may_look_here(self) -> bool:
        return self.described is None and not (self.elsewhere and self.elsewhere.binding)

    def start_on_gpus(self) -> Task[tuple[Gpus, list[Note]]]:
        """The driver is the slowest to answer, so it can be asked ahead of need."""
        self._gpu_task = self._gpu_task or Task(self._local_gpus)
        return self._gpu_task

    @property
    def gpus(self) -> tuple[list[Gpus], list[Note]]:
        if not self.may_look_here:
            return self.described.gpus if self.described else [], []
        gpus, notes = self.start_on_gpus().result()
        return [gpus], notes

    @property
    def driver_works(self) -> bool:
        """Whether the cards were named by a driver here, as opposed to the fallback table."""
        return (
            self.may_look_here
            and bool(self.gpus[0][0].cards)
            and self._gpu_route != "fallback table"
        )

    @functools.cached_property
    def cpus(self) -> Fleet:
        if not self.may_look_here:
            return self.described or Fleet()
        from ..cpu.detect import detect

        cpu = self._search("CPU", detect)
        return Fleet((Machine("this machine", cpu.found),), notes=tuple(cpu.notes))

    @functools.cached_property
    def mlus(self) -> list[Mlus]:
        if not self.may_look_here:
            return self.described.mlus if self.described else []
        from ..mlu.detect import detect

        found = self._search("MLU", detect).found
        return [found] if found else []

    def fleet(self) -> Fleet:
        """The target machines, whole."""
        if not self.may_look_here:
            return self.described or Fleet()
        gpus = self._gpu_task.result()[0] if self._gpu_task else None
        machine = self.cpus.machines[0]._replace(gpus=gpus, mlus=next(iter(self.mlus), None))
        return Fleet((machine,))

    def _search(self, part: str, detect: Callable[[System], Search[T]]) -> Search[T]:
        search = detect(self.system)
        self.trails[part] = search.trail
        return search

    def _local_gpus(self) -> tuple[Gpus, list[Note]]:
        search = self._search("GPU", cuda_detect.detect)
        self._gpu_route = search.route
        if search.found is None:
            return Gpus(), search.notes
        from ..cuda.visibility import narrow

        gpus, notes = narrow(search.found, search.route, self.system)
        return gpus, search.notes + notes
