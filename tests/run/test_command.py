"""`archresolve run` reaches each way of calling cmake that configures, and no other."""

import json

import pytest
from support import tools
from support.cards import V100
from support.kinds import Unedited, on_oldest_and_newest

pytestmark = pytest.mark.slow

ONE = "add_library(a v2.cpp)"
V2 = ("run", "--cpu", "x86-64-v2", "--")
both_ways = pytest.mark.parametrize(
    "through", [[], ["sh", "-c", 'exec "$@"', "sh"]], ids=["direct", "script"]
)


@both_ways
@pytest.mark.parametrize(
    "mode", ["-version", "--version", "-h", "--help-variable-list", "-E capabilities", ""]
)
def test_a_cmake_that_does_not_configure_gets_nothing(through, mode):
    said = tools.archresolve(*V2, *through, "cmake", *mode.split()).stdout
    assert said == tools.run("cmake", *mode.split()).stdout


@both_ways
def test_a_cmake_script_gets_only_its_own_arguments(tmp_path, through):
    (tmp_path / "count.cmake").write_text('message(STATUS "${CMAKE_ARGC}")')
    assert tools.archresolve(*V2, *through, "cmake", "-Pcount.cmake").stdout == "-- 3\n"


@both_ways
def test_a_broken_workflow_is_left_for_cmake_to_report(tmp_path, through):
    presets = {"version": 6, "workflowPresets": [{"name": "all", "steps": [{"type": "build"}]}]}
    (tmp_path / "CMakePresets.json").write_text(json.dumps(presets))
    done = tools.archresolve(*V2, *through, "cmake", "--workflow", "--preset", "all", status=1)
    assert "CMake Error" in done.said


def test_a_cross_build_inside_the_command_is_left_alone(tmp_path):
    built = Unedited(tmp_path, None, "CXX", "add_library(a any.cpp)")
    said = tools.archresolve(*V2, *built.command(*tools.for_aarch64())).said
    assert "[cpu-family-mismatch]" in said and built.cpu_flags("any.cpp") == []


@both_ways
def test_install_prefix_is_a_configure(tmp_path, through):
    built = Unedited(tmp_path, None, "CXX", ONE)
    tools.archresolve(*V2, *through, "cmake", *built.command("--install-prefix", tmp_path)[1:])
    assert built.cpu_flags("v2.cpp") == ["-march=x86-64-v2"]


@both_ways
def test_a_workflow_is_reached(tmp_path, monkeypatch, through):
    monkeypatch.setenv("MORE", "more")
    steps = [{"type": "configure", "name": "c"}, {"type": "build", "name": "b"}]
    presets = {
        "version": 6,
        "configurePresets": [{"name": "c", "binaryDir": "out", "generator": "Ninja"}],
        "buildPresets": [{"name": "b", "configurePreset": "c"}],
        "workflowPresets": [{"name": "all", "steps": steps}],
    }
    files = {"more/presets.json": json.dumps(presets)}
    files["CMakePresets.json"] = json.dumps({"version": 7, "include": ["$penv{MORE}/presets.json"]})
    source = Unedited(tmp_path, None, "CXX", ONE, files).source
    workflow = ["cmake", "--workflow", "--preset", "all", "--fresh"]
    assert (
        "building for any x86-64-v2 CPU"
        in tools.archresolve(*V2, *through, *workflow, cwd=source).said
    )


@pytest.mark.parametrize("cards", [[], [V100]])
def test_a_project_without_cuda_hears_nothing_of_gpus(tmp_path, gpus, toolkit, cards):
    gpus(*cards)
    toolkit("13.0")
    built = Unedited(tmp_path, None, "CXX", ONE)
    said = tools.archresolve("run", "--strict", *V2[1:], *built.command()).said + built.build().said
    assert "GPU" not in said and "CUDA" not in said


@on_oldest_and_newest
def test_a_later_setting_wins_or_is_said_to_lose(tmp_path, cmake, monkeypatch):
    built = Unedited(tmp_path, cmake, "CXX", ONE)
    monkeypatch.setenv("ARCHRESOLVE_CPU", "x86-64-v3")
    tools.archresolve("run", "--", *built.command())
    monkeypatch.setenv("ARCHRESOLVE_CPU", "x86-64-v2")
    built.configure()
    assert built.cpu_flags("v2.cpp") == ["-march=x86-64-v2"]
    built.apply("--cpu", "x86-64")
    assert "[outranked]" in built.configure("-DARCHRESOLVE_CPU=x86-64-v3")


@on_oldest_and_newest
@pytest.mark.parametrize("how", ['CACHE FILEPATH ""', ""])
def test_a_toolchain_files_project_include_survives(tmp_path, cmake, how):
    toolchain = f"set(CMAKE_PROJECT_INCLUDE ${{CMAKE_CURRENT_LIST_DIR}}/theirs.cmake {how})"
    files = {"theirs.cmake": "add_compile_definitions(THEIRS)", "tools.cmake": toolchain}
    built = Unedited(tmp_path, cmake, "CXX", ONE, files)
    built.apply(*V2[1:3], after=[f"-DCMAKE_TOOLCHAIN_FILE={built.source}/tools.cmake"])
    assert {"-DTHEIRS", "-march=x86-64-v2"} <= set(built.compile_line("v2.cpp").split())
