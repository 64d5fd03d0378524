"""The docs' commands and snippets run, and their tables are complete."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import tools
from support.cards import RTX4090
from support.project import Project

import archresolve

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

PAGES = [*tools.CHECKOUT.glob("README*.md"), *tools.CHECKOUT.glob("docs/*.md")]
TEXT = {page.name: page.read_text(encoding="utf-8") for page in sorted(PAGES)}
PROJECT = """project(demo CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES native)
add_library(ops STATIC ops.cpp ops.cu)"""
SOURCES = {"ops.cpp": "int x;", "ops.cu": "__global__ void k() {}", "bf16.cu": ""}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def each(language, containing=""):
    found = [(name, block) for name, text in TEXT.items() for block in blocks(language, text)]
    found = [(name, block) for name, block in found if containing in block]
    assert found
    return pytest.mark.parametrize("block", [pytest.param(b, id=name) for name, b in found])


@pytest.fixture
def machine(gpus, monkeypatch):
    gpus(RTX4090)
    monkeypatch.setenv("PATH", f"{tools.nvcc().parent}:{os.environ['PATH']}")


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name in TEXT if blocks("console", TEXT[name])])
def test_commands_print_what_is_shown(machine, project, monkeypatch, page):
    if "aarch64-linux-gnu-g++" in TEXT[page]:
        tools.program("aarch64-linux-gnu-g++")
        monkeypatch.setenv("CUDACXX", str(tools.installed_nvcc("13.0")))
        monkeypatch.setenv("ARM_CUDA_LIBRARIES", str(tools.aarch64_cuda_libraries()))
    folder = project(text=PROJECT).write(SOURCES).source
    for toolchain in blocks("cmake", TEXT[page]):
        if name := re.match(r"# (\w+\.cmake)", toolchain):
            (folder / name[1]).write_text(toolchain)
    srun = tools.script("bin/srun", 'shift; "$@"; "$@"')
    monkeypatch.setenv("PATH", f"{srun.parent}:{os.environ['PATH']}")
    for step in re.split(r"^\$ ", "".join(blocks("console", TEXT[page])), flags=re.M)[1:]:
        command, *shown = step.splitlines()
        # The stand-in driver cannot run doctor's kernel.
        done = tools.run("bash", "-c", command, cwd=folder, check="doctor" not in command)
        assert set(shown) - {"  ..."} <= set(done.stdout.splitlines()), done.said
        assert "doctor" not in command or re.search("compiles(,| and) links", done.stdout)


@pytest.mark.slow
@each("cmake")
def test_cmake_snippets_configure(machine, project, block):
    block = block.replace("/path/to/archresolve", str(tools.CHECKOUT))
    if "project(" not in block:
        languages = "CXX CUDA" if ".cu" in block else "CXX"
        block = f"project(demo {languages})\nfind_package(ArchResolve REQUIRED)\n{block}"
    assert "Generating done" in project(text=block).write(SOURCES).configure()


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
    assert refusal(gpu="P40", nvcc="12.9") == "gpu-below-minimum"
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
@each("toml", containing="[tool.archresolve]")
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


@pytest.mark.parametrize("name", ["settings", "messages"])
def test_a_generated_table_is_up_to_date(name):
    shutil.copy(tools.CHECKOUT / f"docs/{name}.md", "page.md")
    tools.run(sys.executable, tools.CHECKOUT / f"scripts/update-{name}-page", "page.md")
    assert Path("page.md").read_text() == TEXT[f"{name}.md"]


def test_every_code_has_its_row_and_every_row_its_code():
    python = "".join(p.read_text("utf-8") for p in tools.CHECKOUT.glob("src/**/*.py"))
    cmake = "".join(p.read_text("utf-8") for p in tools.CHECKOUT.glob("cmake/**/*.cmake"))
    codes = {"missing-cccl", "missing-cudart"}  # spelled from the component's name
    codes.update(
        re.findall(r'\b(?:note|warning|error|unmet|bad_input|report)\(\s*"([\w-]+)"', python)
    )
    codes.update(re.findall(r"^ +_archresolve_(?:fail|warn)\(\s*([\w-]+)", cmake, re.M))
    rows = re.findall(r"^\| (`.*?) \|", TEXT["messages.md"].partition("## archresolve")[2], re.M)
    assert set(re.findall(r"`([\w-]+)`", " ".join(rows))) == codes


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", TEXT[page.name]):
            headings = re.findall(r"^#+ (.*)", (page.parent / path).read_text("utf-8"), re.M)
            assert not anchor or anchor in [h.lower().replace(" ", "-") for h in headings]
