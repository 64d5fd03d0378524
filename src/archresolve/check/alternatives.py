"""Telling the files of a package that are loaded from those that may never be."""

import os
import re
from collections.abc import Sequence

from .verdict import Grade, Judged

_VARIANT = (
    r"(?<![a-z])(?:avx\w*?|sse\w*?|fma|amx|vnni|bf16|spr|x86[-_]64[-_]v\d|v[1-4]|x64|noavx|basic"
    r"|baseline|generic|compat|cpu|cu(?:da)?\d+|sm_?\d+[af]?|nehalem|sandybridge|ivybridge"
    r"|haswell|skylakex?|icelake|cascadelake|cooperlake|alderlake|sapphirerapids|zen\d)(?![a-z0-9])"
)


def mark_optional(files: Sequence[Judged]) -> list[Judged]:
    """The files, with ``optional`` set on each that fails but that the package can do without."""
    has_extension = any(file.role == "extension" for file in files)

    def is_avoidable(file: Judged, parts: set[str], visiting: frozenset[str]) -> bool:
        name = os.path.basename(file.name)
        users = [
            other
            for other in files
            if other.name not in visiting
            and any(name.startswith(need) for need in other.needed if need)
        ]
        if users:
            return all(is_avoidable(user, parts, visiting | {user.name}) for user in users)
        if any(_stands_in_for(other, file, parts) for other in files if other.name not in visiting):
            return True
        # Without an extension module, the package can only be loading its libraries by hand.
        # A library of kernels is loaded by hand in any case, as by torch.ops.load_library.
        return file.role == "library" and has_extension and "gpu" not in parts

    def marked(file: Judged) -> Judged:
        parts = {finding.part for finding in file.findings if finding.is_failure}
        if not parts:
            return file
        return file._replace(optional=is_avoidable(file, parts, frozenset({file.name})))

    return [marked(file) for file in files]


def _stands_in_for(other: Judged, file: Judged, parts: set[str]) -> bool:
    """Whether ``other`` is a variant of ``file`` that passes on the parts where that one fails."""
    if other.grade is not Grade.NOTHING_FOUND:
        return False
    same_exports = file.exports != 0 and file.exports == other.exports
    if not same_exports and _stem(other.name) != _stem(file.name):
        return False
    if other.targets and not file.targets:  # a GPU build replaces a CPU one only given a GPU
        parts = parts | {"gpu"}
    passed = {finding.part for finding in other.findings if finding.grade is Grade.NOTHING_FOUND}
    return parts <= passed


def _stem(name: str) -> str:
    """The name without the words that tell variants apart, such as avx2 or cu12."""
    return re.sub(r"[\W_]+", "", re.sub(_VARIANT, "", name.lower()))
