"""From features to flags, confirmed by real compilers."""

import re

import pytest
from support import tools
from support.resolving import resolve_on

import archresolve
from archresolve.base.build import Build
from archresolve.cpu.model import FAMILIES


def cpu(**keywords):
    plan = archresolve.resolve(cuda="off", **keywords)
    return plan.cpu, [note.code for note in plan.notes if note.code != "cpu-not-covered"]


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"cpu": "portable"}, "-march=x86-64-v2"),
        ({"cpu": "portable", "cpu_min": ["x86-64-v3", "armv8.2-a"]}, "-march=x86-64-v3"),
        ({"cpu": "avx2"}, "-march=x86-64-v2 -mxsave -mavx -mavx2"),
        ({"cpu": "x86-64-v3+avx_vnni"}, "-march=x86-64-v3 -mavxvnni"),
        ({"cpu": "armv8.2-a+dotprod"}, "-march=armv8.2-a+dotprod"),
        ({"cpu": "off"}, ""),
    ],
)
def test_settings_give_flags(keywords, flags):
    assert cpu(**keywords)[0].flags == flags.split()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["g++", "clang++-19", "aarch64-linux-gnu-g++"])
def test_no_flag_turns_on_more_than_the_plan_says(name):
    compiler = tools.program(name)
    family = FAMILIES["aarch64" if "aarch64" in name else "x86-64"]
    for wanted in [*family.levels, *(f"{family.baseline}+{name}" for name in family.features)]:
        plan = cpu(cpu=wanted, cxx=compiler)[0]
        said = tools.run(compiler, *plan.flags, "-dM", "-E", "-x", "c++", "/dev/null").stdout
        macros = set(re.findall(r"#define (\w+)", said))
        turned_on = {f.name for f in family.features.values() if f.macro in macros}
        assert turned_on <= set(plan.features), wanted


def test_a_compiler_too_old_for_levels_gets_the_features_one_by_one():
    old = tools.script("c++", 'case "$*" in *x86-64-v*) exit 1;; esac; exec g++ "$@"')
    plan, notes = cpu(cpu="x86-64-v3", cxx=old)
    assert (plan.level, plan.flags[0], notes) == ("x86-64-v3", "-march=x86-64", [])
    assert {"-mavx2", "-mfma", "-mbmi2", "-mcx16"} <= set(plan.flags)


def test_what_the_assembler_cannot_encode_is_dropped_with_a_note(tmp_path):
    known = "generic64+avx2+fma+f16c+bmi+bmi2+lzcnt+movbe+cx16+xsave+popcnt+aes"
    if "lahf_sahf" in tools.run("as", "--help").stdout:  # older ones count it as generic64
        known += "+lahf_sahf"
    tools.script(
        "old/as",
        f'exec {tools.program("as")} -march={known} "$@"',
    )
    # By default Ubuntu's gcc writes endbr64, which that assembler lacks too.
    compiler = tools.script("c++", f'exec g++ -fcf-protection=none -B{tmp_path}/old "$@"')
    plan, notes = cpu(cpu="x86-64-v3+aes+avxvnni", cxx=compiler)
    assert (plan.flags, notes) == (["-march=x86-64-v3", "-maes"], ["cpu-features-dropped"])
    with pytest.raises(archresolve.ResolveError, match="compiler-below-minimum"):
        cpu(cpu="portable", cpu_min="x86-64-v3+avxvnni", cxx=compiler)


@pytest.mark.parametrize(
    ("version", "level", "flags"),
    [
        ("19.29", "x86-64-v2", []),
        ("19.40", "x86-64-v2", ["/arch:SSE4.2"]),
        ("19.40", "avx", ["/arch:AVX"]),
        ("19.40", "x86-64-v3+avxvnni", ["/arch:AVX2"]),
        ("19.40", "x86-64-v4+avx10.1", ["/arch:AVX512"]),
        ("19.44", "x86-64-v4+avx10.2", ["/arch:AVX10.1"]),
    ],
)
def test_msvc_gets_the_steps_that_its_version_has(version, level, flags):
    banner = f"Microsoft (R) C/C++ Optimizing Compiler Version {version}.33811 for x64"
    assert cpu(cpu=level, cxx=tools.script("cl", f"echo '{banner}' >&2"))[0].flags == flags


@pytest.mark.slow
def test_clang_cl_gets_flags_that_it_follows():
    compiler = tools.program("clang-cl-19")
    flags = cpu(cpu="x86-64-v3", cxx=compiler)[0].flags
    assert tools.run(compiler, *flags, "/WX", "/EP", "/Tp-", input="__AVX2__").stdout.split() == [
        "1"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["aarch64-linux-gnu-g++", "clang++-19"])
@pytest.mark.parametrize(
    ("level", "header", "call"),
    [
        ("armv8-a+aes+sha2", "arm_neon", "vaeseq_u8(vdupq_n_u8(1), vdupq_n_u8(2))"),
        ("armv8.5-a+rng", "arm_acle", "__rndr(nullptr)"),
        ("armv9-a+sve2-bitperm", "arm_sve", "svbdep(svdup_u8(1), svdup_u8(2))"),
    ],
)
def test_arm_intrinsics_compile(name, level, header, call):
    target = "--target=aarch64-linux-gnu" if "clang" in name else ""
    compiler = tools.script("c++", f'exec {tools.program(name)} {target} "$@"')
    flags = cpu(cpu=level, cxx=compiler)[0].flags
    assert flags[0].startswith(f"-march={level.partition('+')[0]}")
    source = f"#include <{header}.h>\nauto f() {{ return {call}; }}\n"
    tools.run(compiler, *flags, "-c", "-x", "c++", "-", input=source)


@pytest.mark.parametrize("variable", ["CIBUILDWHEEL", "CONDA_BUILD", "DEB_BUILD_ARCH"])
def test_packaging_is_portable_unless_native_is_asked_for(monkeypatch, variable):
    native = cpu()[0].flags
    monkeypatch.setenv(variable, "1")
    assert (cpu()[0].flags, cpu()[1]) == (["-march=x86-64-v2"], ["cpu-portable"])
    assert cpu(cpu="native")[0].flags == native


@pytest.mark.parametrize("system", [{"processor": "riscv64"}, {"build": Build(universal=True)}])
def test_another_cpu_and_a_universal_build_get_no_flags(system):
    plan = resolve_on({"gpu": "A100", "nvcc": "12.4"}, **system)
    assert (plan.cuda.sms, plan.cpu.flags, plan.notes[0].code) == ([80], [], "no-cpu-flags")


def test_a_persons_level_beyond_the_projects_limit_names_both():
    with pytest.raises(archresolve.ResolveError, match=r"from cpu=\).*from cpu_max=\)"):
        cpu(cpu="x86-64-v4", cpu_max="x86-64-v3")


def test_ggml_gets_every_option_either_way():
    said = tools.archresolve("--cpu", "x86-64-v2", "--cuda", "off", "--print", "ggml").stdout
    assert {"-DGGML_NATIVE=OFF", "-DGGML_AVX2=OFF", "-DGGML_BMI2=OFF"} <= set(said.split())
    assert [word for word in said.split() if word.endswith("=ON")] == ["-DGGML_SSE42=ON"]


@pytest.mark.parametrize("name", ["g++", "clang++-19"])
def test_this_machines_flags_lose_no_feature_macro_of_native(name):
    compiler = tools.program(name)

    def macros(*flags):
        said = tools.run(compiler, *flags, "-dM", "-E", "-x", "c++", "/dev/null").stdout
        return set(re.findall(r"#define (__[A-Z0-9_]+__) 1", said))

    plan = archresolve.resolve(cuda="off", cxx=compiler)
    # The kernel may hide a feature that the compiler's own detection still sees.
    hidden = {
        f.macro for f in FAMILIES["x86-64"].features.values() if f.name not in plan.cpu.features
    }
    assert macros("-march=native") - macros(*plan.cpu.flags) - hidden == set()


@pytest.mark.parametrize(
    ("name", "level", "feature"),
    [
        ("haswell", "x86-64-v3", "pclmul"),
        ("-march=skylake-avx512+sha", "x86-64-v4", "sha"),
        ("zen3", "x86-64-v3", "vaes"),
        ("znver4", "x86-64-v4", "avx512bf16"),
        ("cortex-a72", "armv8-a", "crc"),
        ("neoverse_v2", "armv9-a", "i8mm"),
    ],
)
def test_a_cpus_name(name, level, feature):
    plan, _ = cpu(cpu=name)
    assert (plan.level, feature in plan.features) == (level, True)


@pytest.mark.parametrize("name", ["Xeon E5-2680 v2", "i7-9750H", "AMD Ryzen 5 3600"])
def test_a_products_name_points_to_lscpu(name):
    with pytest.raises(archresolve.ResolveError, match="lscpu"):
        cpu(cpu=name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compiler", "wanted", "last"),
    [
        ("clang++-19", "avx10", "-mavx10.1-512"),
        ("clang++-22", "avx10.2", "-mavx10.2"),
        ("clang++-19", "apx", "-mapxf"),
        ("aarch64-linux-gnu-g++", "armv8.8-a", "-march=armv8.8-a"),
        ("aarch64-linux-gnu-g++", "cortex-a76", "-mtune=cortex-a76"),
        ("clang++-19 --target=aarch64-linux-gnu", "armv9-a", "-march=armv9-a+fp16fml"),
        ("clang++-22 --target=aarch64-linux-gnu", "armv9.5-a", "-march=armv9.5-a+fp16fml"),
    ],
)
def test_the_newest_features(compiler, wanted, last):
    tools.program(compiler.split()[0])
    plan, codes = cpu(cpu=wanted, cxx=compiler)
    assert (plan.flags[-1], codes) == (last, [])


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("clang++-19", "-march=x86-64 -mllvm -inline-threshold=500"),
        ("g++", "-march=x86-64 -Xassembler -mrelax-relocations=no"),
        ("g++", "'-march=x86-64'"),
    ],
)
def test_only_the_compilers_own_flags_are_read_from_cxxflags(monkeypatch, compiler, flags):
    monkeypatch.setenv("CXXFLAGS", flags)
    assert cpu(cxx=tools.program(compiler))[0].flags == ["-march=x86-64"]


@pytest.mark.parametrize(
    ("keywords", "highest"),
    [({"cpu": "sse2"}, "sse2"), ({"cpu": "ssse3"}, "ssse3"), ({"cpu_max": "sse3"}, "sse3")],
)
def test_a_feature_older_than_the_portable_level_does_not_bring_that_level(keywords, highest):
    flags = cpu(**keywords)[0].flags
    macros = tools.run("c++", *flags, "-dM", "-E", "-x", "c++", "/dev/null").stdout
    assert f"__{highest.upper()}__" in macros and "__SSE4_1__" not in macros


def test_the_flags_in_the_compiler_that_wins_are_the_users(monkeypatch):
    monkeypatch.setenv("CXX", "g++ -march=x86-64")
    assert cpu()[0].level == "x86-64"
    assert cpu(cxx="g++ -march=x86-64-v2")[0].level == "x86-64-v2"
    assert "sse4.2" in cpu(cxx="g++")[0].features
    assert "avx2" not in cpu(cxx="g++ -mno-avx2")[0].features


def test_a_feature_that_cxxflags_turns_off_is_not_announced(monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-mavx2 -mno-avx2")
    plan, codes = cpu(cpu="x86-64-v3")
    assert "avx" in plan.features and "avx2" not in plan.features
    assert codes == cpu(cpu="x86-64-v2")[1] == []
