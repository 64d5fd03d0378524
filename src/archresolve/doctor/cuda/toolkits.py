"""Every toolkit, which one a build would use, and the variables that disagree about it."""

import contextlib
import os
import re

from ...base.notes import Note, ResolveError, error, warning
from ...base.system import System
from ...cuda.toolkit import Toolkit
from ...output.report import Row
from ...resolver.plan import Plan
from ...resolver.survey import Survey


def check(survey: Survey, plan: Plan | None) -> tuple[list[Row], list[Note]]:
    used = plan.cuda.toolkit if plan and plan.cuda else None
    if plan is None:
        with contextlib.suppress(ResolveError):  # already among the notes
            used = survey.toolkits.first
    found = {os.path.realpath(t.compiler): t for t in survey.toolkits.installed()}
    if used and used.compiler:
        found[os.path.realpath(used.compiler)] = used
    rows = [
        ("toolkit", f"CUDA {t.version}, {t.compiler} (from {t.origin})" + ", used" * (t is used))
        for t in found.values()
    ]
    notes = _disagreement(survey.system, found)
    notes += mixed_wheels(used, survey.system) if used else []
    return rows or [("toolkit", "none")], notes


def mixed_wheels(toolkit: Toolkit, system: System) -> list[Note]:
    """pip does not hold nvvm to nvcc's version, and a newer one writes PTX that ptxas refuses."""
    site = os.path.dirname(os.path.dirname(toolkit.root))
    for record in system.find(site, "nvidia_nvvm-*.dist-info") if toolkit.compiler else ():
        version = re.search(r"nvvm-([0-9]+\.[0-9]+)[^/]*$", record)
        if version and version[1] != str(toolkit.release):
            message = (
                f"the pip wheels of nvcc ({toolkit.release}) and nvvm ({version[1]}) do not match"
            )
            pins = " ".join(
                f"'nvidia-{name}=={toolkit.release}.*'" for name in ("nvvm", "cuda-crt")
            )
            return [error("mixed-wheels", message, f"pip install {pins}")]
    return []


def _disagreement(system: System, found: dict[str, Toolkit]) -> list[Note]:
    """``found`` holds every working nvcc by its real path, those two among them."""
    home, on_path = system.env.get("CUDA_HOME"), system.which("nvcc")
    if not home:
        return []
    in_home = system.which(os.path.join(home, "bin", "nvcc"))
    if in_home is None:
        first = next(iter(found.values()), None)
        fix = f"export CUDA_HOME={first.root}" if first else "unset it, or install a toolkit there"
        return [warning("cuda-home-differs", f"CUDA_HOME is {home}, which has no bin/nvcc", fix)]
    paths = (os.path.realpath(nvcc) for nvcc in (on_path, in_home) if nvcc)
    releases = [found[path].release for path in paths if path in found]
    if len(set(releases)) < 2:
        return []
    message = (
        f"CMake uses the nvcc on PATH (CUDA {releases[0]}), "
        f"and torch the one in CUDA_HOME (CUDA {releases[1]})"
    )
    return [warning("cuda-home-differs", message, 'export PATH="$CUDA_HOME/bin:$PATH"')]
