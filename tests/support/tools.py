"""The real tools. Where one is missing a test skips, or with --require-tools fails."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("TEST_TOOLS", "~/.cache/archresolve-test-tools")).expanduser()
TOOLKITS = ("12.0", "12.1", "12.2", "12.4", "12.9", "13.0", "13.5")
required = False


def _found(path, name):
    if path and os.path.exists(path):
        return Path(path)
    stop = pytest.fail if required else pytest.skip
    return stop(f"{name} is missing; scripts/install-test-tools installs it")


def program(name):
    return _found(shutil.which(name), name)


def nvcc(version):
    layout = "nvidia/cu13/bin" if version.startswith("13") else "bin"  # pip's, or conda's
    return _found(FOLDER / f"cuda-{version}" / layout / "nvcc", f"nvcc {version}")


def cmake(version=None):
    if version is None:
        return program("cmake")
    return _found(FOLDER / f"cmake-{version}/cmake/data/bin/cmake", f"CMake {version}")


def aarch64_cuda_libraries():
    return _found(FOLDER / "cuda-aarch64/nvidia/cu13/lib", "the aarch64 CUDA runtime")


def stub_library(name):
    return _found(FOLDER / "stubs/targets/x86_64-linux/lib/stubs" / name, f"the stub {name}")


def bare_python(version):
    """An interpreter with none of archresolve's dependencies."""
    return _found(FOLDER / f"python-{version}/bin/python", f"Python {version}")


def recorded(name):
    """Third-party dumps and measurements, which are kept beside the checkout and not in it."""
    path = CHECKOUT.parent / "shared" / "data" / name
    return path if path.exists() else pytest.skip(f"the recorded data {name} is not here")


@functools.cache
def has_real_gpu():
    return any(Path("/dev").glob("nvidia[0-9]*"))


def run(*command, check=True, **options):
    """The finished process, with `said` for both of its streams."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, errors="replace", **options
    )
    done.said = done.stdout + done.stderr
    assert "Traceback" not in done.said or not check, done.said
    assert done.returncode == 0 or not check, done.said
    return done


def archresolve(*arguments, status=0, **options):
    done = run(sys.executable, "-m", "archresolve", *arguments, check=False, **options)
    assert (done.returncode, "Traceback" in done.said) == (status, False), done.said
    return done


def embedded(path):
    """The device code in a file according to cuobjdump: {"sm_89", "compute_89"}."""
    local = FOLDER / "cuobjdump/nvidia/cu13/bin/cuobjdump"
    dump = run(local if local.exists() else program("cuobjdump"), "-all", path).stdout
    found = re.findall(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)", dump)
    return {f"{'sm' if kind == 'elf' else 'compute'}_{name}" for kind, name in found}


def whole(*names):
    """What CMake's bare numbers embed."""
    return {f"{kind}_{name}" for name in names for kind in ("sm", "compute")}


def emulated(model, *command, family="x86_64", **options):
    prefix = ["-L", "/usr/aarch64-linux-gnu"] if family == "aarch64" else []
    done = run(program(f"qemu-{family}"), *prefix, "-cpu", model, *command, check=False, **options)
    done.died_of_sigill = done.returncode == -4
    return done


def script(path, body):
    """A shell script standing in for a program that only some hardware has, or a broken one."""
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def tree(root, files):
    for name, text in files.items():
        path = Path(root, name.lstrip("/"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return str(root)


def for_aarch64():
    """CMake's arguments for a cross build."""
    return [
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        f"-DCMAKE_C_COMPILER={program('aarch64-linux-gnu-gcc')}",
        f"-DCMAKE_CXX_COMPILER={program('aarch64-linux-gnu-g++')}",
    ]
