"""The parts of a CMake build that its targets' flags do not reach."""

import os
import re
from collections.abc import Iterator

from ..base.notes import Note, some, warning
from ..base.system import System
from ..flags.line import Line
from .cmake_project import Project

_FINDCUDA_OBJECT = re.compile(r"(.*_generated_[^/]*)\.(?:o|obj)$")
_FINDCUDA_FLAGS = re.compile(r"^set\((?:CUDA_NVCC_FLAGS|nvcc_flags|CMAKE_HOST_FLAGS) (.*)\)", re.M)


def findcuda_lines(project: Project, system: System) -> Iterator[Line]:
    """FindCUDA writes each nvcc call into a script beside its object, as the project configures."""
    for target in project.compiled:
        for source in target.sources if target.name in project.built else ():
            if found := _FINDCUDA_OBJECT.match(source):
                script = system.read(f"{source}.cmake.pre-gen") or system.read(f"{source}.cmake")
                if script:
                    name = os.path.basename(found[1]).partition("_generated_")[2]
                    yield Line(target.name, name, "CUDA", " ".join(_FINDCUDA_FLAGS.findall(script)))


def external_projects(project: Project) -> list[Note]:
    """For a user who chose."""
    names = sorted(name for name in project.built if project.targets[name].is_external)
    if not names:
        return []
    message = (
        f"{some(names)} is an ExternalProject, a separate build that your choice does not reach"
    )
    fix = "build it by itself with archresolve, or add the output of --cmake-args to its CMAKE_ARGS"
    return [warning("choice-not-reached", message, fix)]
