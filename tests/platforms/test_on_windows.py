"""Windows' own CPython, CMake, Ninja, gcc and nvcc, under wine."""

import json
import os
import sys
import zipfile
from pathlib import Path

import pytest
from support import tools
from support.cards import RTX4090

import archresolve

pytestmark = [pytest.mark.slow, pytest.mark.platform, pytest.mark.xdist_group("platforms")]

NEEDS_AVX2 = "#ifndef __AVX2__\n#error the flags did not arrive\n#endif\nint main() {}\n"
FOLDERS = r"py py\Library\bin gcc\Library\mingw-w64\bin tools\cmake\data\bin tools\bin".split()
MINGW = "x86_64-w64-mingw32-g++-posix"
CUDA = r"C:\cuda\nvidia\cu13"
CONFIGURE = "cmake -B b -G Ninja -DCMAKE_CXX_COMPILER_WORKS=1"


def on_windows(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


class Windows:
    def __init__(self, base):
        self.prefix, self.base = tools.installed("windows"), base
        self.wine = tools.program("wine")
        folders = [on_windows(base / "Python311/Scripts"), *(f"C:\\{name}" for name in FOLDERS)]
        self.env = {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=d",
            "WINEPATH": ";".join(folders),
            "LC_ALL": "C.UTF-8",
            "PYTHONUSERBASE": on_windows(base),
            "ARCHRESOLVE_TIMEOUT": "120",
        }

    def run(self, *lines, status=0, **env):
        """Runs a batch file in the working folder, and gives its output as it was written."""
        Path("lines.bat").write_text("\n".join(["@echo off", *lines, ""]), newline="\r\n")
        # Python needs pipes under wine, and wine's services must not hold ours open.
        command = f"set -o pipefail; : | {self.wine} cmd /c lines.bat 2>&1 | cat >said"
        env = {**os.environ, **self.env, **env}
        done = tools.run("bash", "-c", command, check=False, env=env, timeout=600)
        said = Path("said").read_bytes().decode(errors="replace")
        assert (done.returncode, "Traceback" in said) == (status, False), said
        return said


@pytest.fixture(scope="module")
def windows(wheel_for, tmp_path_factory):
    system = Windows(tmp_path_factory.mktemp("windows") / "my user")
    home, wheels = system.prefix / "drive_c/py", tmp_path_factory.mktemp("for-windows")
    probe = ["_probe.cp311-win_amd64.pyd", MINGW, "-static", "-s", f"-I{home}/include"]
    wheel = wheel_for("cp311-cp311-win_amd64", *probe, home / "python311.dll")
    there = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", "-d", wheels]
    tools.run(sys.executable, "-m", "pip", "download", *there, wheel, "scikit-build-core")
    env = {**os.environ, **system.env}
    # One server for all the tests: starting one takes seconds.
    tools.run("bash", "-c", "{ wineserver -p600; wine cmd /c exit; } &>/dev/null", env=env)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(wheels)
        system.run("python -m pip install --user --no-index -f . archresolve scikit-build-core")
    yield system
    tools.run("wineserver", "--kill", env=env, check=False)


def test_the_probe_finds_this_cpu(windows):
    said = windows.run("archresolve -v --cuda off")
    assert "probe: answered" in said
    assert archresolve.resolve(cuda="off").cpu.level in said


def test_the_card_comes_from_nvml_and_the_toolkit_from_a_mixed_case_variable(windows):
    folder = Path("System32")
    folder.mkdir()
    driver = tools.CHECKOUT / "tests/support/driver.cpp"
    tools.run(tools.program(MINGW), "-shared", "-static", driver, "-o", folder / "nvml.dll")
    said = windows.run(
        f"set WINDIR={on_windows('.')}",
        "archresolve --cpu off --requires header:cuda_fp16.h --json 2>nul",
        CUDAToolkit_ROOT=CUDA,
        STANDIN_CARDS=RTX4090,
        STANDIN_CUDA="13000",
        STANDIN_DRIVER="580.88",
    )
    cuda = json.loads(said)["cuda"]
    assert (cuda["architectures"], cuda["toolkit"]["version"]) == (["89"], "13.0")


def test_doctor_asks_for_visual_studio(windows):
    # py-cpuinfo hangs under wine, so doctor waits out the whole time limit.
    env = {"CUDA_PATH": CUDA, "ARCHRESOLVE_TIMEOUT": "15"}
    said = windows.run("archresolve doctor --gpu 4090", status=1, **env)
    assert "Native Tools Command Prompt" in said and "apt " not in said


@pytest.mark.parametrize(
    "lines",
    [
        [
            "setlocal enabledelayedexpansion",
            """for /f "delims=" %%a in ('archresolve --cmake-args') do set A=!A! "%%a" """,
            f"{CONFIGURE} !A!",
        ],
        [f"archresolve run -- {CONFIGURE}"],
        [
            """for /f "delims=" %%a in ('archresolve --print cmake-dir') do set A=%%a""",
            f'{CONFIGURE} -DCALLS=ON "-DCMAKE_MODULE_PATH=%A%"',
        ],
    ],
    ids=["cmake-args", "run", "include"],
)
def test_a_cmake_build_gets_the_flags(windows, sources, lines):
    sources(NEEDS_AVX2, "")
    windows.run(*lines, "cmake --build b", ARCHRESOLVE_CPU="x86-64-v3")
    assert Path("b/a.exe").exists()


def test_the_hook(windows, sources):
    sources(NEEDS_AVX2, 'cpu = "x86-64-v3"')
    build = "from scikit_build_core.build import build_wheel; build_wheel('dist')"
    # With its build folder in wine's C:\users, cmake.exe often crashes, archresolve or not.
    windows.run(f'python -c "{build}"', CMAKE_GENERATOR="Ninja", SKBUILD_BUILD_DIR="b")
    [wheel] = Path("dist").glob("*win_amd64.whl")
    assert "p/a.exe" in zipfile.ZipFile(wheel).namelist()
    assert Path("b/a.exe").exists()


def test_run_starts_a_batch_file_by_its_bare_name(windows):
    tools.tree(".", {"bin/mk.bat": "@echo list=%TORCH_CUDA_ARCH_LIST%\n"})
    said = windows.run(
        f"set PATH={on_windows('bin')};%PATH%", "archresolve run --gpu 4090 -- mk", CUDA_PATH=CUDA
    )
    assert "list=8.9" in said


def test_words_for_bash_have_no_carriage_return_and_no_space(windows):
    assert "\r" not in windows.run("archresolve --cpu off --cmake-args 2>nul")
    said = windows.run("archresolve --cpu off --cmake-args", status=1, MSYSTEM="MINGW64")
    assert "[path-with-space]" in said


def test_a_path_outside_the_code_page_is_an_error(windows):
    Path("张三").symlink_to(windows.base)
    command = "python -m archresolve --cpu off --cmake-args"
    said = windows.run(command, status=1, PYTHONUSERBASE=on_windows("张三"))
    assert "[path-not-printable]" in said
