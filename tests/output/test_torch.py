"""TORCH_CUDA_ARCH_LIST and the advice fit the installed torch."""

import os
import re
from pathlib import Path

import pytest
from support import tools
from support.run import codes

# It rules out no toolkit, and stands in front of any torch that this machine has.
FOR_THE_CPU = ("2.11.0+cpu", None)


@pytest.fixture
def torch(monkeypatch):
    """A torch's files, as far as they are read. It cannot be imported."""

    def install(version, cuda, parser=""):
        files = {
            "torch/__init__.py": "raise SystemExit('imported')",
            "torch/version.py": f"__version__ = {version!r}\ncuda: Optional[str] = {cuda!r}\n",
            "torch/utils/cpp_extension.py": parser,
        }
        monkeypatch.setenv("PYTHONPATH", tools.tree(Path("site").absolute(), files))

    return install


def printed(settings, status=0):
    return tools.archresolve("--print", "torch-arch-list", *settings.split(), status=status)


@pytest.mark.parametrize(
    ("version", "cuda", "settings", "expected", "severity"),
    [
        ("1.13.1+cu117", "11.7", "--gpu 4060 --nvcc 11.8", "8.6+PTX", "note"),
        ("1.13.1", "11.7", "--gpu H100 --nvcc 11.8", "8.6+PTX", "warning"),
        ("2.1.0", "12.1", "--gpu H100 --cuda-features wgmma --nvcc 12.4", "9.0+PTX", "warning"),
        ("2.13.0", "13.0", "--gpu 10.7 --nvcc 13.5", "10.3+PTX", "note"),
        ("2.9.0", "12.8", "--gpu 10.1 --nvcc 12.9", "10.0+PTX", "warning"),
        ("2.8.0", "12.8", "--gpu 10.1 --nvcc 12.9", "10.1+PTX", None),
        ("2.14.0", "13.0", "--gpu B200 --cuda-features fp4 --nvcc 13.5", "10.0a", None),
        ("2.14.0", "13.0", "--cuda 100f --nvcc 13.0", "10.0a;10.3a", None),
    ],
)
def test_the_list(torch, version, cuda, settings, expected, severity):
    torch(version, cuda)
    done = printed(settings)
    assert done.stdout.strip() == expected
    assert codes(done.stderr, severity or r"\w+") == ["torch-lacks-target"] * bool(severity)


def test_torchs_own_list_comes_before_the_table(torch):
    torch("2.0.0", "12.1", "supported_arches = ['8.0',\n    '12.0']\n")
    assert printed("--gpu 5090 --gpu L4 --nvcc 12.9").stdout.strip() == "8.0+PTX;12.0+PTX"


def test_env_and_run_export_the_fitted_list(torch):
    torch("1.13.1", "11.7")
    settings = ["--gpu", "4060", "--nvcc", "11.8"]
    assert "TORCH_CUDA_ARCH_LIST=8.6+PTX" in tools.archresolve(*settings, "--print", "env").stdout
    assert "TORCH_CUDA_ARCH_LIST=8.6+PTX" in tools.archresolve("run", *settings, "--", "env").stdout


def test_a_toolkit_of_another_major(torch, gpus):
    torch("2.11.0", "13.0")
    said = printed("--gpu A100 --nvcc 12.4").stderr
    assert codes(said, "warning") == ["torch-toolkit-differs"]
    assert re.search("install CUDA 13.0|CUDA 13.. is installed", said)
    for what in ("torch-arch-list", "env"):
        tools.archresolve("--gpu", "A100", "--nvcc", "12.4", "--strict", "--print", what, status=1)
    assert "install CUDA" not in printed("--gpu V100 --nvcc 12.4").stderr
    gpus("NVIDIA A100=8.0", cuda=12040, driver="550.54.14")
    assert "install CUDA" not in printed("--nvcc 12.4").stderr


def test_advice_keeps_to_what_torch_can_use(torch):
    torch("2.6.0", "12.4")
    said = printed("--gpu 5090 --nvcc 12.4").stderr
    assert "install CUDA 12.8 or a later 12.x" in said and "needs a newer torch too" in said
    torch("2.11.0", "13.0")
    said = printed("--gpu V100 --nvcc 13.0", status=1).stderr
    assert "install a torch that was built with CUDA 12, install CUDA 12.9" in said


def test_advice_keeps_to_what_the_driver_can_use(torch, gpus):
    torch(*FOR_THE_CPU)
    gpus("NVIDIA L4=8.9", cuda=11080, driver="520.61.05")
    said = printed("--cuda-features fp8 --nvcc 11.8", status=1).stderr
    assert "update the driver to 550 or newer, install CUDA 12.4 or a later 12.x" in said


@pytest.mark.slow
def test_no_switch_to_a_toolkit_that_torch_refuses(torch, monkeypatch):
    monkeypatch.setenv("PATH", f"{tools.nvcc('12.4').parent}:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_PATH", str(tools.nvcc("13.0").parents[1]))
    torch(*FOR_THE_CPU)
    assert "set CUDA_HOME=" in printed("--gpu 5090").stderr
    torch("2.8.0", "12.8")
    assert "CUDA 13" not in printed("--gpu 5090").stderr
