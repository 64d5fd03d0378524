"""`check compile_commands.json`, for any build system."""

import json
from pathlib import Path

import pytest
from support import tools


def check(commands, *options, status):
    entries = [
        {"directory": ".", "file": words.split()[-1], "arguments": words.split()}
        for words in commands
    ]
    Path("compile_commands.json").write_text(json.dumps(entries), encoding="utf-8-sig")
    return tools.archresolve("check", "compile_commands.json", *options, status=status).stdout


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("-O2", 0),
        ("-march=nehalem", 0),
        ("-march=haswell", 1),
        ("-mavx2 -march=x86-64", 1),
        ("-march=haswell -march=x86-64-v2", 0),
        ("-DFLAGS=-march=haswell", 0),
        ("--target=wasm32 -mavx2", 0),
        ("@flags.rsp", 1),
    ],
)
def test_cpu_flags(flags, status):
    Path("flags.rsp").write_text("-march=x86-64-v3")
    said = check([f"cc {flags} -c a.c"], "--cpu", "x86-64-v2", status=status)
    assert ("will fail" in said) == bool(status)


def test_a_few_sources_above_the_level_are_named_and_do_not_fail():
    said = check(["cc -c a.c", "cc -mavx2 -c fast.c"], "--cpu", "x86-64-v2", status=0)
    assert "fast.c stay beyond x86-64-v2: -mavx2" in said


def test_gpu_targets_even_behind_a_wrapper():
    lines = ["wrapper -gencode arch=compute_80,code=sm_80 -c k.cpp"]
    check(lines, "--gpu", "3090", status=0)
    [file] = json.loads(check(lines, "--gpu", "H100", "--json", status=1))["inputs"][0]["files"]
    assert (file["name"], file["findings"][0]["evidence"]) == ("k.cpp", "compile-line")
    assert "not judged" in check(["nvcc -c k.cu"], "--gpu", "H100", status=0)


def test_no_listed_program_is_run(tmp_path):
    compiler = tools.script("my-cc", "touch ran")
    check([f"{compiler} -march=haswell -c a.c"], "--cpu", "x86-64-v2", status=1)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("text", ["", "[{", '{"a": 1}', "[1]", '[{"file": "a.c"}]'])
def test_a_file_that_is_no_database_is_refused(text):
    Path("compile_commands.json").write_text(text)
    said = tools.archresolve("check", "compile_commands.json", "--cpu", "x86-64", status=2).stderr
    assert "is not a compilation database" in said


def test_a_hip_list_with_an_unknown_word_is_not_judged(check):
    command = "clang++ -x hip --offload-arch=gfx1030,gfx110X-all -c k.hip"
    entry = {"directory": ".", "file": "k.hip", "command": command}
    tools.tree(".", {"compile_commands.json": json.dumps([entry])})
    assert check("compile_commands.json", "--gpu", "MI210")["verdict"] == "not-judged"
