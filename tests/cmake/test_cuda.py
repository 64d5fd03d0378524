"""archresolve_cuda(), judged by what cuobjdump finds in the built file."""

import os
import shutil

import pytest
from support import tools
from support.cards import A100, B200, H100, P40, RTX3090, RTX4090, RTX5090, THOR, V100
from support.tools import embedded, whole

pytestmark = pytest.mark.slow

PORTABLE = {f"sm_{n}" for n in (75, 80, 86, 89, 90, 100, 120)} | {"compute_120"}
AFTER, BEFORE, FIRST = "call_after_enabling", "call_before_enabling", "call_before_project"
NINJA, MAKE = "Ninja", "Unix Makefiles"


@pytest.mark.parametrize(
    ("cards", "version", "setting", "expected", "code", "cmake", "placement", "generator"),
    [
        ([P40], "12.1", "", whole(61), "", "3.18", AFTER, MAKE),
        ([P40, RTX4090], "12.2", "", whole(61, 89), "", "3.18", BEFORE, NINJA),
        ([V100, RTX4090], "13.0", "", whole(89), "toolkit-too-new", "3.18", FIRST, NINJA),
        ([RTX5090], "12.4", "", {"compute_90"}, "gpu-newer-than-toolkit", "3.22", AFTER, NINJA),
        (["GB10=12.1"], "12.4", "", {"compute_90"}, "gpu-newer-than-toolkit", "3.22", BEFORE, MAKE),
        (["Rubin=10.7"], "13.0", "", whole(103), "gpu-newer-than-toolkit", "3.22", FIRST, NINJA),
        ([THOR], "12.9", "", whole(101), "", "3.24", AFTER, NINJA),
        ([H100], "12.4", "CUDA_FEATURES=wgmma", whole("90a"), "", "3.24", BEFORE, NINJA),
        ([B200], "13.0", "CUDA_FEATURES=tcgen05", whole("100f"), "", "3.24", FIRST, MAKE),
        ([THOR], "13.0", "", whole(110), "", "4.5", AFTER, MAKE),
        ([], "13.0", "", PORTABLE, "no-gpu", "4.5", BEFORE, NINJA),
        ([RTX3090], "13.5", "CUDA_SUPPORTED=80;90", whole(80), "", "4.5", FIRST, NINJA),
        ([A100], "13.5", "CUDA=8.6 9.0+PTX", {"sm_86", *whole(90)}, "gpu-not-covered", "4.5", AFTER, NINJA),  # noqa: E501
    ],
)  # fmt: skip
def test_the_built_file_holds_exactly_the_targets(
    project, gpus, toolkit, cards, version, setting, expected, code, cmake, placement, generator
):
    gpus(*cards)
    toolkit(version)
    built = project(placement, cmake=cmake, generator=generator)
    said = built.configure(*([f"-DARCHRESOLVE_{setting}"] if setting else []))
    assert embedded(built.built("libops.a")) == expected
    assert f"[{code}]" in said if code else "Warning" not in said


@pytest.mark.parametrize(
    ("card", "version", "setting", "words"),
    [
        (V100, "13.0", "CUDA=auto", "12.9 is the last toolkit"),
        (V100, "12.9", "CUDA_FEATURES=bf16", "(sm_70) lacks bf16"),
        (RTX4090, "12.0", "CUDA_FEATURES=fp8", "needs CUDA 12.4"),
        (RTX4090, "13.0", "CUDA=70;89", "cannot build 70"),
        (RTX4090, None, "CUDA=natvie", "did you mean native?"),
        (RTX4090, None, "CUDA_MNI=70", "did you mean ARCHRESOLVE_CUDA_MIN?"),
    ],
)
def test_what_cannot_work_stops_the_configure(
    project, gpus, toolkit, card, version, setting, words
):
    gpus(card)
    toolkit(version)
    assert words in project(FIRST).configure(f"-DARCHRESOLVE_{setting}", fails=True)


@pytest.mark.parametrize(("cmake", "placement"), [("3.22", BEFORE), (None, AFTER)])
def test_precedence_in_one_build_folder(project, gpus, toolkit, monkeypatch, cmake, placement):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(placement, cmake=cmake)

    def gives(*arguments):
        built.configure(*arguments)
        return embedded(built.built("libops.a"))

    assert gives() == whole(89)
    gpus(H100)
    assert gives() == whole(90), "a swapped card is noticed"
    built.write({"pyproject.toml": "[tool.archresolve]\ncuda = '100'"})
    assert gives() == whole(100)
    monkeypatch.setenv("CUDAARCHS", "80")
    assert gives() == whole(80)
    monkeypatch.delenv("CUDAARCHS")
    assert gives() == whole(80), "as CMake does, it remembers CUDAARCHS"
    assert gives("-DCMAKE_CUDA_ARCHITECTURES:STRING=75") == whole(75), (
        "the default's value, but chosen"
    )
    monkeypatch.setenv("ARCHRESOLVE_CUDA", "86")
    assert gives() == whole(86)
    assert gives("-DARCHRESOLVE_CUDA=native") == whole(90)


@pytest.mark.parametrize(("cmake", "placement"), [("3.18", BEFORE), (None, AFTER)])
def test_cudaarchs_counts_on_the_first_configure(
    project, gpus, toolkit, monkeypatch, cmake, placement
):
    gpus(RTX4090)
    toolkit()
    monkeypatch.setenv("CUDAARCHS", "75")
    built = project(placement, cmake=cmake)
    built.configure()
    assert embedded(built.built("libops.a")) == whole(75)


def test_native_works_on_a_cmake_that_lacks_it(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(BEFORE, cmake="3.18")
    built.configure("-DCMAKE_CUDA_ARCHITECTURES=native")
    assert embedded(built.built("libops.a")) == whole(89)


def test_off_leaves_the_flags_alone(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit()
    built = project(BEFORE)
    built.configure("-DCMAKE_CUDA_ARCHITECTURES=OFF", "-DCMAKE_CUDA_FLAGS=-arch=sm_86")
    assert embedded(built.built("libops.a")) == whole(86)


def test_a_setting_lost_from_the_environment_is_a_warning(project, monkeypatch):
    built = project(text="project(p CXX)\ninclude(ArchResolve)\narchresolve_cpu()")
    monkeypatch.setenv("ARCHRESOLVE_CPU", "portable")
    built.configure()
    monkeypatch.delenv("ARCHRESOLVE_CPU")
    assert "ARCHRESOLVE_CPU was set when this folder was last configured" in built.configure()


def test_the_parents_choice_stands_and_the_childs_limits_are_checked(project, gpus, toolkit):
    gpus(RTX3090)
    toolkit()
    built = project("nested")
    built.configure("-DCHILD_MINIMUM=75")
    assert built.cuda_targets() == whole(80)
    assert built.cpu_flags("sum.cpp").count("-march=x86-64-v2") == 1
    assert "-Xcompiler=-march=x86-64-v2" in built.compile_line("kernel.cu")
    said = built.configure("-DCHILD_MINIMUM=90", fails=True)
    assert "80 (from the parent project) is below the minimum, 90" in said


def test_an_old_nvcc_in_front_of_a_newer_one_is_passed_over(project, gpus, monkeypatch):
    gpus(RTX5090, cuda=12090)
    folders = [str(tools.nvcc(version).parent) for version in ("12.0", "12.9")]
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
    built = project(BEFORE)
    assert "[toolkit-switched]" in built.configure()
    assert embedded(built.built("libops.a")) == whole(120)
    built.configure()
    assert built.compile_line("kernel.cu").startswith(str(tools.nvcc("12.9")))


def test_the_toolkit_is_never_switched_once_cuda_is_enabled(project, gpus, monkeypatch):
    gpus(RTX5090, cuda=12090)
    folders = [str(tools.nvcc(version).parent) for version in ("12.0", "12.9")]
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
    built = project(AFTER)
    said = built.configure()
    assert f"delete the build folder and pass -DCMAKE_CUDA_COMPILER={tools.nvcc('12.9')}" in said
    assert built.cuda_targets() == {"compute_90"}


def test_results_and_optional(project, gpus, toolkit):
    gpus(A100, RTX4090)
    toolkit()
    built = project(
        text="""include(ArchResolve)
        archresolve_cuda(OPTIONAL)
        project(p NONE)
        foreach(name FOUND ARCHITECTURES SMS GENCODE)
            message(STATUS "${name}=${ArchResolve_CUDA_${name}}.")
        endforeach()"""
    )
    said = built.configure("-DARCHRESOLVE_CUDA=80-real;90a")
    assert "FOUND=TRUE." in said
    assert "ARCHITECTURES=80-real;90a." in said
    assert "SMS=80;90." in said
    assert "GENCODE=-gencode=arch=compute_80,code=sm_80;-gencode=arch=compute_90a," in said
    assert "FOUND=FALSE." in built.configure("-DARCHRESOLVE_CUDA=off")


def test_clang_as_the_cuda_compiler(project, gpus, tmp_path):
    gpus(RTX4090)
    prefix, root = tools.installed_nvcc("12.4").parents[1], tmp_path / "cuda"
    # clang knows only NVIDIA's own layout, and always includes a header of cuRAND's.
    shutil.copytree(prefix / "targets/x86_64-linux/include", root / "include")
    (root / "include/curand_mtgp32_kernel.h").touch()
    (root / "bin").mkdir()
    for name in ("nvcc", "ptxas", "fatbinary", "nvlink"):
        shutil.copy(prefix / "bin" / name, root / "bin")
    (root / "nvvm").symlink_to(prefix / "nvvm")
    (root / "lib64").symlink_to(prefix / "targets/x86_64-linux/lib")
    built = project(AFTER)
    clang = tools.program("clang++-19")
    built.configure(f"-DCMAKE_CUDA_COMPILER={clang}", f"-DCUDAToolkit_ROOT={root}")
    assert "sm_89" in embedded(built.built("libops.a"))
    said = built.configure("-DARCHRESOLVE_CUDA=35", fails=True)
    assert "clang with CUDA 12.4 cannot build 35" in said


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("archresolve_cuda(MINIMUN 70)", "unknown argument 'MINIMUN'"),
        ("archresolve_cuda(FEATURES)", "FEATURES has no value"),
        ("archresolve_cuda(FEATURES bf61)", "did you mean bf16?"),
        ("archresolve_cpu()", "call it after project()"),
        ("archresolve_cpu_guard(nothing)", "there is no target 'nothing'"),
        ("set(CMAKE_TOOLCHAIN_FILE t)\narchresolve_cuda()", "cannot see the toolchain file"),
        ("set(ArchResolve_PYTHON /no/python)\narchresolve_cuda()", "-DArchResolve_PYTHON=PATH"),
    ],
)
def test_a_wrong_call_names_its_fix(project, call, words):
    assert words in project(text=f"include(ArchResolve)\n{call}\nproject(p NONE)").configure(
        fails=True
    )


def test_a_cards_name_stays_text(project, gpus, toolkit):
    name = 'Card ]=] ${CMAKE_VERSION} ") message(FATAL_ERROR ran) #'
    gpus(f"{name}=8.9")
    toolkit()
    assert (
        name
        in project(text="include(ArchResolve)\narchresolve_cuda()\nproject(p NONE)").configure()
    )


def test_calls_inside_a_function_hold_and_an_earlier_target_is_named(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(
        text="""project(p CXX CUDA)
        include(ArchResolve)
        add_library(earlier earlier.cu)
        function(set_up)
            archresolve_cuda()
            archresolve_cpu(MAXIMUM x86-64-v2)
        endfunction()
        set_up()
        add_library(ops kernel.cu sum.cpp)
        target_compile_options(ops PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=native>)"""
    ).write({"earlier.cu": ""})
    assert "earlier keeps CMake's default architecture, 75" in built.configure()
    for _ in ("by the calls alone", "and under --cmake-args"):
        assert built.cuda_targets() == whole(89)
        assert [f for f in built.cpu_flags("sum.cpp") if "tune" not in f] == ["-march=x86-64-v2"]
        built.apply()
