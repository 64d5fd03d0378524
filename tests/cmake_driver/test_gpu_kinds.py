"""Each way in which a real project's GPU targets have gone wrong, judged by cuobjdump."""

import pytest
from support import tools
from support.cards import H100, RTX4090, RTX5090, V100
from support.kinds import Unedited, on_oldest_and_newest
from support.tools import embedded, whole

pytestmark = pytest.mark.slow

ONE = "add_library(a kernel.cu)"


@on_oldest_and_newest
def test_each_targets_own_list_is_narrowed_and_never_lowered(tmp_path, cmake, toolkit):
    toolkit()
    body = f"""{ONE}
        add_library(hopper kernel.cu)
        set_property(TARGET hopper PROPERTY CUDA_ARCHITECTURES 89 90a-real 90a-virtual)
        add_library(older kernel.cu)
        set_property(TARGET older PROPERTY CUDA_ARCHITECTURES 80)
        add_library(in_flags kernel.cu)
        target_compile_options(in_flags PRIVATE "SHELL:-gencode arch=compute_86,code=sm_86"
            "SHELL:-gencode arch=compute_90,code=sm_90")
        add_library(ptx OBJECT kernel.cu)
        set_property(TARGET ptx PROPERTY CUDA_PTX_COMPILATION ON)"""
    built = Unedited(tmp_path, cmake, "CUDA", body)
    said = built.apply_and_build("--gpu", "T4", "--gpu", "H100", "--cpu", "off")
    assert "will not run on T4 (sm_75): in_flags, older\n" in said
    assert embedded(built.build_dir / "liba.a") == whole(75, 90)
    assert embedded(built.build_dir / "libhopper.a") == whole("90a")
    assert embedded(built.build_dir / "libolder.a") == {"compute_80", "sm_90"}
    assert embedded(built.build_dir / "libin_flags.a") == {"sm_90"}


@on_oldest_and_newest
def test_with_no_gpu_native_has_avx2_and_the_projects_default_stands(
    tmp_path, cmake, gpus, toolkit
):
    gpus()
    toolkit()
    body = """string(APPEND CMAKE_CXX_FLAGS " -march=native")
        if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
            set(CMAKE_CUDA_ARCHITECTURES 80 90)
        endif()
        enable_language(CUDA)
        add_library(a v3.cpp kernel.cu)"""
    built = Unedited(tmp_path, cmake, "CXX", body)
    for _ in range(2):
        assert "every common GPU" not in built.apply_and_build()
        assert embedded(built.build_dir / "liba.a") == whole(80, 90)


@on_oldest_and_newest
def test_the_project_sees_plain_numbers_and_the_build_gets_the_exact_list(tmp_path, cmake, toolkit):
    toolkit()
    body = """message("sees [${CMAKE_CUDA_ARCHITECTURES}]")
        set(CMAKE_CUDA_ARCHITECTURES 80-virtual)
        add_library(a kernel.cu)"""
    built = Unedited(tmp_path, cmake, "CUDA", body)
    assert "sees [80;86]" in built.apply_and_build("--cuda", "80-real;86-real")
    assert embedded(built.build_dir / "liba.a") == {"sm_80", "sm_86"}


@on_oldest_and_newest
def test_a_rejected_target_is_dropped_even_before_cuda_is_enabled(tmp_path, cmake, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    body = f"set(CMAKE_CUDA_ARCHITECTURES 60 75-real)\nenable_language(CUDA)\n{ONE}"
    built = Unedited(tmp_path, cmake, "CXX", body)
    assert "[target-dropped]" in built.apply_and_build()
    assert embedded(built.build_dir / "liba.a") == {"sm_75", *whole(89)}


@on_oldest_and_newest
def test_a_changed_compiler_does_not_lose_the_request(tmp_path, cmake):
    built = Unedited(tmp_path, cmake, "CXX", "add_library(a v2.cpp)")
    built.apply("--cpu", "x86-64-v2")
    clang = f"-DCMAKE_CXX_COMPILER={tools.program('clang++-19')}"
    assert "building for any x86-64-v2 CPU" in built.apply_and_build(
        "--cpu", "x86-64-v2", after=[clang]
    )


def test_a_card_that_cannot_be_served_stops_only_a_build_that_is_for_it(tmp_path, gpus, toolkit):
    gpus(V100)
    toolkit("13.0")
    body = f"set(CMAKE_CUDA_ARCHITECTURES ${{OWN}})\nenable_language(CUDA)\n{ONE}"
    built = Unedited(tmp_path, None, "CXX", body)
    said = tools.archresolve("run", "--", *built.command("-DOWN=80")).said
    assert "warning: CUDA 13.0 cannot build for Tesla V100" in said
    assert built.cuda_targets() == whole(80)
    assert (
        "[toolkit-too-new]"
        in tools.archresolve("run", "--", *built.command("-DOWN=native"), status=1).said
    )


def test_a_switch_of_toolkit_is_announced_only_if_it_is_made(tmp_path, gpus, monkeypatch):
    gpus(RTX5090)
    folders = [str(tools.installed_nvcc(version).parent) for version in ("12.4", "12.9")]
    monkeypatch.setenv("PATH", ":".join(folders), prepend=":")
    built = Unedited(tmp_path, None, "CUDA", ONE)
    assert "using that one" not in tools.archresolve("--cmake-args").said
    assert "using that one" not in built.apply(after=["-DCMAKE_CUDA_ARCHITECTURES=120"], fails=True)
    built.build_dir = tmp_path / "another"
    assert "using that one" in built.apply()
    assert "sm_120" in embedded(built.built("liba.a"))


def test_a_word_that_only_the_project_knows_is_left_to_it(tmp_path, gpus, toolkit, monkeypatch):
    gpus(H100)
    toolkit()
    monkeypatch.setenv("CUDAARCHS", "RAPIDS")
    body = f"""if("$ENV{{CUDAARCHS}}" STREQUAL "RAPIDS")
            set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "" FORCE)
            unset(ENV{{CUDAARCHS}})
        endif()
        enable_language(CUDA)
        {ONE}"""
    built = Unedited(tmp_path, None, "CXX", body)
    built.apply()
    assert built.cuda_targets() == whole(80)


@on_oldest_and_newest
def test_a_device_link_gets_targets_that_its_objects_have(tmp_path, cmake, gpus, toolkit):
    gpus()
    toolkit()
    files = {
        "twice.cu": "__device__ int twice(int x) { return 2 * x; }",
        "main.cu": """__device__ int twice(int);
            __global__ void k(int* p) { *p = twice(*p); }
            int main() {}""",
    }
    body = """set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
        add_library(a STATIC twice.cu)
        set_property(TARGET a PROPERTY CUDA_ARCHITECTURES 75-real 80-real)
        add_executable(app main.cu)
        target_link_libraries(app a)
        add_executable(by_hand main.cu twice.cu)
        set_property(TARGET by_hand PROPERTY CUDA_ARCHITECTURES OFF)
        target_compile_options(by_hand PRIVATE -arch=sm_80)
        target_link_options(by_hand PRIVATE $<DEVICE_LINK:-arch=sm_80>)"""
    built = Unedited(tmp_path, cmake, "CUDA", body, files)
    built.apply_and_build()
    assert embedded(built.build_dir / "app") == {"sm_75", "sm_80"}
    built.apply_and_build("--gpu", "H100")
    for name in ("app", "by_hand"):
        assert embedded(built.build_dir / name) - {"compute_90"} == {"sm_90"}


def test_flags_that_allow_only_some_targets_still_compile(tmp_path, toolkit):
    toolkit()
    body = """set(CMAKE_CUDA_ARCHITECTURES OFF)
        foreach(flags "--cubin -arch=sm_80" "-dlto -dc -arch=sm_80" "--ptx -arch=native"
                "-arch=compute_80 -O3 -code=sm_80")
            string(MAKE_C_IDENTIFIER "${flags}" name)
            add_library(${name} OBJECT kernel.cu)
            target_compile_options(${name} PRIVATE "SHELL:${flags}")
        endforeach()"""
    built = Unedited(tmp_path, None, "CUDA", body)
    built.apply_and_build("--gpu", "H100", "--gpu", "T4")
    assert not [line for line in built.lines() if "=native" in line]


@pytest.mark.parametrize(
    ("listed", "expected"),
    [("80 90a", 90), ("${CMAKE_CUDA_ARCHITECTURES}a", "90a")],
    ids=["own", "derived"],
)
def test_an_explicit_list_keeps_only_a_suffix_that_was_added_to_it(
    tmp_path, toolkit, listed, expected
):
    toolkit()
    built = Unedited(tmp_path, None, "CUDA", f"set(CMAKE_CUDA_ARCHITECTURES {listed})\n{ONE}")
    assert ("[suffix-lost]" in built.apply("--cuda", "90")) == (expected == 90)
    assert built.cuda_targets() == whole(expected)
    built.write({"CMakeLists.txt": f"cmake_minimum_required(VERSION 3.19)\nproject(p CUDA)\n{ONE}"})
    built.apply("--cuda", "off")
    assert built.cuda_targets() == set(), "our list does not linger"
