"""Builds that work without archresolve, and lists that are the project's or the user's."""

from pathlib import Path

import pytest
from support import amd, tools

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("rocm")]

RX7900, RAPHAEL = 110000, 100306
KERNEL = "__attribute__((device, used)) int kernel;"
LIBRARY = "add_library(a SHARED k.hip)"
BY_PACKAGE = """find_package(hip REQUIRED)
    add_library(b SHARED k.cpp)
    target_link_libraries(b hip::device)"""


@pytest.fixture
def make(project):
    def made(*lines):
        text = "\n".join(["cmake_minimum_required(VERSION 3.21)", *lines])
        return project(text=text).write({"k.hip": KERNEL, "k.cpp": KERNEL})

    return made


@pytest.fixture
def plug(monkeypatch):
    """Cards that the programs which a test starts see too."""

    def plugged(*versions):
        amd.plug(*versions)
        patch = (
            "from archresolve.base.system import System\n"
            f"System.place = lambda _, path: {str(Path.cwd())!r} * ('/kfd' in path) + path\n"
        )
        tools.tree(".", {"/site/sitecustomize.py": patch})
        monkeypatch.setenv("PYTHONPATH", str(Path.cwd() / "site"))
        assert "gfx" in tools.archresolve("--cpu", "off", "--cuda", "off").stdout

    return plugged


@pytest.fixture
def paths(rocm):
    return [
        f"-DCMAKE_CXX_COMPILER={rocm}",
        f"-DCMAKE_PREFIX_PATH={tools.rocm()}",
        "-DCMAKE_POLICY_VERSION_MINIMUM=3.5",  # for HIP 5.2's own files
    ]


def apply(built, *settings, **options):
    return built.apply("--cpu", "off", "--cuda", "off", *settings, **options)


def listed(built, source="k.hip"):
    flags = [w for w in built.compile_line(source).split() if w.startswith("--offload-arch=")]
    return " ".join(sorted(flag.partition("=")[2] for flag in flags))


def test_an_amd_gpu_does_not_reach_a_gpu_targets_that_is_not_hips(make, plug):
    plug(RAPHAEL)
    built = make(
        "project(p CXX)",
        'set(GPU_TARGETS "75" CACHE STRING "")',
        "add_library(a sum.cpp)",
        "target_compile_definitions(a PRIVATE SM=${GPU_TARGETS})",
    )
    apply(built)
    assert "-DSM=75 " in built.compile_line("sum.cpp")


@pytest.mark.parametrize(
    ("name", "value"), [("HIPCXX", "/nope"), ("HSA_OVERRIDE_GFX_VERSION", "10.3")]
)
def test_a_broken_variable_matters_only_once_hip_is_used(make, plug, monkeypatch, name, value):
    plug(RAPHAEL)
    monkeypatch.setenv(name, value)
    tools.archresolve("run", "--", "true")
    built = make("project(p CXX)", "if(USE)", "enable_language(HIP)", LIBRARY, "endif()")
    apply(built, "--strict")
    said = apply(built, "--strict", before=["-DUSE=ON"], fails=True)
    assert name in said, said


def test_a_projects_own_word_for_its_targets_is_no_error(make):
    apply(make("project(p CXX)"), "--strict", before=["-DGPU_TARGETS=gfx110X-all"])


@pytest.mark.parametrize(
    ("value", "expected"), [("gfx1030;amdgcnspirv", "amdgcnspirv gfx1030"), ("OFF", "")]
)
@pytest.mark.parametrize("is_users", [True, False])
def test_off_and_a_list_with_spirv_stay(make, rocm, monkeypatch, value, expected, is_users):
    monkeypatch.setenv("HIPCXX", str(rocm))
    own = "" if is_users else f"set(CMAKE_HIP_ARCHITECTURES {value})"
    # CMake's test of the compiler would need a SPIR-V translator.
    built = make("set(CMAKE_HIP_COMPILER_FORCED ON)", "project(p CXX HIP)", own, LIBRARY)
    apply(built, "--strict", before=[f"-DCMAKE_HIP_ARCHITECTURES={value}"] * is_users)
    assert listed(built) == expected


WITH_MODES = "gfx90a:xnack+;gfx1030"


@pytest.mark.parametrize(
    "default",
    [
        f'set(CMAKE_HIP_ARCHITECTURES "{WITH_MODES}" CACHE STRING "HIP architectures")',
        f"""if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
            if(SANITIZE)
                set(CMAKE_HIP_ARCHITECTURES gfx908:xnack+)
            else()
                set(CMAKE_HIP_ARCHITECTURES {WITH_MODES})
            endif()
        endif()""",
    ],
    ids=["cached", "if-not-defined"],
)
def test_a_default_gives_way_to_the_cards_and_keeps_its_modes(make, plug, default):
    plug(RX7900)
    sees = 'message(STATUS "sees ${CMAKE_HIP_ARCHITECTURES}.")'
    built = make("project(p CXX)", default, sees, "enable_language(HIP)", LIBRARY)
    for settings, expected in (
        (["--gpu", "MI210", "--gpu", "MI100"], "gfx908 gfx90a:xnack+"),
        ([], "gfx1100"),
        (["--gpu", "MI210"], "gfx90a:xnack+"),
    ):
        said = apply(built, *settings, "--strict")
        assert listed(built) == expected
        assert f"sees {expected.replace(' ', ';')}." in said
    assert tools.offloaded(built.built("liba.so")) == {"gfx90a:xnack+"}
    apply(built, "--hip", "gfx90a")
    assert listed(built) == "gfx90a"


def test_a_list_with_modes_that_is_no_default_stays(make, plug):
    plug(RX7900)
    own = f"set(CMAKE_HIP_ARCHITECTURES {WITH_MODES})"
    built = make("project(p CXX)", own, "enable_language(HIP)", LIBRARY)
    apply(built)
    assert built.verdict().startswith("archresolve: will not run on ")
    assert listed(built) == "gfx1030 gfx90a:xnack+"


def test_run_leaves_spirv_alone(rocm):
    Path("k.hip").write_text(KERNEL)
    command = [rocm, "--offload-arch=amdgcnspirv", "-###", "-c", "k.hip"]
    said = tools.archresolve("run", "--gpu", "MI100", "--", *command).stderr
    assert "spirv64" in said and '"gfx908"' not in said


@pytest.mark.parametrize(
    ("flags", "output", "expected"),
    [([], "k.s", "gfx908"), (["--offload-arch=gfx906"], "k-gfx906.s", "gfx906")],
)
def test_run_gives_one_target_to_a_call_with_one_output(rocm, flags, output, expected):
    Path("k.hip").write_text(KERNEL)
    command = [rocm, *flags, "--cuda-device-only", "-S", "k.hip", "-o", output]
    tools.archresolve("run", "--hip", "portable", "--", *command)
    assert f"amdhsa--{expected}" in Path(output).read_text()


@pytest.mark.parametrize("name", ["fastllm", "other"])
def test_a_projects_list_beside_the_hip_package(make, paths, name):
    built = make(
        f"project({name} CXX)",
        'if(NOT DEFINED ROCM_ARCH)\nset(ROCM_ARCH "gfx908;gfx90a")\nendif()',
        "enable_language(HIP)",
        BY_PACKAGE,
        "set(CMAKE_HIP_ARCHITECTURES ${ROCM_ARCH})",
        'if("gfx906" IN_LIST ROCM_ARCH)\nadd_compile_definitions(MI50)\nendif()',
        LIBRARY,
    )
    for choice in (["--gpu", "MI50"], ["--hip", "gfx906"]):
        apply(built, *choice, "--strict", before=[*paths, "-DUSE_ROCM=ON"])
        assert (listed(built), listed(built, "k.cpp")) == ("gfx906", "gfx906")
        assert ("-DMI50" in built.compile_line("k.hip")) == (name == "fastllm")


@pytest.mark.parametrize("variable", ["GPU_TARGETS", "AMDGPU_TARGETS"])
def test_a_cached_list_for_the_package_follows_the_rules_and_comes_back(
    make, plug, paths, variable
):
    plug(RX7900)
    own = f'set({variable} "gfx90a:xnack+;gfx1100" CACHE STRING "")'
    built = make("project(p CXX)", own, BY_PACKAGE)
    for settings, expected in (
        (["--gpu", "MI100"], "gfx908"),
        ([], "gfx1100 gfx90a:xnack+"),
        (["--gpu", "MI210"], "gfx90a:xnack+"),
        (["--hip", "off"], "gfx1100 gfx90a:xnack+"),
    ):
        apply(built, *settings, before=paths)
        assert listed(built, "k.cpp") == expected


def test_native_for_the_package_becomes_portable_with_a_warning(make, paths):
    built = make("project(p CXX)", 'set(GPU_TARGETS native CACHE STRING "")', BY_PACKAGE)
    assert "[no-gpu]" in apply(built, before=paths)
    assert "gfx1201" in listed(built, "k.cpp")


def test_our_list_is_withdrawn_with_the_choice(make):
    built = make("project(p CXX HIP)", LIBRARY)
    apply(built, "--gpu", "MI100")
    apply(built, "--hip", "off")
    assert listed(built) == ""
    assert "[no-gpu]" in apply(built)
    assert "gfx1201" in listed(built)


def test_print_ggml_has_the_flag_that_a_generic_target_needs(make, rocm):
    printed = tools.archresolve("--gpu", "gfx1153", "--cpu", "off", "--print", "ggml").stdout
    built = make(
        "set(CMAKE_HIP_ARCHITECTURES ${GPU_TARGETS})",
        'string(APPEND CMAKE_HIP_FLAGS " $ENV{HIPFLAGS}")',
        "project(p CXX HIP)",
        LIBRARY,
    )
    built.configure(*printed.split(), f"-DCMAKE_HIP_COMPILER={rocm}")
    assert tools.offloaded(built.built("liba.so")) == {"gfx11-generic"}
