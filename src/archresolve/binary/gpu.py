"""Judging a file's device code for one card, container by container, as the driver loads it."""

from collections import Counter
from collections.abc import Sequence

from ..cuda.machine import Seat
from ..cuda.releases import RELEASES, Release, driver_for, release_of_ptx
from ..cuda.targets import Suffix
from .fatbin import Container, Entry
from .verdict import Finding, Grade

_MACHINE_CODE, _JIT, _PTX_TOO_NEW, _NO_IMAGE = (
    "machine-code",
    "jit",
    "ptx-too-new",
    "no-kernel-image",
)


def judge(
    loaded: Sequence[Container], relocatable: Sequence[Container], seat: Seat
) -> Finding | None:
    """None without kernels. ``relocatable`` is what a linked file keeps of its -rdc objects."""
    loaded = [container for container in loaded if container.has_code]
    spare = [container for container in relocatable if container.has_code]
    containers = loaded or spare
    if not containers:
        return None

    def finding(grade: Grade, evidence: str, message: str, fix: str = "") -> Finding:
        return Finding("gpu", seat.label, grade, evidence, message, fix)

    if any(not entry.kind for container in containers for entry in container.entries):
        return finding(
            Grade.NOT_JUDGED, "unknown-format", "it holds a kind of device code that is not known"
        )
    outcomes = [_outcome(container, seat) for container in containers]
    if loaded and spare and outcomes.count(_NO_IMAGE) == 1:
        # The device link made one container, and the driver can link their PTX in its place.
        fallback = {_outcome(container, seat, ptx_only=True) for container in spare}
        if _NO_IMAGE not in fallback:
            outcomes[outcomes.index(_NO_IMAGE)] = _PTX_TOO_NEW if _PTX_TOO_NEW in fallback else _JIT
    count = Counter(outcomes)
    rebuild = f"rebuild with ARCHRESOLVE_GPU={seat.capability}"
    newest = _writer([entry for container in (*loaded, *spare) for entry in container.entries])
    failing = [
        c
        for c, outcome in zip(containers, outcomes, strict=True)
        if outcome in (_NO_IMAGE, _PTX_TOO_NEW)
    ]
    is_whole = len(failing) == len(containers)
    # Kernels for one chip or family are always chosen at run time, where others stand beside them.
    if is_whole or count[_PTX_TOO_NEW] or not all(map(_is_special, failing)):
        grade = Grade.FAILS if is_whole else Grade.PROBABLY_FAILS
        share = "" if is_whole else f" in {len(failing)} of {len(containers)} source files"
        if count[_PTX_TOO_NEW]:
            message = f"it has only PTX{share}, too new for the driver (error 222)"
            update = f", or update the driver to {driver_for(newest)}" if newest else ""
            return finding(grade, _PTX_TOO_NEW, message, rebuild + update)
        return finding(
            grade, _NO_IMAGE, f"no kernel image is available{share} (error 209)", rebuild
        )
    if newest and not seat.driver.runs_programs_of(newest):
        message = (
            f"it was built with CUDA {newest}, and the driver runs CUDA up to {seat.driver.cuda}"
        )
        fix = f"update the driver, or rebuild with ARCHRESOLVE_NVCC naming CUDA {seat.driver.cuda}"
        return finding(Grade.PROBABLY_FAILS, "driver-too-old", message, fix)
    aside = f"; {len(failing)} source files are only for other chips" if failing else ""
    if count[_JIT]:
        driver = f", if it runs CUDA {newest}" if newest and not seat.driver.cuda else ""
        return finding(Grade.NOTHING_FOUND, _JIT, f"JIT from PTX by the driver{driver}{aside}")
    return finding(Grade.NOTHING_FOUND, _MACHINE_CODE, f"machine code{aside}")


def _outcome(container: Container, seat: Seat, *, ptx_only: bool = False) -> str:
    gpu = seat.capability
    if not ptx_only and any(entry.target.machine_code_runs_on(gpu) for entry in container.entries):
        return _MACHINE_CODE
    usable = [entry for entry in container.entries if entry.target.ptx_runs_on(gpu)]
    if not usable:
        return _NO_IMAGE
    version = max(usable, key=lambda entry: entry.target).ptx_version
    if version is None or seat.driver.cuda is None:
        return _JIT
    needed = release_of_ptx(version)
    readable = seat.driver.reads_ptx_of(needed) if needed else seat.driver.cuda > max(RELEASES)
    return _JIT if readable else _PTX_TOO_NEW


def _is_special(container: Container) -> bool:
    return all(entry.target.suffix is not Suffix.PLAIN for entry in container.entries)


def _writer(entries: Sequence[Entry]) -> Release | None:
    """The toolkit, as far as the PTX version tells."""
    versions = [entry.ptx_version for entry in entries if entry.ptx_version]
    return release_of_ptx(max(versions)) if versions else None
