"""The parts of a CMake build that its targets' flags do not reach."""

import os
import re
from collections.abc import Iterator

from ..base.notes import Note, some, warning
from ..base.system import System
from ..flags.line import Line
from .cmake_project import Project
from .cmake_query import FILE, Query, Text

_FINDCUDA_OBJECT = re.compile(r".*_generated_[^/]*\.(?:o|obj)$")
_FINDCUDA_FLAGS = re.compile(r"^set\((?:CUDA_NVCC_FLAGS|nvcc_flags|CMAKE_HOST_FLAGS) (.*)\)", re.M)


def findcuda_scripts(query: Query, system: System) -> Iterator[Text]:
    """FindCUDA writes each nvcc call into a script beside its object, as the project configures."""
    for target in query.targets:
        for source in filter(_FINDCUDA_OBJECT.match, target.sources):
            paths = (f"{source}.cmake.pre-gen", f"{source}.cmake")
            if path := next(filter(os.path.isfile, paths), None):
                yield Text(FILE, "script", target.name, path, system.read(path) or "")


def findcuda_lines(project: Project) -> list[Line]:
    return [
        Line(
            key.owner,
            _name_of_source(key.source),
            "CUDA",
            " ".join(_FINDCUDA_FLAGS.findall(script)),
        )
        for key, script in project.texts.items()
        if key.scope == FILE and key.owner in project.built
    ]


def _name_of_source(script: str) -> str:
    return re.sub(r".*_generated_|\.o(bj)?\.cmake.*", "", os.path.basename(script))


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
