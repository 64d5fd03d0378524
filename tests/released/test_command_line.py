"""The released commands, statuses, JSON keys and environment variables."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import tools

TARGET = ("--gpu", "A100", "--nvcc", "12.9", "--cpu", "x86-64-v3")
GENCODE = ["-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_80,code=compute_80"]
SNAPSHOT = {
    "format": 1,
    "name": "node1",
    "cpu": {"family": "x86-64", "name": "Some CPU", "features": ["sse2"]},
    "nvidia": {
        "cards": [{"name": "Tesla T4", "capability": "7.5"}],
        "driver": "575.57.08",
        "driver_cuda": "12.9",
    },
    "mlu": {"cards": ["MLU370-X4"], "driver": "5.10.22"},
}


def assert_has(actual, released):
    """A document may gain keys. A type stands for any value of it."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_has(actual[key], value)
    elif isinstance(released, list):
        for item, value in zip(actual, released, strict=True):
            assert_has(item, value)
    elif isinstance(released, type):
        assert isinstance(actual, released)
    else:
        assert (actual, type(actual)) == (released, type(released))


def document(*arguments, **options):
    return json.loads(tools.archresolve(*arguments, **options).stdout)


def printed(what, *settings, **env):
    return tools.archresolve(*settings, "--print", what, env=os.environ | env).stdout.strip()


def test_help_and_verbose():
    for flag in ("-h", "--help"):
        assert "--cmake-args" in tools.archresolve(flag).stdout
    report = tools.archresolve("--nvcc", "12.9").said
    for flag in ("-v", "--verbose"):
        assert len(tools.archresolve("--nvcc", "12.9", flag).said) > len(report)


def test_each_printed_value():
    assert printed("cuda-architectures", *TARGET, "--gpu", "L4") == "80;89"
    assert printed("cuda-gencode", *TARGET).split() == GENCODE
    assert printed("torch-arch-list", *TARGET) == "8.0+PTX"
    assert printed("cpu-level", *TARGET) == "x86-64-v3"
    assert {"sse4.2", "avx2", "fma"} <= set(printed("cpu-features", *TARGET).split())
    assert printed("cpu-flags", *TARGET) == "-march=x86-64-v3"
    ggml = {"-DGGML_NATIVE=OFF", "-DGGML_AVX2=ON", "-DGGML_AVX512=OFF"}
    assert ggml <= set(printed("ggml", *TARGET).split())
    assert Path(printed("cmake-dir"), "ArchResolveConfig.cmake").is_file()


def test_notes_stay_off_standard_output():
    done = tools.archresolve(*TARGET, "--cuda", "90", "--print", "cuda-architectures")
    assert done.stdout == "90\n" and "[gpu-not-covered]" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [(["--gpu", "V100", "--nvcc", "13.0"], 1, "toolkit-too-new"), (["--unheard"], 2, "bad-usage")],
)
def test_a_failure(arguments, status, code):
    done = tools.archresolve(*arguments, "--cmake-args", status=status)
    assert done.stdout == "-Darchresolve-failed\n" and f"[{code}]" in done.stderr
    note = {"severity": "error", "code": code, "message": str, "fix": str}
    failure = document(*arguments, "--json", status=status)
    assert_has(failure, {"format": 1, "notes": [note]})
    assert set(failure) == {"format", "notes"}


def test_the_statuses_of_run_a_closed_pipe_and_an_interrupt():
    tools.archresolve("run", *TARGET, "--", "sh", "-c", "exit 7", status=7)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        assert subprocess.call([sys.executable, "-m", "archresolve", *TARGET], stdout=closed) == 141
    interrupting = tools.script("bin/nvcc", "kill -INT $PPID")
    tools.archresolve("--nvcc", interrupting, "--gpu", "A100", status=130)


def test_the_plan_as_json(monkeypatch):
    neuware = {"version.txt": "Neuware Version 3.8.4\n", "lib64/libcnnl.so.1.23.2": ""}
    monkeypatch.setenv("NEUWARE_HOME", tools.tree(Path.cwd() / "neuware", neuware))
    nvcc = str(tools.nvcc())
    cuda = {"architectures": ["75"], "sms": [75], "reason": str, "host_compiler": None}
    cuda["gencode_flags"] = [flag.replace("80", "75") for flag in GENCODE]
    cuda["toolkit"] = {"version": str, "compiler": nvcc}
    cpu = {"level": "x86-64", "features": ["sse2"], "flags": ["-march=x86-64"], "reason": str}
    toolkit = {"root": os.environ["NEUWARE_HOME"], "version": "3.8.4", "libraries": dict}
    mlu = {"architectures": ["mtp_372"], "toolkit": toolkit}
    assert_has(
        document("--machine", "-", "--nvcc", nvcc, "--json", input=json.dumps(SNAPSHOT)),
        {"format": 1, "notes": list, "cuda": cuda, "cpu": cpu, "mlu": mlu, "machines": [SNAPSHOT]},
    )


def test_snapshot():
    assert_has(document("snapshot", "--machine", "-", input=json.dumps(SNAPSHOT)), SNAPSHOT)
    cpu = {"family": "x86-64", "name": str, "features": list}
    assert_has(document("snapshot"), {"format": 1, "name": str, "cpu": cpu})


def test_gpu():
    card = {
        "name": str,
        "capability": "7.0",
        "sm": 70,
        "features": ["fp16", "dp4a", "tensor-cores"],
    }
    toolkits = {"first_toolkit": "9.0", "last_toolkit": "12.9"}
    assert_has(
        document("gpu", "Tesla", "V100", "--json"), {"format": 1, "notes": []} | card | toolkits
    )
    assert "sm_70" in tools.archresolve("gpu", "V100").stdout


def test_doctor():
    report = document("doctor", "--cuda", "off", "--json")
    assert_has(report, {"format": 1, "notes": list, "ok": True})
    assert_has(report["checks"][0], {"name": str, "result": str})
    assert document("doctor", "--cuda", "70", "--nvcc", "13.0", "--json", status=1)["ok"] is False


def test_check_reads_the_record_of_a_released_guard():
    record = "archresolve-guard:1:x86-64:sse2 avx2  "
    Path("a.c").write_text(f'__attribute__((section(".archresolve"))) char needs[] = "{record}";')
    tools.run("cc", "-shared", "a.c", "-o", "a.so")
    finding = {"part": "cpu", "target": str, "verdict": "fails", "evidence": "guard"}
    finding |= {
        "message": str,
        "fix": str,
        "missing": ["avx2"],
        "address": None,
        "instruction": None,
    }
    file = {"name": "a.so", "verdict": "fails", "counts": True, "findings": [finding]}
    file |= {"targets": [], "relocatable_targets": [], "ptx_version": None}
    assert_has(
        document("check", "a.so", "--cpu", "x86-64-v2", "--json", status=1),
        {
            "format": 1,
            "notes": list,
            "inputs": [{"name": "a.so", "verdict": "fails", "files": [file]}],
        },
    )
    for level, verdict in {"x86-64-v3": "nothing-found", "armv8-a": "not-judged"}.items():
        assert (
            document("check", "a.so", "--cpu", level, "--json")["inputs"][0]["verdict"] == verdict
        )
    tools.archresolve("check", "a.so", "--machine", "-", input=json.dumps(SNAPSHOT), status=1)
    tools.archresolve("check", "a.so", "absent.so", status=2)


@pytest.mark.slow
def test_check_reads_device_code_and_the_record_of_gated_sources():
    for sm in (75, 80):
        Path("k.cu").write_text(f"__global__ void kernel{sm}() {{}}")
        tools.run(tools.nvcc("12.9"), "-c", f"-arch=sm_{sm}", "k.cu", "-o", f"{sm}.o")
    Path("gated.s").write_text('.section .archresolve.gated\n.asciz "80"\n')
    tools.run("cc", "-c", "gated.s")
    tools.run("ar", "rc", "plain.a", "75.o", "80.o")
    tools.run("ar", "rc", "gated.a", "75.o", "80.o", "gated.o")
    for name, gpu, status, verdict, evidence in [
        ("80.o", "A100", 0, "nothing-found", "machine-code"),
        ("80.o", "H100", 0, "nothing-found", "jit"),
        ("80.o", "T4", 1, "fails", "no-kernel-image"),
        ("plain.a", "T4", 1, "probably-fails", "no-kernel-image"),
        ("gated.a", "T4", 0, "nothing-found", "machine-code"),
    ]:
        [result] = document("check", name, "--gpu", gpu, "--json", status=status)["inputs"]
        finding = {"part": "gpu", "verdict": verdict, "evidence": evidence}
        assert_has(result["files"], [{"ptx_version": "8.8", "findings": [finding]}])
        assert {"sm_80", "compute_80"} <= set(result["files"][0]["targets"])


def test_what_env_and_run_export(monkeypatch):
    nvcc, host = tools.installed_nvcc("12.9"), str(tools.program("g++"))
    monkeypatch.setenv("CUDAHOSTCXX", host)
    monkeypatch.setenv("CMAKE_ARGS", "-DMINE=1")
    settings = ("--gpu", "A100", "--cpu", "x86-64-v3", "--nvcc", nvcc.parents[1])
    both = {
        "CUDAARCHS=80",
        "TORCH_CUDA_ARCH_LIST=8.0+PTX",
        f"CUDA_HOME={nvcc.parents[1].resolve()}",
    }
    shell = tools.run("sh", "-c", printed("env", *settings) + "\nenv").stdout.splitlines()
    assert {*both, f"CUDACXX={nvcc}"} <= set(shell)
    flagged = {line.partition("=")[0] for line in shell if line.endswith(" -march=x86-64-v3")}
    assert flagged == {"CFLAGS", "CXXFLAGS"}
    child = tools.archresolve("run", *settings, "--", "env").stdout.splitlines()
    assert both <= set(child)
    [arguments] = [line for line in child if line.startswith("CMAKE_ARGS=")]
    assert arguments.startswith("CMAKE_ARGS=-DMINE=1 -")


def test_env_and_run_export_a_host_compiler_that_was_switched(monkeypatch):
    real = shlex.quote(str(tools.program("gcc")))
    too_new = (
        f'[ "$1" = --version ] && echo "gcc 99.1.0" || exec {real} -U__GNUC__ -D__GNUC__=99 "$@"'
    )
    monkeypatch.setenv("PATH", f"{tools.script('bin/gcc', too_new).parent}:{os.environ['PATH']}")
    settings = ("--gpu", "A100", "--cpu", "off", "--nvcc", tools.nvcc("12.9"))
    assert "export CUDAHOSTCXX=/" in printed("env", *settings)
    assert "\nCUDAHOSTCXX=/" in "\n" + tools.archresolve("run", *settings, "--", "env").stdout


@pytest.mark.parametrize(
    ("variable", "mark", "value", "what", "chosen", "ignored"),
    [
        ("CUDAARCHS", "CUDAARCHS", "75", "cuda-architectures", "75", "90"),
        (
            "TORCH_CUDA_ARCH_LIST",
            "TORCH_CUDA_ARCH_LIST",
            "7.5",
            "torch-arch-list",
            "7.5",
            "9.0+PTX",
        ),
        ("CUDACXX", "CUDACXX", "/absent/nvcc", "cuda-architectures", "", "90"),
        ("CUDA_HOME", "CUDA_HOME", "/absent", "torch-arch-list", "", "9.0+PTX"),
        ("CXXFLAGS", "CPU_FLAGS", "-march=x86-64-v3", "cpu-level", "x86-64-v3", "x86-64-v2"),
    ],
)
def test_a_variable_is_a_choice_unless_it_is_marked(variable, mark, value, what, chosen, ignored):
    Path("pyproject.toml").write_text('[tool.archresolve]\ncuda=90\nnvcc="12.9"\ncpu="portable"')
    command = (sys.executable, "-m", "archresolve", "--print", what)
    assert (
        tools.run(*command, env=os.environ | {variable: value}, check=False).stdout.strip()
        == chosen
    )
    assert printed(what, **{variable: value, f"_ARCHRESOLVE_{mark}": value}) == ignored


@pytest.mark.parametrize(
    "variable",
    """CIBUILDWHEEL AUDITWHEEL_PLAT CONDA_BUILD
    RPM_BUILD_ROOT RPM_PACKAGE_NAME DEB_BUILD_ARCH""".split(),
)
def test_packaging_does_not_build_for_this_gpu(gpus, variable):
    gpus("NVIDIA L4=8.9")
    listed = printed("cuda-architectures", "--nvcc", "12.9", **{variable: "1"})
    assert {"75-real", "90-real"} <= set(listed.split(";"))
