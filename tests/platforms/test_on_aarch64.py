"""A real aarch64 CPython under qemu. CMake and the cross compiler run on the host."""

import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
from support import tools

pytestmark = [pytest.mark.slow, pytest.mark.platform, pytest.mark.xdist_group("platforms")]

DOT_PRODUCT = """
#include <arm_neon.h>
int main(int n, char**) {
    return vaddvq_s32(vdotq_s32(vdupq_n_s32(0), vdupq_n_s8(n), vdupq_n_s8(n))) != 16;
}
"""


@pytest.fixture(scope="module")
def installed(wheel_for, tmp_path_factory):
    home, base = tools.installed("python-aarch64"), tmp_path_factory.mktemp("aarch64")
    wheel = wheel_for(
        "cp312-cp312-manylinux2014_aarch64",
        "_probe.cpython-312-aarch64-linux-gnu.so",
        "aarch64-linux-gnu-g++",
        "-fPIC",
        f"-I{home}/include/python3.12",
    )
    there = ["--platform=manylinux2014_aarch64", "--python-version=3.12", "--only-binary=:all:"]
    site = f"--target={base}/lib/python3.12/site-packages"
    tools.run(sys.executable, "-m", "pip", "install", *there, site, wheel, "scikit-build-core")
    # -0 makes the script sys.executable, so that child processes are emulated too.
    qemu = f'{tools.program("qemu-aarch64")} -L /usr/aarch64-linux-gnu -0 "$0"'
    (base / "pyvenv.cfg").write_text(f"home = {home}/bin\n")
    return tools.script(base / "bin/python", f'exec {qemu} {home}/bin/python3.12 "$@"')


@pytest.fixture
def python(installed, monkeypatch, sources):
    """Runs it as a Neoverse N1, unless QEMU_CPU is changed."""
    monkeypatch.setenv("QEMU_CPU", "neoverse-n1")
    monkeypatch.setenv("CXX", "aarch64-linux-gnu-g++")
    monkeypatch.setenv("ARCHRESOLVE_TIMEOUT", "120")
    sources(DOT_PRODUCT, 'cuda = "off"')
    return lambda *arguments: tools.run(installed, *arguments).stdout


def assert_is_for_the_n1(program):
    assert tools.emulated("neoverse-n1", program, family="aarch64").returncode == 0
    assert tools.emulated("cortex-a53", program, family="aarch64").died_of_sigill


@pytest.mark.parametrize(
    ("model", "level", "has", "lacks"),
    [
        ("cortex-a72", "armv8-a", "crc", "lse"),
        ("neoverse-n1", "armv8.2-a", "dotprod", "sve"),
        ("a64fx", "armv8.2-a", "sve", "dotprod"),
    ],
)
def test_the_probe_finds_the_cpu(python, monkeypatch, model, level, has, lacks):
    monkeypatch.setenv("QEMU_CPU", model)
    cpu = json.loads(python("-m", "archresolve", "--json"))["cpu"]
    assert (cpu["level"], has in cpu["features"], lacks in cpu["features"]) == (level, True, False)


def test_the_report(python):
    said = python("-m", "archresolve", "-v")
    assert "probe: answered" in said and "-march=armv8.2-a" in said


@pytest.mark.parametrize("route", ["cmake-args", "run", "include"])
def test_a_cmake_build_is_for_this_cpu(python, installed, route):
    configure = [tools.cmake(), "-B", "b", "-G", "Ninja"]
    if route == "run":
        python("-m", "archresolve", "run", "--", *configure)
    elif route == "cmake-args":
        tools.run(*configure, *python("-m", "archresolve", "--cmake-args").split())
    else:
        folder = python("-m", "archresolve", "--print", "cmake-dir").strip()
        module = [f"-DCMAKE_MODULE_PATH={folder}", f"-DArchResolve_PYTHON={installed}"]
        tools.run(*configure, "-DCALLS=ON", *module)
    tools.run(tools.cmake(), "--build", "b")
    assert_is_for_the_n1("b/a")


def test_the_hook(python):
    python("-c", "from scikit_build_core.build import build_wheel; build_wheel('dist')")
    [wheel] = Path("dist").glob("*aarch64.whl")
    program = zipfile.ZipFile(wheel).extract("p/a")
    os.chmod(program, 0o755)
    assert_is_for_the_n1(program)
