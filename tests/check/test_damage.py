"""Damaged, cut and foreign files."""

import contextlib
import os
import random
import struct
import zipfile
from pathlib import Path

import pytest
from support import tools

from archresolve import ResolveError
from archresolve.binaries.reader import Damaged, Span
from archresolve.check.judge import examine, judge
from archresolve.check.target import destination_of
from archresolve.cli.progress import Progress
from archresolve.settings.sources import from_keywords
from archresolve.settings.values import Settings

SOURCES = tools.CHECKOUT / "tests/projects/sources"


@pytest.fixture
def destination():
    return destination_of(Settings(from_keywords({"gpu": "H100", "cpu": "x86-64"})))[0]


def mutations(data, count):
    chance = random.Random(0)
    for _ in range(count):
        changed = bytearray(data)
        for _ in range(chance.randint(1, 6)):
            # Headers and tables are at the two ends.
            at = chance.choice(
                [chance.randrange(len(data)), chance.randrange(-2000, 700) % len(data)]
            )
            changed[at : at + 2] = chance.choice([b"\0\0", b"\xff\xff", chance.randbytes(2)])
        yield bytes(changed[: chance.randrange(len(data))] if chance.random() < 0.1 else changed)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["library", "-fatbin", "-lib", "-c"])
def test_no_mutation_escapes_the_readers(destination, kind):
    if kind == "library":
        tools.run("c++", "-shared", "-fPIC", SOURCES / "initialiser.cpp", "-o", "built.a")
    else:
        nvcc = tools.nvcc("13.0" if kind == "-c" else "12.9")
        tools.run(nvcc, kind, "-Xfatbin=-compress-all", SOURCES / "kernel.cu", "-o", "built.a")
    read = 0
    for data in mutations(Path("built.a").read_bytes(), 1500):
        with contextlib.suppress(Damaged):
            read += bool(judge("built", Span(data), destination))
    assert 100 < read < 1500


def test_no_mutation_of_a_wheel_escapes(destination):
    with zipfile.ZipFile("p.whl", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../escape.so", b"\x7fELF\1\1" + bytes(range(256)))
    refused = 0
    for data in mutations(Path("p.whl").read_bytes(), 500):
        Path("q.whl").write_bytes(data)
        try:
            examine("q.whl", destination, Progress)
        except ResolveError:
            refused += 1
    assert 100 < refused < 500
    assert not os.path.exists("../../escape.so")


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (b"", 2, "not a kind of file that can be checked"),
        (b"PK\3\4 cut", 2, "is damaged"),
        (Path("/bin/sh").read_bytes()[:5000], 2, "is damaged: it refers to"),
        (b"MZ\x90\0" + bytes(200), 2, "is damaged: it has no PE header"),
    ],
    ids=["empty", "wheel", "cut", "windows"],
)
def test_the_message_names_the_cause(data, status, words):
    Path("file").write_bytes(data)
    assert words in tools.archresolve("check", "file", status=status).said


def test_a_wheel_that_claims_a_huge_size_is_refused_unread():
    with zipfile.ZipFile("p.whl", "w") as archive:
        for number in range(9):
            archive.writestr(f"{number}.so", "12345")
    sizes = struct.pack("<II", 5, 5), struct.pack("<II", 5, 0xFFFF0000)
    Path("p.whl").write_bytes(Path("p.whl").read_bytes().replace(*sizes))
    assert "more than 32 GB" in tools.archresolve("check", "p.whl", status=2).stderr


def test_an_unreadable_input_leaves_the_others_their_verdicts():
    source = "int main() {}"
    tools.run("c++", "-x", "c++", "-", "-Wl,-z,x86-64-v3", "-o", "program", input=source)
    Path("broken.whl").write_bytes(b"PK\3\4")
    for names in (["program", "missing"], ["."]):
        done = tools.archresolve("check", *names, "--cpu", "x86-64-v2", status=1)
        assert "will fail" in done.stdout and "[bad-binary]" in done.stderr


def test_a_dll_from_lld_is_read():
    target = "--target=x86_64-pc-windows-msvc"
    tools.run(tools.program("clang-19"), target, "-xc", "-c", "-", "-o", "f.obj", input="int f;")
    tools.run(tools.program("lld-link-19"), "/dll", "/noentry", "/nodefaultlib", "f.obj")
    assert "Windows binary" in tools.archresolve("check", "f.dll", "--cpu", "x86-64").stdout
