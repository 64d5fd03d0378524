"""Reading the CPU, judged by qemu, the dynamic loader and recorded dumps."""

import json
import re
import sys

import pytest
from support import tools

from archresolve.base.system import System
from archresolve.cpu import pasted
from archresolve.cpu.detect import from_kernel, from_probe, from_py_cpuinfo
from archresolve.cpu.model import FAMILIES
from archresolve.cpu.registers import decode_cpuid, decode_hwcap

MODELS = ["qemu64", "Nehalem", "SandyBridge", "Haswell", "Haswell,-xsave", "Haswell,-fma"]
ARM_PROBE = """
#include <cstdio>
#include "execute.h"
int main(int count, char **features) {
    auto words = archresolve::hwcap();
    std::printf("%lu %lu", words[0], words[1]);
    while (--count) if (!archresolve::execute(features[count])) return 1;
}
"""
CPUID_LEVELS = {
    None: "n270",
    "x86-64": "p8400 d525 phenom pentium-4 celeron-326 qemu",
    "x86-64-v2": "920 j1900 j4105 g4600 via-eden zhaoxin i5-2400 3570k 5350 fx-8150 fx-9590",
    "x86-64-v3": "4770 a12 3100 5600x3d hygon 13700k 288v n95",
    "x86-64-v4": "7800x 8121u 1165g7 7600x 9700x",
}
CPUINFO_LEVELS = {
    None: "power spacemit",
    "x86-64-v2": "piledriver",
    "x86-64-v3": "haswell mojave-skylake rhel7-zen zen3",
    "x86-64-v4": "cascadelake skylake_avx512 zen4 zen6",
    "armv8.1-a": "thunderx2",
    "armv8.2-a": "neoverse_n1 rhel9-neoverse_v2",  # a guest without pointer authentication
    "armv8.5-a": "m1",
    "armv8.6-a": "m2 ampere1a",
    "armv8.7-a": "m4",
    "armv9-a": "22.04-neoverse_v2",
    "armv9.2-a": "neoverse_v3ae olympus",
}


def expected_for(name, levels):
    [level] = [level for level in levels if any(word in name for word in levels[level].split())]
    return level


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_the_level_is_the_loaders_and_a_program_built_for_it_runs(model):
    loader = tools.emulated(model, "/lib64/ld-linux-x86-64.so.2", "--help").stdout
    level = [*re.findall(r"(x86-64-v\d) \(supported", loader), "x86-64"][0]
    said = tools.emulated(model, sys.executable, "-m", "archresolve", "--cuda", "off", "--json")
    cpu = json.loads(said.stdout)["cpu"]
    assert cpu["level"] == level
    assert ("avx" in cpu["features"]) == (model in ("SandyBridge", "Haswell", "Haswell,-fma"))
    tools.run("c++", "-O3", *cpu["flags"], tools.CHECKOUT / "tests/projects/sources/sum.cpp")
    assert tools.emulated(model, "./a.out").stdout == "4196352\n"


@pytest.mark.slow
def test_the_probe_executes_what_a_cpu_has_and_dies_of_what_it_lacks():
    def executes(feature):
        code = f"from archresolve import _probe; assert _probe.execute({feature!r})"
        return tools.emulated("SandyBridge", sys.executable, "-c", code).returncode

    assert [executes(feature) for feature in ("avx", "avx2", "avx512f")] == [0, -4, -4]


@pytest.mark.slow
def test_the_probes_cpp_on_arm(tmp_path):
    (tmp_path / "probe.cpp").write_text(ARM_PROBE)
    compiler, include = tools.program("aarch64-linux-gnu-g++"), tools.CHECKOUT / "csrc/probe"
    tools.run(compiler, "-std=c++17", "-static", f"-I{include}", "probe.cpp")
    telling = {"fp16", "dotprod", "sve", "sve2", "i8mm", "bf16", "sme"}
    for model, expected in {
        "cortex-a53": set(),
        "neoverse-n1": {"fp16", "dotprod"},
        "a64fx": {"fp16", "sve"},
        "max": telling,
    }.items():
        words = tools.emulated(model, "./a.out", family="aarch64").stdout.split()
        features = decode_hwcap([int(word) for word in words]).features
        assert features & telling == expected
        # qemu 7.2 reports dcpop to a program, and lets only a kernel execute it.
        executed = tools.emulated(model, "./a.out", *features - {"dcpop"}, family="aarch64")
        assert executed.returncode == 0
        for lacking in telling - expected:
            assert tools.emulated(model, "./a.out", lacking, family="aarch64").died_of_sigill


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_the_probes_machine_code_is_the_feature_tables(family):
    tools.program("clang-22")
    fresh = tools.run(sys.executable, tools.CHECKOUT / "scripts/encode-instructions", family)
    assert fresh.stdout == (tools.CHECKOUT / f"csrc/probe/{family}.inc").read_text()


def test_the_routes_agree_on_this_machine():
    levels = {ask(System()).level for ask in (from_probe, from_kernel, from_py_cpuinfo)}
    assert len(levels) == 1


def test_a_feature_that_the_kernel_hides_does_not_count(tmp_path):
    text = re.sub(r" (ssse3|asimddp)\b", "", System().read("/proc/cpuinfo"))
    cpu = from_probe(System(root=tools.tree(tmp_path, {"/proc/cpuinfo": text})))
    assert not cpu.features & {"ssse3", "sse4.2", "avx", "dotprod"}


def test_an_unreadable_proc_leaves_the_probe(tmp_path):
    assert from_probe(System(root=str(tmp_path))).level == from_probe(System()).level


def leaves_of(text):
    leaves = {}
    row = r"^CPUID (\w{8}): (\w{8})-(\w{8})-(\w{8})-(\w{8})(?: \[SL (\w\w)\])?"
    for leaf, *words, subleaf in re.findall(row, text, re.M):
        leaves.setdefault((int(leaf, 16), int(subleaf or "0", 16)), [int(w, 16) for w in words])
    for kind, leaf, words in re.findall(r"^(basic|ext)_cpuid\[(\d+)\]=(.*)", text, re.M):
        key = int(leaf) + (kind == "ext") * 0x80000000, 0
        leaves.setdefault(key, [int(word, 16) for word in words.split()])
    return leaves


def test_every_recorded_cpuid_dump():
    found = {}
    for path in tools.recorded("cpuid").glob("*.test"):
        leaves = leaves_of(path.read_text(errors="replace"))
        # Beyond its last leaf a CPU may answer anything.
        found[path.stem] = decode_cpuid(
            lambda *at, known=leaves: known.get(at, [2**32 - 1] * 4 if at[1] == 0 else [0] * 4),
            0xE7,
        )
    assert len(found) == 31
    assert {n: cpu.level for n, cpu in found.items()} == {
        name: expected_for(name, CPUID_LEVELS) for name in found
    }
    assert "avxvnni" in found["13th-gen-intel-core-i7-13700k"].features
    assert "avx" not in found["via-eden-x4-c4250"].features


def test_every_recorded_cpuinfo_dump():
    paths = [p for p in tools.recorded("cpuinfo").glob("[bdl]*") if p.name.islower()]
    found = {p.name: pasted.read(p.read_text().splitlines()).cpus[0].level for p in paths}
    assert found == {name: expected_for(name, CPUINFO_LEVELS) for name in found}
    table = tools.recorded("cpuinfo/windows-cpuid-broadwell").read_text().splitlines()
    leaves = {(row[0], row[1]): row[2:] for row in (json.loads(f"[{line}]") for line in table)}
    assert decode_cpuid(lambda *at: leaves.get(at, [0] * 4), 7).level == "x86-64-v3"
