"""FindCUDA writes each nvcc call into a script beside its object, as the project configures."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ..base.notes import Note, note
from ..base.system import System
from ..flags.line import Line
from .outcome import Expectation
from .project import Project
from .records import CMakeTarget, LocatedFlags, Scope

_OBJECT = re.compile(r".*_generated_[^/]*\.(?:o|obj)$")
_FLAGS = re.compile(r"^set\((?:CUDA_NVCC_FLAGS|nvcc_flags|CMAKE_HOST_FLAGS) (.*)\)", re.M)


def scripts(targets: Iterable[CMakeTarget], system: System) -> Iterator[LocatedFlags]:
    for target in targets:
        for source in filter(_OBJECT.match, target.sources):
            paths = (f"{source}.cmake.pre-gen", f"{source}.cmake")
            if path := next(filter(os.path.isfile, paths), None):
                yield LocatedFlags(Scope.FILE, "script", target.name, path, system.read(path) or "")


def lines(project: Project) -> list[Line]:
    """compile_commands.json omits these."""
    found = []
    for location, script in project.flags_at.items():
        if location.scope is Scope.FILE and location.owner in project.built:
            source = re.sub(
                r".*_generated_|\.o(bj)?\.cmake.*", "", os.path.basename(location.source)
            )
            found.append(Line(location.owner, source, "CUDA", " ".join(_FLAGS.findall(script))))
    return found


def notes_under_run(unlisted: Sequence[Line], expectations: Iterable[Expectation]) -> list[Note]:
    if not unlisted or not any(each.rules.name == "cuda" for each in expectations):
        return []
    message = "the project uses FindCUDA, whose files get their targets as they compile"
    fix = "build under the same `archresolve run` too"
    return [note("not-recorded", message, fix).about("FindCUDA")]
