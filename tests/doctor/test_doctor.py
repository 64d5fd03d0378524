"""Each fault, produced with real tools where it can be, gets its diagnosis."""

import json
import os
import shutil

import pytest
from support import tools
from support.cards import A100
from support.resolving import settings_on, system_here

from archresolve.doctor.diagnose import diagnose

pytestmark = pytest.mark.slow


def doctor(*arguments, status=0):
    said = tools.archresolve("doctor", "--json", "--cuda", "80", *arguments, status=status).stdout
    return {note["code"]: note for note in json.loads(said)["notes"] if note["severity"] != "note"}


def copy_of_wheels(folder):
    """Links in place of files, but for nvcc itself, which finds the others from its own place."""
    nvcc = tools.installed_nvcc("13.0")
    shutil.copytree(nvcc.parents[3], folder, symlinks=True, copy_function=os.symlink)
    root = folder / "nvidia/cu13"
    (root / "bin/nvcc").unlink()
    shutil.copy(nvcc, root / "bin/nvcc")
    return root


@pytest.fixture(autouse=True)
def _a_card(gpus):
    """The stand-in cannot run a kernel, so a test whose kernel builds unplugs it."""
    gpus(A100)
    tools.cmake()


def test_a_healthy_toolkit_gets_no_diagnosis_and_the_screen_no_user_name(
    gpus, tmp_path, monkeypatch
):
    gpus()
    root = copy_of_wheels(tmp_path / "alice/site")
    monkeypatch.setenv("USER", "alice")
    said = tools.archresolve("doctor", "--cuda", "80", "--nvcc", root).said
    assert "compiles and links" in said and "execute" in said
    assert "alice" not in said and "warning" not in said and "error" not in said
    assert said.count("\n") <= 30


def test_a_host_compiler_that_nvcc_refuses(toolkit, monkeypatch):
    toolkit("12.0")
    monkeypatch.setenv("CUDAHOSTCXX", str(tools.program("clang++-19")))
    [note] = doctor(status=1).values()
    assert "unsupported clang version" in note["message"] and "\n" not in note["message"]
    assert "CUDAHOSTCXX=" in note["fix"]


def test_mismatched_wheels_of_nvcc_and_nvvm(tmp_path):
    site, newer = tmp_path / "site", tools.installed_nvcc("13.5").parents[3]
    root = copy_of_wheels(site)
    shutil.rmtree(root / "nvvm")
    (root / "nvvm").symlink_to(newer / "nvidia/cu13/nvvm")
    [record] = newer.glob("nvidia_nvvm-*")
    next(site.glob("nvidia_nvvm-*")).rename(site / record.name)
    [note] = doctor("--nvcc", root, status=1).values()
    assert "nvcc (13.0) and nvvm (13.5)" in note["message"]
    assert "'nvidia-nvvm==13.0.*'" in note["fix"]


@pytest.mark.parametrize(
    ("pattern", "code", "fix"),
    [
        ("nv/target", "missing-cccl", "pip install nvidia-cuda-cccl"),
        ("cuda_runtime.h", "missing-cudart", "pip install nvidia-cuda-runtime"),
        ("lib64", "missing-cudart", "ln -s lib "),
    ],
)
def test_a_toolkit_with_a_part_removed(tmp_path, pattern, code, fix):
    root = copy_of_wheels(tmp_path / "site")
    for path in list(root.rglob(pattern)):
        path.unlink()
    assert fix in doctor("--nvcc", root, status=1)[code]["fix"]


def test_any_other_compiler_error_is_cut_to_its_line(toolkit, tmp_path, monkeypatch):
    toolkit()
    tools.tree(tmp_path, {"include/functional": "#error this library does not suit\n"})
    monkeypatch.setenv("CUDAFLAGS", f"-I{tmp_path}/include")
    message = doctor(status=1)["kernel-does-not-build"]["message"]
    assert message.endswith("#error this library does not suit")


def test_cuda_home_and_an_old_cmake(gpus, monkeypatch):
    gpus()
    folders = (tools.nvcc("12.4").parent, tools.cmake("3.22").parent, os.environ["PATH"])
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("CUDA_HOME", str(tools.installed_nvcc("12.9").parents[1]))
    notes = doctor()
    assert set(notes) == {"cuda-home-differs", "cmake-lacks-native"}
    assert "PATH (CUDA 12.4)" in notes["cuda-home-differs"]["message"]


@pytest.mark.parametrize(
    ("driver", "code"),
    [
        ({"fault": "mismatch"}, "driver-mismatch"),
        ({"fault": "stub"}, "driver-stub"),
        ({"cuda": 11080}, "driver-too-old"),
    ],
)
def test_a_driver_that_cannot_run_the_build(gpus, driver, code):
    gpus(A100, **driver)
    assert list(doctor("--nvcc", "12.9", status=1)) == [code]


def test_the_real_stub_in_front_of_a_working_driver(gpus, tmp_path, monkeypatch):
    gpus(A100)
    (tmp_path / "libcuda.so.1").symlink_to(tools.stub_library("libcuda.so"))
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{os.environ['LD_LIBRARY_PATH']}")
    assert list(doctor("--nvcc", tools.nvcc(), status=1)) == ["driver-stub"]


def test_nvidia_smis_cuda_version_is_told_from_the_toolkits(gpus):
    gpus(A100, cuda=13000)
    said = tools.archresolve("doctor", "--nvcc", "12.4").stdout
    assert '"CUDA Version: 13.0" is the most that the driver runs' in said


@pytest.mark.parametrize(
    ("files", "code"), [({"/.dockerenv": ""}, "container-without-gpu"), ({}, "no-driver")]
)
def test_a_card_that_cannot_be_reached(gpus, tmp_path, files, code):
    gpus()
    card = {"/proc/driver/nvidia/gpus/0/information": "Model: NVIDIA L4\n"}
    tools.tree(tmp_path, {**card, **files})
    system = system_here()
    found = diagnose(settings_on(system, {"nvcc": "12.9", "cpu": "off"}), system, print)
    assert ([note.code for note in found.notes], found.healthy) == ([code], True)


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [("CXX", "/bin/false", "broken-compiler"), ("CUDACXX", "/gone/nvcc", "missing-compiler")],
)
def test_a_bad_compiler_variable_is_one_fault_on_a_whole_screen(monkeypatch, variable, value, code):
    monkeypatch.setenv(variable, value)
    done = tools.archresolve("doctor", status=1)
    assert "A100" in done.stdout and done.said.count(f"[{code}]") == 1


def test_a_named_card_without_its_compiler_is_a_fault():
    said = tools.archresolve("doctor", "--gpu", "MI300X", "--cuda", "off", status=1).said
    assert "error: no HIP compiler" in said


def test_the_kernel_is_not_linked_in_threads(tmp_path):
    """With several architectures, nvcc's links then race, and fail now and then."""
    log, nvcc = tmp_path / "calls", tools.nvcc("13.0")
    wrapper = tools.script(tmp_path / "bin/nvcc", f'echo "$@" >> {log}; exec {nvcc} "$@"')
    assert not doctor("--nvcc", wrapper, "--gpu", "A100")
    compile_, link = (line.split() for line in log.read_text().splitlines() if "/kernel" in line)
    assert "-c" in compile_ and "--threads=0" in compile_ and "--threads=0" not in link
