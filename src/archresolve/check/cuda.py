"""Judging a file's device code for one card, container by container, as the driver loads it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..cuda.model import TargetGpu
from ..cuda.releases import RELEASES, Release, driver_for, release_of_ptx
from ..cuda.targets import Suffix
from .fatbin import Container
from .verdict import Finding, Grade

_MACHINE_CODE, _JIT = "machine-code", "jit"
_PTX_TOO_NEW, _NO_IMAGE = "ptx-too-new", "no-kernel-image"
_MANY_LISTS = 4


class DeviceCode(NamedTuple):
    loaded: Sequence[Container] = ()
    relocatable: Sequence[Container] = ()  # what a linked file keeps of its -rdc objects
    gated: Sequence[frozenset[int]] = ()  # the lists that archresolve_cuda_sources() narrowed to

    @property
    def ptx_version(self) -> tuple[int, int] | None:
        entries = (entry for c in (*self.loaded, *self.relocatable) for entry in c.entries)
        return max((entry.ptx_version for entry in entries if entry.ptx_version), default=None)


def judge(code: DeviceCode, seat: TargetGpu) -> Finding | None:
    """None where the file has no kernel."""
    loaded = [container for container in code.loaded if container.has_code]
    spare = [container for container in code.relocatable if container.has_code]
    containers = loaded or spare
    if not containers:
        return None
    if any(not entry.kind for container in containers for entry in container.entries):
        message = "it holds a kind of device code that is not known"
        return Finding("gpu", seat.label, Grade.NOT_JUDGED, "unknown-format", message)
    outcomes = [_outcome(container, seat) for container in containers]
    if loaded and spare and outcomes.count(_NO_IMAGE) == 1:
        # The device link made one container, and the driver can link their PTX in its place.
        fallback = {_outcome(container, seat, ptx_only=True) for container in spare}
        if _NO_IMAGE not in fallback:
            outcomes[outcomes.index(_NO_IMAGE)] = _PTX_TOO_NEW if _PTX_TOO_NEW in fallback else _JIT
    unserved = [c for c, outcome in zip(containers, outcomes, strict=True) if outcome == _NO_IMAGE]
    excused = len(unserved) < len(containers) and _chosen_at_run_time(unserved, containers, code)
    toolkit = release_of_ptx(code.ptx_version) if code.ptx_version else None
    return Finding("gpu", seat.label, *_verdict(outcomes, excused, toolkit, seat))


def _verdict(
    outcomes: Sequence[str], excused: bool, toolkit: Release | None, seat: TargetGpu
) -> tuple[Grade, str, str, str]:
    rebuild = f"rebuild with ARCHRESOLVE_GPU={seat.capability}"
    failing = outcomes.count(_NO_IMAGE) + outcomes.count(_PTX_TOO_NEW)
    share = f" in {failing} of {len(outcomes)} source files" * (failing < len(outcomes))
    grade = Grade.PROBABLY_FAILS if share else Grade.FAILS
    if _PTX_TOO_NEW in outcomes:
        message = f"it has only PTX{share}, too new for the driver (error 222)"
        update = f", or update the driver to {driver_for(toolkit)}" if toolkit else ""
        return grade, _PTX_TOO_NEW, message, rebuild + update
    if failing and not excused:
        return grade, _NO_IMAGE, f"no kernel image is available{share} (error 209)", rebuild
    if toolkit and not seat.driver.runs_programs_of(toolkit):
        message = (
            f"it was built with CUDA {toolkit}, and the driver runs {seat.driver.cuda} at most"
        )
        fix = f"update the driver, or rebuild with ARCHRESOLVE_NVCC naming CUDA {seat.driver.cuda}"
        return Grade.PROBABLY_FAILS, "driver-too-old", message, fix
    aside = f"; the kernels{share} are only for other chips" if failing else ""
    if _JIT in outcomes:
        driver = f", if the driver runs CUDA {toolkit}" if toolkit and not seat.driver.cuda else ""
        return Grade.NOTHING_FOUND, _JIT, f"JIT from PTX{driver}{aside}", ""
    return Grade.NOTHING_FOUND, _MACHINE_CODE, f"machine code{aside}", ""


def _outcome(container: Container, seat: TargetGpu, *, ptx_only: bool = False) -> str:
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


def _chosen_at_run_time(
    unserved: Sequence[Container], containers: Sequence[Container], code: DeviceCode
) -> bool:
    """Whether the kernels that cannot run were evidently meant for other chips."""
    if len(set(map(_numbers, containers))) >= _MANY_LISTS:  # as in cuBLAS, cuDNN and cuSPARSE
        return True
    return all(
        _numbers(container) in code.gated
        or all(entry.target.suffix is not Suffix.PLAIN for entry in container.entries)
        for container in unserved
    )


def _numbers(container: Container) -> frozenset[int]:
    return frozenset(entry.target.capability.number for entry in container.entries)
