"""What stands between a program and the GPU."""

import os

from ...base.notes import Note, note, warning
from ...base.system import System
from ...cuda.detect import STUB
from ..case import Case, Checked


def check(case: Case) -> Checked:
    if not case.facts.purpose.may_look_here:
        return Checked()
    system, found = case.system, case.facts.gpus["cuda"]
    gpus, known = found.devices, found.search.notes
    notes = [STUB] if _stub_comes_first(system) else []
    if not case.driver_works and not notes and not any(n.severity == "warning" for n in known):
        notes += _unreachable(system, has_card=bool(gpus.cards))
    toolkit = case.toolkit
    if toolkit and gpus.driver.cuda and gpus.driver.cuda != toolkit.release:
        message = (
            f'nvidia-smi\'s "CUDA Version: {gpus.driver.cuda}" is the most that the driver runs; '
            f"builds use the toolkit, which is {toolkit.release}"
        )
        fix = "nothing to do: a driver runs the programs of older toolkits"
        if not gpus.driver.reads_ptx_of(toolkit.release):
            fix = "build machine code for each card, as archresolve does; PTX needs a newer driver"
        if gpus.driver.runs_programs_of(toolkit.release):
            notes.append(note("driver-is-not-toolkit", message, fix))
    return Checked([], notes)


def _stub_comes_first(system: System) -> bool:
    folders = system.env.paths("LD_LIBRARY_PATH")
    first = next((f for f in folders if os.path.exists(os.path.join(f, "libcuda.so.1"))), None)
    return first is not None and "/stubs/" in os.path.realpath(os.path.join(first, "libcuda.so.1"))


def _unreachable(system: System, *, has_card: bool) -> list[Note]:
    signs = (
        "/.dockerenv",
        "/run/.containerenv",
        "/.singularity.d",
        "/var/run/secrets/kubernetes.io",
    )
    in_container = any(os.path.exists(system.place(sign)) for sign in signs)
    # NVIDIA's images set this variable, and the host's cards show on the PCI bus all the same.
    if in_container and (has_card or "NVIDIA_VISIBLE_DEVICES" in system.env):
        message = "this container was started without the GPU; it can build, but not run, CUDA code"
        fix = "start it with `docker run --gpus all` or `apptainer run --nv`"
        return [warning("container-without-gpu", message, fix)]
    if has_card:
        message = (
            "there is an NVIDIA card but no working driver, so CUDA code builds and does not run"
        )
        return [warning("no-driver", message, "install NVIDIA's driver, then reboot")]
    return []
