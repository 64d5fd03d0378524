"""Finding the HIP compiler, and asking what it can build."""

import os
import re
from collections.abc import Iterator

from ..base.build import GpuBuild
from ..base.notes import ResolveError, bad_input, setting, unmet, warning
from ..base.search import Missed
from ..base.system import System, Task
from ..settings.values import Rank
from .model import Compiler, HipRequest, Toolchains

_ROOTS = ("ROCM_PATH", "ROCM_HOME", "HIP_PATH")
_BIN_FOLDERS = ("llvm/bin", "lib/llvm/bin", "bin")
_COMMON_CHIP = "gfx906"  # every release has it
_KERNEL = "__attribute__((device, used)) void kernel() {}"


def find(request: HipRequest, build: GpuBuild, system: System) -> Toolchains:
    """The build's own compiler, else the named one, else the first of a ROCm that works."""
    if build.compiler:
        return _named(build.compiler, "the build", system)
    if request.hipcxx:
        try:
            return _named(request.hipcxx.text, request.hipcxx.origin, system)
        except ResolveError as failure:
            # A stale HIPCXX must not stop a build that may have no HIP.
            is_left_over = request.hipcxx.rank in (Rank.BUILD_VARIABLE, Rank.BUILD_ENVIRONMENT)
            if not is_left_over or request.implies_use or build.wants_an_answer:
                raise
            return Toolchains(None, (failure.notes[0].message,), tuple(failure.notes))
    attempts: list[str] = []
    for path in dict.fromkeys(_candidates(system)):
        answer = ask(path, system)
        if isinstance(answer, Compiler):
            return _found(answer, *attempts)
        attempts.append(f"{path}: {answer.reason}")
    return Toolchains(attempts=tuple(attempts) or ("no HIP compiler: ROCm is not installed",))


def _named(name: str, origin: str, system: System) -> Toolchains:
    if os.path.isdir(name):
        path = next(_in_root(name, system), None)
    else:
        path = system.which(name) or system.which(name.split()[0])  # HIPCXX may have options
    if path and "hipcc" in os.path.basename(path):
        path = _behind_hipcc(os.path.dirname(path), system) or path
    fix = "give the path of ROCm's clang++, such as /opt/rocm/llvm/bin/clang++"
    if path is None:
        raise bad_input(
            "missing-compiler", f"there is no HIP compiler at {name} (from {origin})", fix
        )
    answer = ask(path, system)
    if isinstance(answer, Missed):
        message = f"{path} (from {origin}) is not a working HIP compiler: {answer.reason}"
        raise unmet("broken-compiler", message, fix)
    return _found(answer)


def _found(compiler: Compiler, *earlier: str) -> Toolchains:
    attempts = (*earlier, f"{compiler.path}: {compiler}")
    if compiler.in_libraries is not None:
        return Toolchains(compiler, attempts)
    message = f"{compiler.path} finds no ROCm device libraries, so it cannot build ordinary kernels"
    fix = "install rocm-device-libs and set ROCM_PATH, or " + setting("hipcxx", "PATH")
    return Toolchains(compiler, attempts, (warning("no-device-libraries", message, fix),))


def _candidates(system: System) -> Iterator[str]:
    """hipconfig comes first, as it does for CMake."""
    if (hipconfig := system.which("hipconfig")) and (
        path := _behind_hipcc(os.path.dirname(hipconfig), system)
    ):
        yield path
    roots = [root for name in _ROOTS if (root := system.env.get(name))]
    for root in (*roots, system.place("/opt/rocm")):
        yield from _in_root(root, system)
    if roots or hipconfig:  # a distribution's ROCm uses the system's clang
        yield from system.which_all("clang++")[:1]


def _in_root(root: str, system: System) -> Iterator[str]:
    paths = (os.path.join(root, folder, "clang++") for folder in _BIN_FOLDERS)
    return filter(None, map(system.which, paths))


def _behind_hipcc(folder: str, system: System) -> str | None:
    said = system.run([os.path.join(folder, "hipconfig"), "--hipclangpath"], seconds=10)
    return system.which(os.path.join(said.out.strip(), "clang++")) if said.out.strip() else None


def ask(path: str, system: System) -> Compiler | Missed:
    compile_hip = [path, "-x", "hip", "--cuda-device-only", f"--offload-arch={_COMMON_CHIP}"]
    compile_hip += ["-nogpuinc", "-S", "-o", "-", "-"]
    planned = Task(lambda: system.run([*compile_hip, "-###"]))
    assembly = Task(lambda: system.run([*compile_hip, "-nogpulib"], stdin=_KERNEL))
    listing = system.run(
        [path, "--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus"]
    )
    said = listing.out + listing.err
    known = frozenset(re.findall(r"^\s+(gfx[\w-]+)", said, re.M))
    version = re.search(r"clang version ([0-9]+)", said)
    if not (known and version):
        return Missed("it lists no gfx targets" if listing.ok else listing.complaint)
    libraries = _device_libraries(planned.result().err, known, system)
    needs_flag = not re.search(r"amdhsa_code_object_version [6-9]", assembly.result().out)
    return Compiler(path, version[1], known, libraries, needs_flag)


def _device_libraries(plan: str, known: frozenset[str], system: System) -> frozenset[str] | None:
    """The processors that they have, from the folder that the compiler's plan names."""
    if "cannot find ROCm device library" in plan:
        return None
    found = re.search(r'"([^"]+)[/\\]oclc_isa_version_\w+\.bc"', plan)
    if found is None:  # they are not kept as one file for each chip
        return known
    names = map(os.path.basename, system.find(found[1], "oclc_isa_version_*.bc"))
    return frozenset(name.replace("oclc_isa_version_", "gfx").removesuffix(".bc") for name in names)
