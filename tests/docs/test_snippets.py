"""The manual's CMake, Python, TOML and JSON do what it says."""

import json
import re
import sys
from pathlib import Path

import pytest
from support import manual, tools
from support.project import Project

import archresolve

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def each(language, matching=""):
    found = [pair for pair in manual.written_in(language) if re.search(matching, pair[1])]
    assert found
    return pytest.mark.parametrize("block", [pytest.param(b, id=page) for page, b in found])


@pytest.mark.slow
@each("cmake", matching=r"\A[^#]")  # one that starts with a file's name is built by its guide
def test_cmake_snippets_configure(machine, project, block):
    block = block.replace("/path/to/archresolve", str(tools.CHECKOUT))
    if "project(" not in block:
        languages = "CXX CUDA" if ".cu" in block else "CXX"
        finds_it = "" if "include(ArchResolve)" in block else "find_package(ArchResolve REQUIRED)"
        block = f"project(demo {languages})\n{finds_it}\n{block}"
    assert "Generating done" in project(text=block).write(manual.SOURCES).configure()


@each("python")
def test_python_snippets_run(machine, toolkit, block):
    if "V100" in block:  # CUDA 13 dropped it
        toolkit("12.9")
    assert "assert" in block
    exec(block, {})


def refusal(**settings):
    with pytest.raises(archresolve.ResolveError) as raised:
        archresolve.resolve(**settings)
    return raised.value.code


def cuda_min_refuses_an_older_card(minimum):
    assert refusal(gpu="GTX 970", nvcc="12.9") == "gpu-below-minimum"
    assert min(archresolve.resolve(cuda="portable", nvcc="12.9").cuda.sms) == minimum


def cuda_features_refuse_a_card_without_them(features):
    assert refusal(gpu="P40", nvcc="12.9") == "gpu-lacks-feature"


def cpu_min_is_the_floor(levels):
    assert archresolve.resolve(cuda="off", cpu="portable").cpu.level == levels[0]
    assert refusal(cuda="off", cpu="x86-64") == "cpu-breaks-limit"


def requires_refuses_an_old_toolkit(requirements):
    assert refusal(gpu="T4", nvcc="11.4") == "requirement-unmet"


def guard_reaches_a_program(is_on):
    text = "project(p CXX)\nadd_executable(sum sum.cpp)"
    built = Project(Path.cwd(), None, text=text)
    built.write({"pyproject.toml": Path("pyproject.toml").read_text()})
    built.apply("--cuda", "off", "--cpu", "portable")
    assert (b"archresolve-guard:1:" in built.built("sum").read_bytes()) == is_on


EFFECTS = {
    "cuda-min": cuda_min_refuses_an_older_card,
    "cuda-features": cuda_features_refuse_a_card_without_them,
    "cpu-min": cpu_min_is_the_floor,
    "requires": requires_refuses_an_old_toolkit,
    "guard": guard_reaches_a_program,
}


@pytest.mark.slow
@each("toml", matching=r"\[tool.archresolve\]")
def test_each_key_of_a_table_has_its_effect(machine, block):
    Path("pyproject.toml").write_text(block)
    assert archresolve.resolve(cpu="portable").cuda.sms == [89]
    table = tomllib.loads(block)["tool"]["archresolve"]
    assert table
    for key, value in table.items():
        # Alone, so that no other key can be what refuses.
        Path("pyproject.toml").write_text(f"[tool.archresolve]\n{key} = {json.dumps(value)}")
        EFFECTS[key](value)


@each("json")
def test_snapshots_open(block):
    Path("machine.json").write_text(block)
    assert archresolve.resolve(machine="machine.json", nvcc="12.2").cuda.sms == [75]
