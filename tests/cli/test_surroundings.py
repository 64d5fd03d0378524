"""A full disk, a closed stream and a deleted working folder."""

import json
import sys

import pytest
from support import tools

import archresolve

TARGET = ("--gpu", "A100", "--nvcc", "12.9", "--cpu", "off")
WITH_A_NOTE = ("--gpu", "RTX 5090", "--nvcc", "12.4", "--print", "cuda-architectures")
PRINTING = [
    TARGET,
    (*TARGET, "--json"),
    ("--help",),
    ("--version",),
    ("gpu", "P40"),
    ("snapshot",),
    ("check", "/bin/sh", "--gpu", "A100"),
    ("--gpu", "no such card", "--cmake-args"),
]


def redirected(redirection, *arguments):
    command = (sys.executable, "-m", "archresolve", *arguments)
    done = tools.run("sh", "-c", f'exec "$@" {redirection}', "sh", *command, check=False)
    assert "Traceback" not in done.said and "Exception ignored" not in done.said, done.said
    return done


@pytest.fixture(autouse=True)
def _buffered(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def deleted_folder(tmp_path, monkeypatch):
    (tmp_path / "build").mkdir()
    monkeypatch.chdir(tmp_path / "build")
    (tmp_path / "build").rmdir()


@pytest.mark.parametrize("arguments", PRINTING, ids=" ".join)
@pytest.mark.parametrize(
    ("redirection", "reason"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
def test_an_answer_that_cannot_be_written_is_an_error(arguments, redirection, reason):
    done = redirected(redirection, *arguments)
    assert (done.returncode, done.stderr.count(f"{reason} [output-lost]")) == (1, 1)


def test_a_full_disk_is_noticed_without_buffering_too(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    done = redirected(">/dev/full", "--version")
    assert (done.returncode, "[output-lost]" in done.stderr) == (1, True)


def test_run_needs_no_standard_output_of_its_own():
    assert redirected(">&-", "run", *TARGET, "--", "sh", "-c", "exit 7").returncode == 7


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
@pytest.mark.parametrize(
    ("arguments", "status"), [(WITH_A_NOTE, 0), (("--gpu", "no such card", "--cmake-args"), 2)]
)
def test_without_standard_error_the_answer_and_status_are_the_same(redirection, arguments, status):
    usual = tools.archresolve(*arguments, status=status)
    assert "fix:" in usual.stderr
    done = redirected(redirection, *arguments)
    assert (done.returncode, done.stdout) == (status, usual.stdout)


@pytest.mark.parametrize(
    "arguments",
    [TARGET, ("doctor",), ("run", "--", "true"), ("snapshot", "--machine", "m")],
    ids=" ".join,
)
def test_a_command_that_needs_the_deleted_folder_says_so(deleted_folder, arguments):
    said = tools.archresolve(*arguments, status=2).stderr
    assert "[no-working-folder]" in said


def test_a_command_that_needs_no_folder_works_in_a_deleted_one(deleted_folder):
    assert "6.1" in tools.archresolve("gpu", "P40").stdout
    assert json.loads(tools.archresolve("snapshot").stdout)["format"] == 1


def test_the_api_reads_no_table_from_a_deleted_folder(tmp_path, deleted_folder):
    (tmp_path / "pyproject.toml").write_text("[tool.archresolve]\ncuda-min = 90")
    assert archresolve.resolve(gpu="A100", nvcc="12.9", cpu="portable").cuda.sms == [80]


@pytest.mark.parametrize("setting", ["machine", "nvcc", "cxx"])
def test_the_api_refuses_a_path_relative_to_a_deleted_folder(deleted_folder, setting):
    with pytest.raises(archresolve.ResolveError) as raised:
        archresolve.resolve(**{setting: "./file"})
    assert raised.value.code == "no-working-folder"
