"""archresolve_cpu_guard(), judged by qemu."""

import sys

import pytest
from support import tools

pytestmark = pytest.mark.slow

AVX512 = "avx512f, avx512bw, avx512cd, avx512dq, avx512vl"
LTO = "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"
ARM = {
    "cortex-a53": "fp asimd evtstrm aes pmull sha1 sha2 crc32 cpuid",
    "neoverse-n1": "fp asimd aes sha2 crc32 atomics fphp asimdhp asimdrdm lrcpc dcpop asimddp",
    "a64fx": "fp asimd sha1 sha2 crc32 atomics fphp asimdhp asimdrdm fcma dcpop sve",
}


def clang():
    tools.program("ld.lld-19")
    return [
        f"-DCMAKE_C_COMPILER={tools.program('clang-19')}",
        f"-DCMAKE_CXX_COMPILER={tools.program('clang++-19')}",
        *(f"-DCMAKE_{kind}_LINKER_FLAGS=-fuse-ld=lld" for kind in ("EXE", "SHARED", "MODULE")),
    ]


def tries_to_import(model, folder, name):
    code = f"try:\n import {name}\n print({name}.answer())\nexcept ImportError as e:\n print(e)"
    return tools.emulated(model, sys.executable, "-S", "-c", code + "\nprint('alive')", cwd=folder)


def test_the_guard_itself_uses_no_apx(project):
    built = project("guarded")
    built.configure("-DARCHRESOLVE_CPU=x86-64-v3+apxf", *clang())
    assert "a CPU with apxf, which" in tools.emulated("Haswell", built.built("guarded")).stderr


@pytest.mark.parametrize("arguments", [list, lambda: [LTO], clang, lambda: [*clang(), LTO]])
def test_a_program_names_what_is_missing_before_its_initialisers_run(project, arguments):
    built = project("guarded")
    built.configure("-DARCHRESOLVE_CPU=x86-64-v4", *arguments())
    assert tools.emulated("Haswell", built.built("bare")).died_of_sigill
    for name in ("guarded", "through_library"):
        done = tools.emulated("Haswell", built.build_dir / name)
        assert (done.returncode, done.stdout) == (1, "")
        assert f"was built for a CPU with {AVX512}, which this one lacks" in done.stderr
        assert "ARCHRESOLVE_CPU=x86-64-v3\n" in done.stderr
        oldest = tools.emulated("qemu64", built.build_dir / name).stderr
        assert "with ssse3, popcnt, sse4.1, sse4.2, xsave, avx, avx2, bmi," in oldest
        assert "ARCHRESOLVE_CPU=x86-64\n" in oldest


def test_the_guard_is_silent_where_the_cpu_suits_and_heeds_the_operating_system(project):
    built = project("guarded")
    built.configure("-DARCHRESOLVE_CPU=x86-64-v3")
    assert tools.emulated("Haswell", built.built("guarded")).stdout == "42\n"
    assert tools.emulated("Haswell", built.built("through_library")).stdout == "42\n"
    assert "avx, avx2" in tools.emulated("Haswell,-xsave", built.built("guarded")).stderr


def test_pybind11_and_nanobind_raise_import_error(project):
    built = project("guarded_extensions")
    built.configure(
        "-DARCHRESOLVE_CPU=x86-64-v4",
        "-DBINDINGS=ON",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-Dpybind11_DIR={pytest.importorskip('pybind11').get_cmake_dir()}",
        f"-Dnanobind_DIR={pytest.importorskip('nanobind').cmake_dir()}",
    )
    assert tries_to_import("Haswell", built.built("bare"), "with_pybind11").died_of_sigill
    for folder, name in (("guarded", "with_pybind11"), (".", "with_nanobind"), (".", "c_api")):
        for model in ("Haswell", "qemu64"):
            done = tries_to_import(model, built.build_dir / folder, name)
            assert f"{AVX512}, which this one lacks" in done.stdout
            assert (done.returncode, done.stdout.split()[-1]) == (0, "alive")


@pytest.mark.parametrize(
    "arguments",
    [
        lambda: [LTO, "-DCMAKE_MODULE_LINKER_FLAGS=-Wl,-z,relro,-z,now,--gc-sections"],
        lambda: ["-DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=gold -Wl,--hash-style=sysv"],
        lambda: [*clang(), LTO],
    ],
)
def test_an_extension_works_or_raises_with_every_linker(project, arguments):
    built = project("guarded_extensions")
    python = f"-DPython_EXECUTABLE={sys.executable}"
    built.configure("-DARCHRESOLVE_CPU=x86-64-v3", python, *arguments())
    assert tries_to_import("Haswell", built.built("."), "c_api").stdout == "42\nalive\n"
    done = tries_to_import("Nehalem", built.build_dir, "c_api")
    assert "c_api was built for a CPU with xsave, avx, avx2" in done.stdout
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("model", "lesser", "missing"),
    [
        ("cortex-a53", None, None),
        ("neoverse-n1", "a64fx", "dotprod"),
        ("a64fx", "neoverse-n1", "sve"),
    ],
)
def test_a_cross_build_runs_on_the_described_arm_cpu(project, tmp_path, model, lesser, missing):
    (tmp_path / "cpuinfo").write_text(f"processor : 0\nFeatures : {ARM[model]}\n")
    built = project("guarded")
    built.configure(f"-DARCHRESOLVE_MACHINE={tmp_path}/cpuinfo", *tools.for_aarch64())
    for name in ("guarded", "through_library"):
        assert tools.emulated(model, built.built(name), family="aarch64").stdout == "42\n"
        for other in filter(None, (lesser, lesser and "cortex-a53")):
            assert tools.emulated(other, built.built("bare"), family="aarch64").died_of_sigill
            done = tools.emulated(other, built.built(name), family="aarch64")
            assert (done.returncode, missing in done.stderr) == (1, True)


def test_where_it_cannot_work_it_says_so(project):
    head = "project(p C)\ninclude(ArchResolve)\nadd_library(ops ${KIND} plain.c)\n"
    built = project(text=head + "archresolve_cpu_guard(ops)")
    assert "guard the executable" in built.configure("-DKIND=STATIC", fails=True)
    assert "ops gets no guard" in built.configure("-DKIND=SHARED", "-DCMAKE_C_FLAGS=-m32")
