"""The examples build for stand-in cards everywhere, and run where there is a real one."""

import shutil
import sys

import pytest
from support import tools
from support.cards import H100, RTX4090, T4
from support.tools import embedded, whole

pytestmark = pytest.mark.slow


def install(name, *before):
    shutil.copytree(tools.CHECKOUT / "examples" / name, name)
    options = ["--no-build-isolation", "--no-deps", "--target", "site", f"./{name}"]
    tools.run(*before, sys.executable, "-m", "pip", "install", *options)


def in_site(code):
    return tools.run(sys.executable, "-c", code, cwd="site").stdout


def test_which_gpu_builds(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit()
    built = project("examples/which_gpu")
    built.configure()
    assert embedded(built.built("which_gpu")) == whole(89)


def test_the_variants_wheel_suits_each_cpu():
    install("variants")
    code = (
        "import fastdot as f; print(f.instructions(), f.dot(bytes([200] * 99), bytes([255] * 99)))"
    )
    for cpu, used in (("Nehalem", "baseline"), ("Haswell", "AVX2")):
        done = tools.emulated(cpu, sys.executable, "-S", "-c", code, cwd="site")
        assert done.stdout == f"{used} -19800\n"
    assert in_site(code).endswith(" -19800\n")


def test_the_extension_builds_and_imports(gpus, toolkit, tmp_path):
    gpus(RTX4090)
    toolkit()
    install("extension")
    [module] = tmp_path.glob("site/which_gpu*.so")
    assert embedded(module) == whole(89)
    assert b"archresolve-guard:1:" in module.read_bytes()
    assert "Runs a kernel" in in_site("import which_gpu; print(which_gpu.ran_as.__doc__)")


def test_the_kernels_build_for_an_old_and_a_new_card_together(project, gpus, toolkit):
    gpus(T4, H100)
    toolkit()
    built = project("examples/kernels")
    built.configure()
    built.build()
    found = {path.name: embedded(path) for path in built.build_dir.rglob("*.cu.o")}
    assert found["plain.cu.o"] == whole(75, 90)
    assert (found["bf16.cu.o"], found["wgmma.cu.o"]) == (
        whole(90),
        whole("90a"),
    )


@pytest.mark.gpu
@pytest.mark.parametrize("hidden", [False, True])
def test_both_kernels_run_as_the_real_card(project, monkeypatch, real_sm, hidden):
    with monkeypatch.context() as during_the_build:
        if hidden:
            during_the_build.setenv("CUDA_VISIBLE_DEVICES", "")
        built = project("examples/which_gpu")
        built.configure()
        program = built.built("which_gpu")
        install("extension")
    said = tools.run(program).stdout, in_site("import which_gpu; print(which_gpu.ran_as())")
    print(f"hidden={hidden}: {said}")
    assert said == (f"ran as sm_{real_sm}\n", f"{real_sm}\n")


@pytest.mark.gpu
@pytest.mark.parametrize(
    "arguments", [[], ["-DARCHRESOLVE_CUDA=portable", "-DCMAKE_CUDA_SEPARABLE_COMPILATION=ON"]]
)
def test_the_kernels_run(project, real_sm, arguments):
    built = project("examples/kernels")
    built.configure(*arguments)
    names = ["plain", *["bf16"] * (int(real_sm) >= 80), *["wgmma"] * (real_sm == "90")]
    assert tools.run(built.built("demo")).stdout == "".join(f"{name}: 16\n" for name in names)


@pytest.mark.gpu
@pytest.mark.parametrize("through", ["the API", "TORCH_CUDA_ARCH_LIST"])
def test_a_torch_extension_runs(real_sm, tmp_path, through):
    pytest.importorskip("torch")
    if through == "the API":
        install("setup_py")
    else:
        source = str(tools.CHECKOUT / "examples/setup_py/doubler.cu")
        load = f"cpp_extension.load('doubler', [{source!r}], build_directory='site')"
        (tmp_path / "site").mkdir()
        code = f"from torch.utils import cpp_extension; {load}"
        tools.archresolve("run", "--", sys.executable, "-c", code)
    code = "import torch, doubler; print(doubler.doubled(torch.ones(3).cuda()).tolist())"
    assert in_site(code) == "[2.0, 2.0, 2.0]\n"
    assert embedded(next(tmp_path.glob("site/doubler*.so"))) == whole(real_sm)


@pytest.mark.gpu
def test_a_torch_extension_for_another_card_works_only_through_run(real_sm, tmp_path):
    pytest.importorskip("torch")
    other = "75" if real_sm.startswith("8") else "80"
    setup = f"""
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
flags = {{"nvcc": ["-gencode", "arch=compute_{other},code=sm_{other}"]}}
extension = CUDAExtension("doubler", ["doubler.cu"], extra_compile_args=flags)
setup(name="doubler", ext_modules=[extension], cmdclass={{"build_ext": BuildExtension}})
"""
    kernel = (tools.CHECKOUT / "examples/setup_py/doubler.cu").read_text()
    code = "import torch, doubler; print(doubler.doubled(torch.ones(3).cuda()).tolist())"
    said = {}
    for way, prefix in (("plain", []), ("run", ["archresolve", "run", "--"])):
        source = tools.tree(tmp_path / way, {"setup.py": setup, "doubler.cu": kernel})
        options = ["--no-build-isolation", "--no-deps", "--no-index", "--target", f"{source}/site"]
        print(tools.run(*prefix, sys.executable, "-m", "pip", "install", *options, source).stderr)
        said[way] = tools.run(sys.executable, "-c", code, cwd=f"{source}/site", check=False).said
    assert "no kernel image is available" in said["plain"]
    assert "[2.0, 2.0, 2.0]" in said["run"]
