"""The user's, the project's and our own values in an unedited project, over several configures."""

import shlex

import pytest
from support import tools
from support.cards import RTX4090, V100
from support.tools import whole

pytestmark = pytest.mark.slow

OURS = ["-march=x86-64-v2", "-maes"]


def hook():
    """What scikit-build-core is given."""
    folder = tools.CHECKOUT / "cmake/apply"
    return [
        f"-DCMAKE_PROJECT_INCLUDE_BEFORE={folder}/before-project.cmake",
        f"-DCMAKE_PROJECT_INCLUDE={folder}/after-project.cmake",
    ]


def test_nvccs_own_native_is_replaced_and_hard_coded_flags_are_checked(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(
        text="""project(p CUDA)
        set(CMAKE_CUDA_ARCHITECTURES OFF)
        set(CMAKE_CUDA_FLAGS ${FLAG})
        add_library(ops kernel.cu)
        set_source_files_properties(kernel.cu PROPERTIES COMPILE_OPTIONS "${OF_SOURCE}")"""
    )
    for arguments in (["-DFLAG=-arch=native"], ["-DFLAG=", "-DOF_SOURCE=-arch=native"]):
        built.apply(after=arguments)
        assert built.cuda_targets() == whole(89) and "=native" not in built.compile_line(
            "kernel.cu"
        )
    said = built.apply("--cuda-min", "89", after=["-DFLAG=-arch=sm_75", "-DOF_SOURCE="])
    assert "[ptx-only]" in built.verdict() and "[list-breaks-limit]" in said


def test_a_list_that_the_project_caches_is_not_the_users(project, gpus, toolkit, monkeypatch):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(
        text="""set(CMAKE_CUDA_ARCHITECTURES "80;86" CACHE STRING "Its own")
        project(p CUDA)
        add_library(ops kernel.cu)
        add_library(old old.cu)
        set_property(TARGET old PROPERTY CUDA_ARCHITECTURES 75)"""
    ).write({"old.cu": ""})
    built.configure(*hook())
    assert (built.cuda_targets(), built.cuda_targets("old.cu")) == (
        whole(80, 86),
        whole(75),
    )
    monkeypatch.setenv("CUDAARCHS", "86")
    built.configure()
    assert built.cuda_targets() == whole(86)
    assert built.cuda_targets("old.cu") == {"compute_75", "sm_86"}


def test_the_users_list_is_theirs_even_when_it_equals_the_shown_one(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    forced = 'set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "Its own" FORCE)'
    built = project(cmake="4.5", text=f"project(p CUDA)\n{forced}\nadd_library(ops kernel.cu)")
    built.apply(after=["-DCMAKE_CUDA_ARCHITECTURES=89"])
    assert built.cuda_targets() == whole(89)
    gpus(V100)
    built.configure()
    assert built.cuda_targets() == whole(89)
    assert "[outranked]" in built.configure("-DARCHRESOLVE_CUDA=90a")
    assert built.cuda_targets() == whole("90a")


@pytest.mark.parametrize(("level", "has_avx2"), [("x86-64-v2", ""), ("x86-64-v3", "1")])
@pytest.mark.parametrize(
    "variable", ["CMAKE_CXX_FLAGS", "CMAKE_REQUIRED_FLAGS", "CMAKE_REQUIRED_DEFINITIONS"]
)
def test_the_projects_own_checks_see_the_chosen_cpu(project, variable, level, has_avx2):
    built = project(
        text=f"""project(p CXX)
        set({variable} -march=native)
        include(CheckCXXSourceCompiles)
        check_cxx_source_compiles("int main() {{ return __AVX2__; }}" HAS_AVX2)
        message(STATUS "[${{HAS_AVX2}}]")
        add_library(ops sum.cpp)"""
    )
    assert f"-- [{has_avx2}]" in built.apply("--cpu", level)
    assert built.cpu_flags("sum.cpp") == [f"-march={level}"]
    assert "ARCHRESOLVE" not in built.compile_line("sum.cpp")


@pytest.mark.parametrize(
    "lines",
    [
        "add_compile_options($<$<CXX_COMPILER_ID:GNU>:-march=native> $<$<BOOL:0>:/arch:AVX2>)",
        "add_compile_options(-mcpu=native+crypto)",
        "add_compile_options(-march=native $<$<CONFIG:Debug>:-march=core2>)",
        "set(CMAKE_C_FLAGS -march=core2)\nset(CMAKE_CXX_FLAGS -march=native)",
        'set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -march=native" CACHE STRING "" FORCE)',
    ],
)
def test_native_beside_other_flags_is_replaced_alike_on_each_configure(project, lines):
    built = project(text=f"project(p C CXX)\n{lines}\nadd_library(ops sum.cpp)")
    built.write({"pyproject.toml": "[tool.archresolve]\ncpu = 'x86-64-v2+aes'"})
    for _ in range(2):
        built.configure(*hook())
        assert set(built.cpu_flags("sum.cpp")) == set(OURS)


def test_the_projects_own_march_is_lowered_for_a_described_machine(project, tmp_path):
    (tmp_path / "old").write_text("flags : fpu sse2 lm\n")
    built = project(
        text="project(p CXX)\nadd_compile_options(-march=haswell)\nadd_library(a sum.cpp)"
    )
    built.write({"pyproject.toml": f"[tool.archresolve]\nmachine = '{tmp_path}/old'"})
    assert "-march=haswell is lowered to x86-64" in built.configure(*hook())
    assert built.cpu_flags("sum.cpp") == ["-march=x86-64"]


def test_flags_that_archresolve_exported_give_way(project):
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    exports = tools.archresolve("--cpu", "x86-64-v3+aes", "--cuda", "off", "--print", "env").stdout
    command = shlex.join(map(str, built.command(*hook())))
    tools.run("sh", "-c", f"{exports}\nCIBUILDWHEEL=1 ARCHRESOLVE_STRICT=1 {command}")
    assert built.cpu_flags("sum.cpp") == ["-march=x86-64-v2"]


def test_a_required_header_may_be_in_the_projects_own_folders(project):
    text = "project(p CXX)\nadd_library(ops sum.cpp)\ntarget_include_directories(ops PRIVATE ${IN})"
    built = project(text=text)
    built.write({"pyproject.toml": "[tool.archresolve]\nrequires = 'header:a.h'", "inc/a.h": ""})
    assert "found no a.h" in built.configure(*hook(), fails=True)
    built.configure("-DIN=inc")
