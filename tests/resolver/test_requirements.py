"""`requires`, against real toolkits and compilers."""

import pytest
from support import tools
from support.cards import A100

import archresolve


def unmet(*requires, **keywords):
    with pytest.raises(archresolve.ResolveError) as raised:
        archresolve.resolve(requires=requires, cpu="off", **keywords)
    return raised.value.notes


def test_what_is_there_passes(gpus, toolkit):
    gpus(A100, driver="535.104.05")
    toolkit("12.9")
    requires = [
        "cudart",
        "cccl",
        "cuda==12.9",
        "cuda>12",
        "cuda>=12.9.0,<=12.9",
        "cuda>=11.8,<13",
        "nvidia-driver>=525",
        "header:map",
    ]
    assert archresolve.resolve(requires=requires, cpu="off").notes == ()


def test_everything_unmet_is_reported_at_once_with_its_fix(gpus, tmp_path, monkeypatch):
    gpus(A100, driver="535.104.05")
    # A whole toolkit has cuBLAS, and a distribution's puts it in /usr/include.
    monkeypatch.setenv("CUDACXX", str(tools.installed_nvcc("12.4")))
    monkeypatch.setenv("CXXFLAGS", f"--sysroot={tmp_path}")
    cublas, cuda, driver, header = unmet(
        "cublas", "cuda>=99", "nvidia-driver>=550", "header:no/x.h"
    )
    assert "found no cublas_v2.h in" in cublas.message
    assert "conda-forge libcublas-dev cuda-version=12.4" in cublas.fix
    assert "apt install libcublas-dev-12-4" in cublas.fix
    assert "found CUDA 12.4 at" in cuda.message
    assert "found driver 535.104.05" in driver.message
    assert "CPATH" in header.fix


def test_a_component_needs_its_library_and_its_version(tmp_path, monkeypatch):
    version = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9\n#define CUDNN_PATCHLEVEL 7\n"
    tools.tree(tmp_path, {"include/cudnn.h": "", "include/cudnn_version.h": version})
    monkeypatch.setenv("CUDNN_ROOT", str(tmp_path))
    # With no compiler and no toolkit, whose folders may hold this machine's own cuDNN.
    monkeypatch.setenv("PATH", "")
    assert "but no libcudnn" in unmet("cudnn", nvcc="12.9")[0].message
    tools.tree(tmp_path, {"lib/libcudnn.so.8": ""})
    assert "found version 8.9.7" in unmet("cudnn>=9", nvcc="12.9")[0].message


@pytest.mark.parametrize(("variable", "form"), [("CPATH", "{}"), ("CXXFLAGS", "-isystem {}")])
def test_a_header_is_asked_of_the_compiler(tmp_path, monkeypatch, variable, form):
    tools.tree(tmp_path, {"vendor/my/lib.h": ""})
    assert len(unmet("header:my/lib.h")) == 1
    monkeypatch.setenv(variable, form.format(tmp_path / "vendor"))
    assert archresolve.resolve(requires="header:my/lib.h", cuda="off").notes == ()


def test_a_driver_cannot_be_checked_where_there_is_none(gpus):
    gpus()
    plan = archresolve.resolve(requires="nvidia-driver>=525", cuda="off")
    assert [note.code for note in plan.notes] == ["requirement-unchecked"]
