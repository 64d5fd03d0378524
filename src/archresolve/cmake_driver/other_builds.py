"""The parts of a CMake build that its targets' flags do not reach."""

import os
import re
from collections.abc import Iterator

from ..base.notes import Note, note, some, warning
from ..base.system import System
from ..flags.line import Line
from .project import Project
from .query import FILE, Query, Text

_FINDCUDA_OBJECT = re.compile(r".*_generated_[^/]*\.(?:o|obj)$")
_FINDCUDA_FLAGS = re.compile(r"^set\((?:CUDA_NVCC_FLAGS|nvcc_flags|CMAKE_HOST_FLAGS) (.*)\)", re.M)
_UNDER_RUN = "build under the same `archresolve run` too"

FINDCUDA_UNDER_RUN = note(
    "not-recorded",
    "the project uses FindCUDA, whose files get their targets as they compile",
    _UNDER_RUN,
)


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


def external_projects(project: Project, *, is_under_run: bool) -> list[Note]:
    """For a user who chose."""
    names = sorted(name for name in project.built if project.targets[name].is_external)
    if not names:
        return []
    what = f"{some(names)} is an ExternalProject"
    if is_under_run:
        return [note("not-recorded", f"{what}, which gets your choice as it compiles", _UNDER_RUN)]
    message = f"{what}, a separate build that your choice does not reach"
    fix = (
        "build with `archresolve run SETTINGS -- cmake --build`, "
        "or add the output of --cmake-args to its CMAKE_ARGS"
    )
    return [warning("choice-not-reached", message, fix)]
