"""Whether HIP code can be built here, and may reach the GPU."""

import os
import tempfile
from collections.abc import Callable

from ..base.notes import Note, error, setting, warning
from ..hip.plan import HipPlan
from .case import Case, Checked

_SOURCE = """
#include <hip/hip_runtime.h>

__global__ void wave(float *x) { *x = sinf(*x); }

int main() {
    float *on_device = nullptr;
    if (hipMalloc(&on_device, sizeof(float)) == hipSuccess) wave<<<1, 1>>>(on_device);
}
"""
_DEVICE = "/dev/kfd"


def check(case: Case, step: Callable[[str], None]) -> Checked:
    hip = case.plan.hip if case.plan else None
    if hip is None:
        return Checked()
    notes = _access(case)
    if hip.compiler is None:
        return Checked([("hipcxx", "none")], notes)
    step(f"compiling a HIP kernel with {hip.compiler}")
    failure = _compile(hip, hip.compiler.path, case)
    result = "does not compile" if failure else "compiles for HIP; not run"
    rows = [("hipcxx", f"{hip.compiler}, {hip.compiler.path}"), ("kernel", result)]
    return Checked(rows, [*notes, *filter(None, [failure])])


def _access(case: Case) -> list[Note]:
    found, device = case.facts.gpus["hip"].devices, case.system.place(_DEVICE)
    if not (found and found.cards) or os.access(device, os.R_OK | os.W_OK):
        return []
    effect = "so HIP code builds and does not run"
    if os.path.exists(device):
        fix = "`sudo usermod -aG render,video $USER`, then log in again"
        return [warning("no-kfd-access", f"you may not open {_DEVICE}, {effect}", fix)]
    fix = "in Docker, pass --device /dev/kfd --device /dev/dri; elsewhere load the amdgpu driver"
    return [warning("no-kfd-access", f"there is an AMD GPU but no {_DEVICE}, {effect}", fix)]


def _compile(hip: HipPlan, compiler: str, case: Case) -> Note | None:
    command = [compiler, *hip.flags, "-x", "hip", "-c", "-o", os.devnull]
    try:
        with tempfile.TemporaryDirectory(prefix="archresolve-") as folder:
            source = os.path.join(folder, "kernel.hip")
            with open(source, "w") as file:
                file.write(_SOURCE)
            built = case.system.run([*command, source], seconds=300)
    except OSError as failure:
        return error("no-temporary-folder", f"clang has nowhere to write: {failure}", "set TMPDIR")
    if built.ok:
        return None
    fix: str = "install ROCm's HIP headers and set ROCM_PATH, or " + setting("hipcxx", "PATH")
    if "'cmath' file not found" in built.err or "standard C++ header" in built.err:
        fix = "install the g++ of the newest gcc on this machine, whose headers clang uses"
    message = (
        f"{hip.compiler} cannot build a small HIP kernel: {built.complaint.replace(folder, '')}"
    )
    return error("kernel-does-not-build", message, fix).about("hip")
