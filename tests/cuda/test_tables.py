"""The tables, against real compilers."""

import json
import re

import pytest
from support import tools

from archresolve.base.system import System
from archresolve.cuda.compiler import ask_nvcc
from archresolve.cuda.features import FEATURES
from archresolve.cuda.releases import RELEASES, Release, targets_of

MMA = "mma.sync.aligned.{}.row.col.f32.{}.f32 {{f,f,f,f}}, {{{}}}, {{{}}}, {{f,f,f,f}};"
INSTRUCTIONS = {
    "fp16": "fma.rn.f16x2 r, r, r, r;",
    "dp4a": "dp4a.s32.s32 r, r, r, r;",
    "tensor-cores": "wmma.load.a.sync.aligned.row.m16n16k16.f16 {r,r,r,r,r,r,r,r}, [d];",
    "bf16": "fma.rn.bf16x2 r, r, r, r;",
    "tf32": MMA.format("m16n8k4", "tf32.tf32", "r,r", "r"),
    "cp-async": "cp.async.ca.shared.global [r], [d], 16;",
    "fp8": MMA.format("m16n8k32", "e4m3.e4m3", "r,r,r,r", "r,r"),
    "clusters": "barrier.cluster.arrive;",
    "tma": "cp.async.bulk.global.shared::cta.bulk_group [d], [r], 16;",
    "wgmma": "wgmma.fence.sync.aligned;",
    "tcgen05": "tcgen05.fence::before_thread_sync;",
    "fp4": "cvt.rn.satfinite.e2m1x2.f32 b, f, f;",
}
KERNEL = """.version {}.{}
.target sm_{}
.address_size 64
.entry kernel() {{ .reg .b8 b; .reg .b32 r; .reg .f32 f; .reg .b64 d; {} }}
"""


@pytest.mark.slow
@pytest.mark.parametrize("version", tools.TOOLKITS)
def test_the_toolkit_table_equals_what_nvcc_says(version, tmp_path):
    nvcc = tools.nvcc(version)
    toolkit = ask_nvcc(str(nvcc), "", System())
    listed = re.findall(r"'sm_(\w+)'", tools.run(nvcc.with_name("ptxas"), "--help").stdout)
    assert {target.name for target in targets_of(Release.parse(version))} <= set(listed)
    assert toolkit.targets == targets_of(toolkit.release)
    (tmp_path / "empty.cu").touch()
    ptx = tools.run(nvcc, "-ptx", "empty.cu", "-o", "-").stdout
    assert ".version {}.{}\n".format(*RELEASES[toolkit.release].ptx) in ptx


@pytest.mark.slow
@pytest.mark.parametrize("version", ["12.2", "12.9", "13.5"])
def test_the_feature_table_equals_what_compiles(version, tmp_path):
    release, ptxas = Release.parse(version), tools.nvcc(version).with_name("ptxas")
    wrong = []
    for name, feature in FEATURES.items():
        for target in targets_of(release):
            text = KERNEL.format(*RELEASES[release].ptx, target.name, INSTRUCTIONS[name])
            (tmp_path / "k.ptx").write_text(text)
            done = tools.run(ptxas, f"-arch=sm_{target.name}", "k.ptx", check=False)
            expected = feature.compiles_for(target) and release >= feature.first_release
            if (done.returncode == 0) != expected:
                wrong.append((name, target.name, done.stderr))
    assert wrong == []


def test_the_toolkit_table_equals_recorded_toolkits():
    for version, facts in json.loads(tools.recorded("toolkits.json").read_text()).items():
        release = Release.parse(version)
        assert {target.name for target in targets_of(release)} == set(facts["accepted"]), version
        assert RELEASES[release].max_gcc == facts["max_gcc"], version
