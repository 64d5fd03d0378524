"""Applying the answer to projects that never mention archresolve."""

import os

import pytest
from support import tools
from support.cards import P40, RTX4090, V100
from support.tools import embedded, whole

pytestmark = pytest.mark.slow

NATIVE = [
    "plain.c",
    "no_march.cpp",
    "target_option.cpp",
    "generator_expression.cpp",
    "interface_option.cpp",
    "source_property.cpp",
    "subdirectory.cpp",
    "beside_own_source.cpp",
]
OURS = ["-march=x86-64-v2", "-maes"]


@pytest.mark.parametrize(("cmake", "generator"), [("3.22", "Unix Makefiles"), ("4.5", "Ninja")])
def test_both_natives_are_replaced(project, gpus, toolkit, cmake, generator):
    gpus(P40, RTX4090)
    toolkit("12.9")
    built = project("both_natives", cmake=cmake, generator=generator)
    assert "the project sees [61;89]" in built.apply()
    assert embedded(built.built("libops.a")) == whole(61, 89)
    assert built.cpu_flags("sum.cpp") == tools.archresolve("--print", "cpu-flags").stdout.split()
    assert "-O2" in built.compile_line("sum.cpp")

    gpus(P40)
    tools.run(built.cmake, built.build_dir)
    assert built.cuda_targets() == whole(61), "the list that was shown is not a choice"
    built.apply("--gpu", "A100")
    assert built.cuda_targets() == whole(80)
    built.apply()
    assert built.cuda_targets() == whole(61), "an earlier request does not linger"


def test_with_no_gpu_native_becomes_portable(project, gpus, toolkit):
    gpus()
    toolkit("13.0")
    built = project("both_natives")
    assert "[no-gpu]" in built.apply()
    assert "sm_120" in built.cuda_targets()
    assert built.cpu_flags("sum.cpp") == ["-march=x86-64-v3"]


@pytest.mark.parametrize("side", ["before", "after"])
def test_the_users_own_list_survives_on_either_side(project, gpus, toolkit, side):
    gpus(RTX4090)
    toolkit("13.0")
    built = project("both_natives", cmake="4.5")
    built.apply(**{side: ["-DCMAKE_CUDA_ARCHITECTURES=80;86"]})
    assert built.cuda_targets() == whole(80, 86)


def test_native_before_project_on_a_cmake_that_lacks_it(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(
        cmake="3.22",
        text="""set(CMAKE_CUDA_ARCHITECTURES native)
        project(p CXX CUDA)
        string(APPEND CMAKE_CUDA_FLAGS " -arch=native -Xcompiler -march=native -DKEPT")
        add_library(ops STATIC kernel.cu)
        target_compile_options(ops PRIVATE -Xcompiler=-O2,-march=native)""",
    )
    built.apply()
    assert embedded(built.built("libops.a")) == whole(89)
    line = built.compile_line("kernel.cu")
    assert ("=native" in line, "-DKEPT" in line, "-Xcompiler=-O2" in line) == (False, True, True)


def test_the_projects_list_stays_unless_the_user_chose(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    text = "project(p CUDA)\nset(CMAKE_CUDA_ARCHITECTURES ${OWN})\nadd_library(ops kernel.cu)"
    built = project(text=text)
    built.apply(after=["-DOWN=90"])
    assert built.cuda_targets() == whole(90) and "[gpu-not-covered]" in built.verdict()
    said = built.apply(after=["-DOWN=70"])
    assert "cannot build 70 (from the CUDA_ARCHITECTURES of ops)" in said
    assert built.cuda_targets() == whole(89)
    built.apply(after=["-DOWN=90"])
    built.apply("--cuda", "native")
    assert built.cuda_targets() == whole(89)
    built.apply("--gpu", "RTX 5090", after=["-DOWN=120a"])
    assert built.cuda_targets() == whole("120a"), "the project refined the user's list"


@pytest.mark.parametrize("cmake", ["3.19", "4.5"])
def test_march_native_is_replaced_wherever_it_stands(project, cmake):
    built = project("native_everywhere", cmake=cmake)
    built.write({"pyproject.toml": "[tool.archresolve]\ncpu = 'x86-64-v2+aes'"})
    built.apply(after=["-DCMAKE_BUILD_TYPE=Release"])
    assert {n: set(built.cpu_flags(n)) for n in NATIVE} == {name: set(OURS) for name in NATIVE}
    assert "-DKEPT=1" in built.compile_line("subdirectory.cpp")
    assert built.cpu_flags("sum.cpp") == ["-march=core2"]
    assert built.cpu_flags("own_target.cpp") == ["-march=nehalem"]
    assert built.cpu_flags("own_directory.cpp") == ["-march=nehalem"]

    built.apply("--cpu", "off")
    assert built.cpu_flags("target_option.cpp") == ["-march=native"]


def test_a_gpu_that_cannot_be_served_does_not_stop_a_project_without_cuda(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    built.apply()
    gpus(V100)
    assert "error" not in tools.run(built.cmake, built.build_dir).said


def test_a_failure_stops_cmake_although_the_shell_ignores_it(project):
    words = tools.archresolve("--cuda", "natvie", "--cmake-args", status=2).stdout.split()
    assert tools.run(*project(text="project(p NONE)").command(*words), check=False).returncode


def test_the_users_flags_includes_and_toolchain_file_survive(project, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-DFROM_ENVIRONMENT")
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    built.write(
        {
            "before.cmake": "set(SEEN -DFROM_BEFORE)",
            "after.cmake": "add_compile_options(${SEEN} -DFROM_AFTER)",
            "toolchain.cmake": f"""set(CMAKE_SYSTEM_NAME Linux)
                set(CMAKE_CXX_COMPILER {tools.program("aarch64-linux-gnu-g++")})""",
        }
    )
    built.apply(
        before=[f"-DCMAKE_PROJECT_INCLUDE_BEFORE={built.source}/before.cmake"],
        after=[
            f"-DCMAKE_PROJECT_INCLUDE={built.source}/after.cmake",
            f"-DCMAKE_TOOLCHAIN_FILE={built.source}/toolchain.cmake",
        ],
    )
    words = built.compile_line("sum.cpp").split()
    assert {"-DFROM_ENVIRONMENT", "-DFROM_BEFORE", "-DFROM_AFTER"} <= set(words)
    assert built.cpu_flags("sum.cpp") == ["-march=armv8-a"]


def test_what_a_project_resolves_itself_is_left_to_it(project, gpus, toolkit):
    gpus(RTX4090)
    toolkit("13.0")
    built = project("nested")
    built.apply(after=["-DCHILD_MINIMUM=75"])
    assert built.cuda_targets() == whole(80)
    assert [flag for flag in built.cpu_flags("sum.cpp") if "tune" not in flag] == OURS[:1]


def test_guard_covers_an_unedited_project(project):
    built = project(
        text="""project(p C CXX)
        add_library(inner STATIC initialiser.cpp)
        add_executable(app answer.c plain.c)
        set_source_files_properties(plain.c PROPERTIES COMPILE_OPTIONS -march=core2)
        target_link_libraries(app inner)"""
    )
    built.apply("--cpu", "x86-64-v4", "--guard")
    assert "app was built for a CPU with avx512f" in tools.emulated("max", built.built("app")).said


def test_run_reaches_the_cmake_inside_a_script_in_a_path_with_spaces(project, tmp_path):
    built = project(
        text="project(p CXX)\nadd_executable(sum sum.cpp)\nadd_definitions(-march=native)"
    )
    built.build_dir = tmp_path / "构建 folder"
    configure = 'cmake -S "$1" -B "$2" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON'
    body = f'{configure} && cmake --build "$2"; exit 7'
    install = tools.script("install.sh", body)
    command = ["run", "--cpu", "portable", "--", install, built.source, built.build_dir]
    tools.archresolve(*command, status=7)
    assert built.cpu_flags("sum.cpp") == ["-march=x86-64-v2"]
    assert os.path.exists(built.build_dir / "sum")


def test_cxx_names_the_builds_compiler(project):
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    built.apply("--cxx", tools.program("clang++-19"))
    assert "clang++" in built.compile_line("sum.cpp").split()[0]


def test_cmake_3_18_is_told_to_upgrade(project):
    assert "needs CMake 3.19" in project("both_natives", cmake="3.18").apply(fails=True)


@pytest.mark.parametrize(("compiler", "is_able"), [("clang++-22", True), ("g++", False)])
def test_only_the_compiler_that_cmake_uses_judges_the_cpu_flags(project, compiler, is_able):
    choice = f"-DCMAKE_CXX_COMPILER={tools.program(compiler)}"
    settings = ["--cuda", "off", "--cpu", "x86-64-v4+avx10.2", "--strict"]
    built = project(text="project(p CXX)\nadd_library(ops sum.cpp)")
    if is_able:
        built.apply(*settings, before=[choice])
        assert "-mavx10.2" in built.cpu_flags("sum.cpp")
    elif tools.run(compiler, "-mavx10.2", "-E", "-x", "c++", os.devnull, check=False).returncode:
        assert "cannot use" in built.apply(*settings, before=[choice], fails=True)
    else:
        pytest.skip("this g++ knows AVX10.2")


@pytest.mark.parametrize(("languages", "source"), [("CXX", "sum.cpp"), ("CUDA", "kernel.cu")])
def test_strict_misses_a_gpu_only_in_a_project_that_uses_one(
    project, gpus, toolkit, languages, source
):
    gpus()
    toolkit()
    built = project(text=f"project(p {languages})\nadd_library(ops {source})")
    said = built.apply("--cpu", "portable", "--strict", fails=languages == "CUDA")
    assert ("[no-gpu]" in said) == (languages == "CUDA")
