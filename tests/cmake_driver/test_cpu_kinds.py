"""Each way in which a real project's CPU flags have gone wrong, judged by compiling."""

import re
from typing import NamedTuple

import pytest
from support import tools
from support.kinds import SOURCES, Unedited, on_oldest_and_newest

pytestmark = pytest.mark.slow

TWICE = """get_filename_component(name ${CMAKE_CURRENT_BINARY_DIR} NAME)
add_library(${name} ../v2.cpp)
target_compile_options(${name} PRIVATE -march=native)"""
IMPORTED = """add_library(dep::dep INTERFACE IMPORTED)
set_property(TARGET dep::dep PROPERTY INTERFACE_COMPILE_OPTIONS -march=native)
add_library(a ../v2.cpp)
target_link_libraries(a PRIVATE dep::dep)"""
BASELINE = """string(REPLACE -march=native "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
add_library(baseline ../v1.cpp)"""
V2, V3, AES = "-march=x86-64-v2", "-march=x86-64-v3", "-march=x86-64-v2 -maes"


class Kind(NamedTuple):
    cpu: str
    body: str
    flags: dict  # the -m flags of some sources' compile lines
    codes: tuple = ()  # of all the warnings and notes


KINDS = {
    "dispatch keeps its baseline": Kind(
        "auto",
        """add_library(a v1.cpp avx2.cpp)
        set_source_files_properties(avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)""",
        {"v1.cpp": "", "avx2.cpp": "-mavx2"},
    ),
    "a wide object library": Kind(
        "portable",
        """add_library(wide OBJECT v3.cpp)
        target_compile_options(wide PRIVATE -march=haswell)
        add_library(a v2.cpp $<TARGET_OBJECTS:wide>)""",
        {"v2.cpp": V2, "v3.cpp": "-march=haswell"},
        ("cpu-dispatch",),
    ),
    "a wide library": Kind(
        "portable",
        "add_library(a avx2.cpp)\ntarget_compile_options(a PRIVATE -mavx2)",
        {"avx2.cpp": f"{V2} -mavx2"},
        ("cpu-flag-beyond-level",),
    ),
    "an -mno- flag": Kind(
        "x86-64-v3+aes",
        "add_library(a v2.cpp)\ntarget_compile_options(a PRIVATE -mno-avx -march=native)",
        {"v2.cpp": "-mno-avx -march=x86-64-v3 -maes"},
    ),
    "an IF expression": Kind(
        "x86-64-v2+aes",
        """add_library(a v2.cpp aes.cpp)
        target_compile_options(a PRIVATE $<IF:$<CONFIG:Debug>,-O0,-march=native>)""",
        {"aes.cpp": AES},
    ),
    "a source with its own -march": Kind(
        "x86-64-v2+aes",
        """string(APPEND CMAKE_CXX_FLAGS " -march=native")
        add_library(a aes.cpp no_aes.cpp)
        set_source_files_properties(no_aes.cpp PROPERTIES COMPILE_OPTIONS -march=nehalem)""",
        {"aes.cpp": AES, "no_aes.cpp": f"{V2} -march=nehalem"},
    ),
    "native behind an alias, two links away": Kind(
        "x86-64-v2+aes",
        """add_library(options INTERFACE)
        add_library(my::options ALIAS options)
        target_compile_options(options INTERFACE -march=native)
        add_library(core any.cpp)
        target_link_libraries(core PUBLIC my::options)
        add_library(a v2.cpp aes.cpp)
        target_link_libraries(a PRIVATE core)""",
        {"aes.cpp": f"-maes {V2}"},
    ),
    "a -march under a condition": Kind(
        "auto",
        """add_library(a v1.cpp v2.cpp)
        set_source_files_properties(v2.cpp PROPERTIES
            COMPILE_OPTIONS $<$<IN_LIST:a,a>:-march=nehalem>)""",
        {"v1.cpp": "", "v2.cpp": "-march=nehalem"},
    ),
    "the assembler's -march": Kind(
        "x86-64-v3",
        "add_library(a v3.cpp)\ntarget_compile_options(a PRIVATE -Wa,-march=corei7)",
        {"v3.cpp": f"{V3} -march=corei7"},
    ),
    "definitions that were removed": Kind(
        "x86-64-v2",
        "add_definitions(-mavx2)\nremove_definitions(-mavx2)\nadd_library(a v2.cpp)",
        {"v2.cpp": V2},
    ),
    "native taken out again for one library": Kind(
        "auto",
        """set(CMAKE_CXX_FLAGS -march=native)
        add_library(a avx2.cpp)
        add_subdirectory(baseline)""",
        {"v1.cpp": ""},
    ),
    "native on a source that a library passes on": Kind(
        "x86-64-v2+aes",
        """add_library(sources INTERFACE)
        target_sources(sources INTERFACE ${CMAKE_SOURCE_DIR}/v2.cpp)
        set_source_files_properties(v2.cpp PROPERTIES COMPILE_OPTIONS -march=native)
        add_library(a aes.cpp)
        target_link_libraries(a PRIVATE sources)""",
        {"aes.cpp": AES, "v2.cpp": AES},
    ),
    "a unity build beside a source with its own -march": Kind(
        "x86-64-v2",
        """add_library(a any.cpp v2.cpp v3.cpp)
        set_property(TARGET a PROPERTY UNITY_BUILD ON)
        set_source_files_properties(v3.cpp PROPERTIES COMPILE_OPTIONS -march=haswell)""",
        {"unity_0_cxx.cxx": V2, "v3.cpp": f"{V2} -march=haswell"},
        ("cpu-dispatch",),
    ),
    "the whole project's -march beside a wider one": Kind(
        "x86-64-v2",
        """add_compile_options(-march=x86-64)
        add_library(wide OBJECT v3.cpp)
        target_compile_options(wide PRIVATE -march=haswell)
        add_library(a v2.cpp $<TARGET_OBJECTS:wide>)""",
        {"v2.cpp": V2, "v3.cpp": f"{V2} -march=haswell"},
        ("cpu-dispatch",),
    ),
    "a folder with no target": Kind(
        "x86-64-v2", "add_library(a v2.cpp)\nadd_subdirectory(empty)", {"v2.cpp": V2}
    ),
    "an option with our prefix": Kind(
        "x86-64-v2", 'option(ARCHRESOLVE_ENABLE "" ON)\nadd_library(a v2.cpp)', {"v2.cpp": V2}
    ),
    "one -march for the whole project": Kind(
        "x86-64-v3",
        "add_compile_options(-march=skylake-avx512)\nadd_library(a v3.cpp)",
        {"v3.cpp": V3},
        ("cpu-level-lowered",),
    ),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_compiles_with_the_right_flags(tmp_path, name):
    kind = KINDS[name]
    files = {
        "baseline/CMakeLists.txt": BASELINE,
        "empty/CMakeLists.txt": "install(FILES ../any.cpp TYPE DOC)",
    }
    built = Unedited(tmp_path, None, "CXX", kind.body, files)
    said = built.apply_and_build("--cuda", "off", "--cpu", kind.cpu)
    assert {source: " ".join(built.cpu_flags(source)) for source in kind.flags} == kind.flags
    assert tuple(re.findall(r" \[([a-z]+(?:-[a-z]+)+)\]$", said, re.M)) == kind.codes


@on_oldest_and_newest
def test_a_folder_that_is_added_twice_gets_the_flags_twice(tmp_path, cmake):
    body = "add_subdirectory(twice one)\nadd_subdirectory(twice two)"
    built = Unedited(tmp_path, cmake, "CXX", body, {"twice/CMakeLists.txt": TWICE})
    built.apply_and_build("--cuda", "off", "--cpu", "x86-64-v2")
    assert [V2 in line for line in built.lines()] == [True, True]


def test_a_project_with_no_flags_gets_this_machines_and_is_told_the_way_out(tmp_path):
    said = Unedited(tmp_path, None, "CXX", "add_library(a avx2.cpp)").apply_and_build()
    assert re.search("added.*--cpu off", said), said


@on_oldest_and_newest
def test_native_from_a_subdirectorys_imported_target_is_replaced_or_reported(tmp_path, cmake):
    built = Unedited(
        tmp_path, cmake, "CXX", "add_subdirectory(sub)", {"sub/CMakeLists.txt": IMPORTED}
    )
    built.apply("--cuda", "off", "--cpu", "x86-64-v2")
    done = built.build(check=cmake != "3.19")  # which cannot list imported targets
    assert ("[choice-not-reached]" in done.said) == (cmake == "3.19")


@on_oldest_and_newest
def test_a_precompiled_header_has_the_flags_of_its_users(tmp_path, cmake):
    body = """add_library(a aes.cpp v3.cpp)
        target_precompile_headers(a PRIVATE <cstddef>)
        set_source_files_properties(v3.cpp PROPERTIES COMPILE_OPTIONS -march=haswell)
        set_source_files_properties(v3.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)"""
    built = Unedited(tmp_path, cmake, "CXX", body)
    built.apply_and_build("--cpu", "x86-64-v2+aes", "--cxx", tools.program("clang++-19"))
    assert built.cpu_flags("v3.cpp") == ["-march=haswell"]


def test_a_line_for_another_processor_is_left_alone(tmp_path):
    body = "add_library(a OBJECT any.cpp)\ntarget_compile_options(a PRIVATE --target=wasm32)"
    built = Unedited(tmp_path, None, "CXX", body)
    built.apply_and_build("--cpu", "x86-64-v2", "--cxx", tools.program("clang++-19"))
    assert built.cpu_flags("any.cpp") == []


@on_oldest_and_newest
def test_an_export_has_our_level_and_the_projects_variables_stay_its_own(tmp_path, cmake):
    body = """string(APPEND CMAKE_CXX_FLAGS " -march=native")
        file(WRITE ${CMAKE_BINARY_DIR}/a.pc "Cflags:${CMAKE_CXX_FLAGS}")
        add_library(a v3.cpp)
        target_compile_options(a PUBLIC -march=native)
        export(TARGETS a FILE exported.cmake)"""
    built = Unedited(tmp_path, cmake, "CXX", body)
    built.apply_and_build("--cpu", "x86-64-v3")
    exported = (built.build_dir / "exported.cmake").read_text()
    assert 'COMPILE_OPTIONS "-march=x86-64-v3"' in exported and "archresolve_" not in exported
    assert (built.build_dir / "a.pc").read_text() == "Cflags: -march=native"


@on_oldest_and_newest
def test_flags_forced_into_the_cache_do_not_outlive_their_configure(tmp_path, cmake):
    body = """string(APPEND CMAKE_CXX_FLAGS " -march=native")
        set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}" CACHE STRING "" FORCE)
        add_library(a v2.cpp no_aes.cpp)"""
    built = Unedited(tmp_path, cmake, "CXX", body)
    for _ in range(2):
        built.apply("--cpu", "x86-64-v3+aes")
    assert "warning" not in built.apply_and_build("--cuda", "off", "--cpu", "x86-64-v2")


@on_oldest_and_newest
def test_native_inside_cxx_is_overridden(tmp_path, cmake, monkeypatch):
    monkeypatch.setenv("CXX", "g++ -march=native")
    built = Unedited(tmp_path, cmake, "CXX", "add_library(a v2.cpp)")
    assert "building for any x86-64-v2 CPU" in built.apply_and_build("--cpu", "x86-64-v2")


def test_a_march_inside_cxx_is_the_users_choice(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "g++ -march=nehalem")
    body = "add_library(a v2.cpp)\ntarget_compile_options(a PRIVATE -march=native)"
    assert "(from CXX" in Unedited(tmp_path, None, "CXX", body).apply_and_build()


@pytest.mark.parametrize("variable", ["DEB_BUILD_ARCH", "SPACK_SHORT_SPEC"])
def test_a_distribution_keeps_its_baseline(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "amd64")
    body = "add_library(a v1.cpp)\ntarget_compile_options(a PRIVATE -march=native)"
    assert "[native-lowered]" in Unedited(tmp_path, None, "CXX", body).apply_and_build()


def test_targets_that_are_not_built_cause_no_message_and_keep_their_flags(tmp_path):
    body = """add_library(a any.cpp)
        add_library(wide EXCLUDE_FROM_ALL v3.cpp)
        target_compile_options(wide PRIVATE -mavx2)
        add_library(arm EXCLUDE_FROM_ALL v1.cpp)
        target_compile_options(arm PRIVATE -march=armv8-a+sve)"""
    built = Unedited(tmp_path, None, "CXX", body)
    assert "armv8" not in built.apply_and_build("--cuda", "off", "--cpu", "x86-64-v2", "--strict")
    built.apply("--cuda", "off")
    assert built.cpu_flags("v3.cpp") == ["-mavx2"]


@on_oldest_and_newest
def test_each_build_type_gets_what_it_lacks(tmp_path, cmake):
    body = """add_library(a v2.cpp aes.cpp)
        target_compile_options(a PRIVATE $<$<CONFIG:Release>:-march=native>)"""
    built = Unedited(tmp_path, cmake, "CXX", body, generator="Ninja Multi-Config")
    built.apply("--cuda", "off", "--cpu", "x86-64-v2+aes", "--strict")
    for config in ("Debug", "Release"):
        said = tools.run(built.cmake, "--build", built.build_dir, "--config", config).said
        assert f"{config}/aes.cpp.o" in said


@pytest.mark.parametrize(
    "check",
    [
        "try_compile(HAS ${CMAKE_BINARY_DIR}/try ${V2} COMPILE_DEFINITIONS -march=native)",
        'set(CMAKE_CXX_FLAGS -march=native CACHE STRING "" FORCE)\n'
        "try_compile(HAS ${CMAKE_BINARY_DIR}/try ${V2})",
    ],
    ids=["definitions", "cache"],
)
@on_oldest_and_newest
def test_a_check_sees_the_chosen_level_wherever_native_stands(tmp_path, cmake, check):
    body = f"""set(V2 ${{CMAKE_SOURCE_DIR}}/v2.cpp)
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        {check}
        message("compiles: ${{HAS}}")"""
    assert "compiles: TRUE" in Unedited(tmp_path, cmake, "CXX", body).apply("--cpu", "x86-64-v2")


def test_native_loses_no_macro_and_a_linter_gets_only_flags_that_clang_knows(tmp_path):
    linter = tools.program("true")
    body = f"""add_compile_options(-march=native)
        add_library(a macros.cpp)
        add_library(linted any.cpp)
        set_property(TARGET linted PROPERTY CXX_CLANG_TIDY {linter})"""
    said = tools.run("c++", "-march=native", "-dM", "-E", "-x", "c++", "/dev/null").stdout
    macros = set(re.findall(r"#define (__(?:ABM|PRFCHW|XSAVEOPT|FSGSBASE|CLFLUSHOPT)__) ", said))
    text = "".join(f"#ifndef {name}\n#error {name}\n#endif\n" for name in macros)
    built = Unedited(tmp_path, None, "CXX", body, {"macros.cpp": text})
    built.apply_and_build()
    clang = tools.program("clang++-19")
    tools.run(clang, *built.cpu_flags("any.cpp"), "-fsyntax-only", built.source / "any.cpp")


@pytest.mark.parametrize(
    ("cpu", "flags"),
    [
        ("auto", ""),
        ("x86-64-v2+aes", "add_definitions(-march=native)"),
        ("x86-64-v2+aes", "set(CMAKE_ASM_FLAGS -march=native)"),
    ],
)
@on_oldest_and_newest
def test_assembly_sees_the_same_features_as_c(tmp_path, cmake, cpu, flags):
    files = {"aes.S": SOURCES["aes.cpp"], "plain.s": "nop\n"}
    built = Unedited(
        tmp_path, cmake, "CXX ASM", f"{flags}\nadd_library(a aes.cpp aes.S plain.s)", files
    )
    assert "warning" not in built.apply_and_build("--cuda", "off", "--cpu", cpu)
    assert "native" not in " ".join(built.lines())


@pytest.mark.parametrize(
    "source",
    [
        "aes.c)\nset_source_files_properties(aes.c PROPERTIES LANGUAGE CXX",
        "v2.cpp aes.kernel)\nset_source_files_properties(aes.kernel PROPERTIES LANGUAGE CXX",
        "${CMAKE_BINARY_DIR}/$<CONFIG>/aes.cpp)\n"
        "file(GENERATE OUTPUT $<CONFIG>/aes.cpp INPUT ${CMAKE_SOURCE_DIR}/aes.cpp",
    ],
)
@on_oldest_and_newest
def test_an_unusual_source_gets_the_extras_beside_one_with_its_own_march(tmp_path, cmake, source):
    body = f"""set(CMAKE_BUILD_TYPE Release)
        add_compile_options(-march=native)
        set_source_files_properties(v1.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64)
        add_library(a v1.cpp {source})
        target_compile_options(a PRIVATE "SHELL:-x c++")"""
    files = dict.fromkeys(["aes.c", "aes.kernel"], SOURCES["aes.cpp"])
    built = Unedited(tmp_path, cmake, "CXX", body, files)
    assert "warning" not in built.apply_and_build("--cuda", "off", "--cpu", "x86-64-v2+aes")


@pytest.mark.parametrize("cpu", ["auto", "x86-64-v3+aes"])
def test_code_without_vector_registers_gets_none_back(tmp_path, cpu):
    handler = "__attribute__((interrupt)) void handler(void *frame) {}"
    body = "add_compile_options(-mgeneral-regs-only)\nadd_library(a handler.cpp)"
    built = Unedited(tmp_path, None, "CXX", body, {"handler.cpp": handler})
    built.apply_and_build("--cuda", "off", "--cpu", cpu, "--strict")
    assert built.cpu_flags("handler.cpp") == ["-mgeneral-regs-only"]


def test_the_projects_tuning_stays(tmp_path):
    body = "add_compile_options(-march=native -mtune=generic)\nadd_library(a v3.cpp)"
    built = Unedited(tmp_path, None, "CXX", body)
    built.apply_and_build("--cuda", "off", "--cpu", "haswell")
    assert [flag for flag in built.cpu_flags("v3.cpp") if "tune" in flag] == ["-mtune=generic"]


def test_native_stays_where_the_user_set_a_subprojects_cpu_option(tmp_path):
    body = "add_definitions(-march=native)\nadd_subdirectory(ggml)\nadd_library(a any.cpp)"
    built = Unedited(tmp_path, None, "CXX", body, {"ggml/CMakeLists.txt": "project(ggml CXX)"})
    built.apply_and_build("--cuda", "off", before=["-DGGML_NATIVE=ON"])
    assert built.cpu_flags("any.cpp") == ["-march=native"]


@on_oldest_and_newest
def test_a_projects_python_variables_are_its_own(tmp_path, cmake):
    body = """set(ENV{PYTHONHOME} /nowhere)
        add_library(a v2.cpp)
        enable_language(C)
        project(again CXX)
        message(STATUS "home: $ENV{PYTHONHOME}")"""
    said = Unedited(tmp_path, cmake, "CXX", body).apply_and_build("--cpu", "x86-64-v2", "--strict")
    assert "home: /nowhere" in said


@pytest.mark.parametrize("path", ["", "/a/folder/of/the/users"])
def test_python_variables_that_only_the_build_has_do_not_stop_it(tmp_path, monkeypatch, path):
    monkeypatch.setenv("PYTHONPATH", path)
    built = Unedited(tmp_path, "4.5", "CXX", "add_library(a v2.cpp)")
    built.apply("--cpu", "x86-64-v2")
    said = tools.run("env", "PYTHONHOME=/nowhere", built.cmake, "--build", built.build_dir).said
    assert "archresolve: building for any x86-64-v2 CPU" in said
