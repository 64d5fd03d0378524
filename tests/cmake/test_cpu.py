"""archresolve_cpu(), judged by the compile commands and by qemu."""

import pytest
from support import tools

pytestmark = pytest.mark.slow

HEAD = "project(p C CXX)\ninclude(ArchResolve)\n"


@pytest.mark.parametrize("cmake", ["3.18", None])
def test_the_flags_reach_later_targets_and_are_never_exported(project, cmake):
    built = project(
        cmake=cmake,
        text=HEAD
        + """add_library(earlier STATIC answer.c)
        archresolve_cpu()
        add_library(later STATIC plain.c sum.cpp)
        export(TARGETS later FILE exported.cmake)
        message("${ArchResolve_CPU_LEVEL}|${ArchResolve_CPU_FLAGS}|${ArchResolve_CPU_FEATURES}")
        """,
    )
    said = built.configure("-DARCHRESOLVE_CPU=x86-64-v2+avx")
    flags = ["-march=x86-64-v2", "-mxsave", "-mavx"]
    assert built.cpu_flags("sum.cpp") == built.cpu_flags("plain.c") == flags
    assert built.cpu_flags("answer.c") == []
    assert "-march" not in (built.build_dir / "exported.cmake").read_text()
    assert f"x86-64-v2|{';'.join(flags)}|sse2;sse3;ssse3;" in said


def test_targets_replaces_what_an_earlier_call_gave(project):
    built = project(
        text=HEAD
        + """archresolve_cpu(MINIMUM x86-64-v3+avx512f)
        add_library(wide STATIC plain.c)
        add_library(narrow STATIC sum.cpp)
        archresolve_cpu(TARGETS narrow)
        archresolve_cpu(NO_APPLY)"""
    )
    built.configure("-DARCHRESOLVE_CPU=portable")
    assert built.cpu_flags("plain.c") == ["-march=x86-64-v3", "-mavx512f"]
    assert built.cpu_flags("sum.cpp") == ["-march=x86-64-v2"]


@pytest.mark.parametrize(
    ("cxxflags", "expected"),
    [
        ("-march=nehalem", "-march=nehalem"),
        ("-march=native", "-march=x86-64-v2"),
        ("-march=nocona -mtune=haswell", "-march=x86-64-v2"),
    ],
)
def test_only_a_march_that_someone_chose_stands(project, monkeypatch, cxxflags, expected):
    monkeypatch.setenv("CXXFLAGS", f"-DKEPT {cxxflags}")
    text = "archresolve_cpu(MAXIMUM x86-64-v2)\nadd_library(ops STATIC sum.cpp)"
    built = project(text=HEAD + text)
    built.configure()
    assert {flag for flag in built.cpu_flags("sum.cpp") if "march" in flag} == {expected}
    assert "-DKEPT" in built.compile_line("sum.cpp")


def test_a_cross_build_takes_nothing_from_this_machine(project):
    built = project(text=HEAD + "archresolve_cpu()\nadd_executable(sum sum.cpp)")
    said = built.configure(*tools.for_aarch64())
    assert built.cpu_flags("sum.cpp") == ["-march=armv8-a"]
    assert "this is a cross build" in said


def test_a_changed_machine_file_configures_again(project, tmp_path):
    machine = tmp_path / "机器 one.txt"
    machine.write_text("flags : fpu sse2 lm\n")
    built = project(text=HEAD + "archresolve_cpu()\nadd_library(ops STATIC plain.c)")
    built.configure(f"-DARCHRESOLVE_MACHINE={machine}")
    assert built.cpu_flags("plain.c") == ["-march=x86-64"]
    machine.write_text("flags : fpu sse2 lm pni\n")
    built.build()
    assert built.cpu_flags("plain.c") == ["-march=x86-64", "-msse3"]


def test_the_persons_flags_beat_the_projects_in_each_language(project, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-march=nehalem")
    monkeypatch.setenv("CFLAGS", "-march=core2")
    text = 'string(APPEND CMAKE_CXX_FLAGS " -march=haswell")\narchresolve_cpu()\n'
    built = project(text=HEAD + text + "add_library(ops sum.cpp plain.c)")
    built.configure()
    assert built.cpu_flags("sum.cpp")[-1] == "-march=nehalem"
    assert built.cpu_flags("plain.c") == ["-march=core2"]
