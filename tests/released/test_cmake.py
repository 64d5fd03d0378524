"""The released CMake functions, and the build folders and command lines that users have kept."""

import re
import shutil
import sys

import pytest
from support import tools
from support.project import Project

pytestmark = pytest.mark.slow

MODULES = tools.CHECKOUT / "cmake"
UNEDITED = "project(demo CXX CUDA)\nadd_library(ops STATIC kernel.cu sum.cpp)"
CACHE = f"""
ArchResolve_PYTHON:UNINITIALIZED={sys.executable}
ArchResolve_DIR:INTERNAL={MODULES}
CMAKE_MODULE_PATH:STRING={MODULES}
CMAKE_PROJECT_INCLUDE_BEFORE:FILEPATH={MODULES}/apply/before-project.cmake
CMAKE_PROJECT_INCLUDE:FILEPATH={MODULES}/apply/after-project.cmake
_ArchResolve_REQUEST:UNINITIALIZED=auto
//Chosen by archresolve
CMAKE_CUDA_ARCHITECTURES:STRING=70
_ArchResolve_CACHED:INTERNAL=70
_ArchResolve_CUDAARCHS:INTERNAL=89
_ArchResolve_OVERWRITTEN:INTERNAL=
"""
REQUEST = "_ArchResolve_REQUEST:UNINITIALIZED="
LIST = "CMAKE_CUDA_ARCHITECTURES:STRING="
CALLS = """project(demo CXX)
find_package(ArchResolve REQUIRED)
archresolve_cuda(MINIMUM 70 SUPPORTED 61 70 80 90 FEATURES dp4a)
enable_language(CUDA)
archresolve_require(cudart "cuda>=12" header:vector)
add_library(ops STATIC kernel.cu)
archresolve_cuda_sources(ops SOURCES new.cu FEATURES bf16 SUPPORTED 70 80 DEFINE NEW)
add_executable(sum sum.cpp)
archresolve_cpu(MINIMUM x86-64-v3 armv8-a MAXIMUM x86-64-v3 armv9-a TARGETS sum)
archresolve_cpu_guard(sum)
foreach(name CUDA_ARCHITECTURES CUDA_SMS CUDA_GENCODE CPU_LEVEL CPU_FEATURES CPU_FLAGS)
    message("${name}=${ArchResolve_${name}}")
endforeach()
if(ArchResolve_CUDA_FOUND AND NEW)
    message("NEW_SMS=${NEW_SMS}")
endif()"""


def last_march(built):
    return [flag for flag in built.cpu_flags("sum.cpp") if flag.startswith("-march=")][-1]


def records(path, section):
    return re.findall(r"\]  (.*)", tools.run("readelf", "-p", section, path).stdout)


def test_the_functions_their_results_and_their_records(project, toolkit):
    toolkit("12.9")
    built = project(text=CALLS).write({"new.cu": "__global__ void newer() {}"})
    said = built.configure("-DARCHRESOLVE_GPU=P40;V100;RTX 3090", "-DARCHRESOLVE_CPU=portable")
    results = dict(re.findall(r"^([A-Z_]+)=(.*)", said, re.M))
    assert (results["CUDA_ARCHITECTURES"], results["CUDA_SMS"]) == ("70;80", "70;80")
    assert "-gencode=arch=compute_70,code=sm_70" in results["CUDA_GENCODE"].split(";")
    assert (results["CPU_LEVEL"], results["CPU_FLAGS"]) == ("x86-64-v3", "-march=x86-64-v3")
    assert "avx2" in results["CPU_FEATURES"].split(";")
    assert results["NEW_SMS"] == "80"
    assert built.cuda_targets() == tools.whole(70, 80)
    assert built.cuda_targets("new.cu") == tools.whole(80)
    assert {"-DNEW", "-DNEW_SMS=80"} <= set(built.compile_line("kernel.cu").split())
    assert last_march(built) == "-march=x86-64-v3"
    assert "-march" not in built.compile_line("kernel.cu")

    [record] = records(built.built("sum"), ".archresolve")
    assert record.startswith("archresolve-guard:1:x86-64:")
    assert set(record.split(":")[3].split()) & {"avx2", "fma", "avx512f"} == {"avx2", "fma"}
    assert set(records(built.build_dir / "libops.a", ".archresolve.gated")) == {"80"}


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("archresolve_cuda(FEATURES bf16 OPTIONAL)", "gpu-lacks-feature"),
        ("archresolve_cuda(MINIMUM 80 OPTIONAL)", "gpu-below-minimum"),
        ("archresolve_cpu(MAXIMUM x86-64-v2 NO_APPLY)", "cpu-breaks-limit"),
        ("archresolve_require(header:absent.h)", "requirement-unmet"),
        ("set(ArchResolve_PYTHON /absent)\narchresolve_cuda()", "no-python"),
    ],
)
def test_a_call_that_cannot_be_met_stops_the_configure(project, call, code):
    built = project(text=f"project(demo NONE)\ninclude(ArchResolve)\n{call}")
    settings = ("-DARCHRESOLVE_GPU=T4", "-DARCHRESOLVE_NVCC=12.9", "-DARCHRESOLVE_CPU=x86-64-v3")
    assert f"[{code}]" in built.configure(*settings, fails=True)


def test_as_a_subdirectory_with_optional_and_no_apply(project):
    built = project(
        text=f"""project(demo CXX)
        add_subdirectory("{tools.CHECKOUT}" archresolve)
        include(ArchResolve)
        archresolve_cuda(OPTIONAL)
        archresolve_cpu(NO_APPLY)
        if(NOT ArchResolve_CUDA_FOUND)
            add_executable(sum sum.cpp)
        endif()"""
    )
    tools.run(*built.command("-DARCHRESOLVE_CUDA=off", "-DARCHRESOLVE_CPU=x86-64-v3"))
    assert built.cpu_flags("sum.cpp") == []


def test_run_reaches_the_cmake_of_a_script(project):
    built = project(text="project(demo CXX)\nadd_executable(sum sum.cpp)")
    script = tools.script("configure", 'cmake "$@"')
    tools.archresolve(
        "run", "--cuda", "off", "--cpu", "x86-64-v3", "--", script, *built.command()[1:]
    )
    assert last_march(built) == "-march=x86-64-v3"


def test_a_saved_command_line(project, toolkit):
    toolkit()
    built = project(text=UNEDITED)
    built.write({f"{name}.cmake": f"add_compile_definitions({name})" for name in ("PRE", "POST")})
    cxx = tools.script("bin/my-c++", 'exec c++ "$@"')
    tools.run(
        *built.command(
            f"-DCMAKE_PROJECT_INCLUDE_BEFORE={built.source}/PRE.cmake",
            f"-DCMAKE_PROJECT_INCLUDE={built.source}/POST.cmake",
            f"-DArchResolve_PYTHON={sys.executable}",
            f"-D_ArchResolve_REQUEST=1.gpu=RTX%203090,3.cpu=x86-64-v3,1.cxx={cxx}",
            f"-D_ArchResolve_CXX={cxx}",
            f"-C{MODULES}/apply/initial-cache.cmake",
            "-DCMAKE_CUDA_ARCHITECTURES=86",
            f"-C{MODULES}/apply/shown.cmake",
        )
    )
    assert (built.cuda_targets(), last_march(built)) == (
        tools.whole(86),
        "-march=x86-64-v3",
    )
    assert {str(cxx), "-DPRE", "-DPOST"} <= set(built.compile_line("sum.cpp").split())
    # The 86 was only shown, so it does not outrank a later choice from a lower source.
    built.write({"pyproject.toml": "[tool.archresolve]\ncuda = 80"})
    tools.run(*built.command("-D_ArchResolve_REQUEST=auto"))
    assert built.cuda_targets() == tools.whole(80)


@pytest.fixture(scope="module")
def configured(tmp_path_factory):
    """Finding the compilers is the slow part, so it is done once, without archresolve."""
    built = Project(tmp_path_factory.mktemp("kept"), None, text=UNEDITED)
    tools.run(*built.command(f"-DCMAKE_CUDA_COMPILER={tools.nvcc()}"))
    shutil.copytree(built.build_dir, built.build_dir.with_name("pristine"))
    return built


def configure_again(built, *entries):
    """With the cache that the first release left. Of two entries of a name, the later counts."""
    shutil.rmtree(built.build_dir)
    shutil.copytree(built.build_dir.with_name("pristine"), built.build_dir)
    with (built.build_dir / "CMakeCache.txt").open("a") as cache:
        print(CACHE, *entries, sep="\n", file=cache)
    return tools.run(built.cmake, built.build_dir).said


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        pytest.param([], [89], id="our-list-gives-way-to-cudaarchs"),
        pytest.param(["//Chosen by archresolve", LIST + "80"], [80], id="edited-by-the-person"),
        pytest.param(
            ["//The project's help", LIST + "80", "_ArchResolve_PERSONS:INTERNAL=80"],
            [80],
            id="remembered-as-the-persons",
        ),
        pytest.param(
            [REQUEST + "1.cuda=80%3b90", "ARCHRESOLVE_CUDA:STRING=86"], [80, 90], id="rank-1-wins"
        ),
        pytest.param(
            [REQUEST + "3.cuda=80", "ARCHRESOLVE_CUDA:STRING=86"], [86], id="rank-3-loses"
        ),
    ],
)
def test_a_kept_folder_knows_whose_list_it_has(configured, entries, expected):
    configure_again(configured, *entries)
    assert configured.cuda_targets() == tools.whole(*expected)


def test_a_kept_folder_has_its_request_its_include_and_its_environment(configured, tmp_path):
    (tmp_path / "mine.cmake").write_text("add_compile_definitions(MINE)")
    said = configure_again(
        configured,
        REQUEST + "1.gpu=RTX%203090,3.cpu=x86-64-v3",
        f"_ArchResolve_THEIR_BEFORE:INTERNAL={tmp_path}/mine.cmake",
        "_ArchResolve_ENVIRONMENT:INTERNAL=ARCHRESOLVE_CUDA_MIN",
    )
    assert configured.cuda_targets() == tools.whole(86)
    assert last_march(configured) == "-march=x86-64-v3"
    assert "-DMINE" in configured.compile_line("sum.cpp").split()
    assert "[setting-vanished]" in said


def test_a_kept_folder_tells_the_persons_flags_from_those_forced_into_the_cache(configured):
    configure_again(
        configured,
        "CMAKE_CXX_FLAGS:STRING=-march=x86-64-v3 -march=x86-64-v2",
        "_ArchResolve_FLAGS_BEFORE:INTERNAL=-march=x86-64-v3",
        "_ArchResolve_FLAGS_AFTER:INTERNAL=-march=x86-64-v3 -march=x86-64-v2",
    )
    assert last_march(configured) == "-march=x86-64-v3"


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        pytest.param(["//Chosen by archresolve", "gfx906", "gfx906"], "gfx908", id="ours"),
        pytest.param(["//Its own", "gfx906", "gfx906"], "gfx908", id="the-projects"),
        pytest.param(["//Its own", "gfx906", ""], "gfx906", id="the-users"),
        pytest.param(["//Its own", "gfx906", "gfx90a"], "gfx906", id="edited-since"),
    ],
)
def test_a_kept_folder_knows_whose_hip_list_it_has(project, rocm, entries, expected):
    built = project(text="project(demo HIP)\nadd_library(ops kernel.hip)")
    built.write({"pyproject.toml": "[tool.archresolve]\ngpu = 'MI100'"})
    built.apply("--cuda", "off")
    help, value, default = entries
    with (built.build_dir / "CMakeCache.txt").open("a") as cache:
        print(help, f"CMAKE_HIP_ARCHITECTURES:STRING={value}", sep="\n", file=cache)
        print(f"_ArchResolve_DEFAULT_CMAKE_HIP_ARCHITECTURES:INTERNAL={default}", file=cache)
    tools.run(built.cmake, built.build_dir)
    assert re.findall(r"--offload-arch=(\S+)", built.compile_line("kernel.hip")) == [expected]


def test_the_audit_step_of_a_kept_folder_does_not_stop_its_build(tmp_path):
    """Where CMake does not configure again by itself, the step has the first release's record."""
    record = tmp_path / "record"
    record.write_text(
        f'[{{}}, {{}}, null, null, "{tmp_path}", {{"a": false}}, [], [], true, false]'
    )
    said = tools.run(sys.executable, MODULES / "detail/launch.py", "audit", record).stdout
    assert "[no-audit]" in said and "configure it again" in said
