"""`eval "$(archresolve --print env)"`, judged by the compiler."""

import os
import sys
from pathlib import Path

import pytest
from support import tools
from support.run import write


def after(*settings, then):
    evals = (f'eval "$(archresolve --cuda off {each} --print env)"' for each in settings)
    return tools.run("sh", "-ec", "\n".join([*evals, then])).stdout.strip()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["e.c", "e.cpp"])
def test_setuptools_still_optimises(source):
    setup = f"from setuptools import *; setup(name='e', ext_modules=[Extension('e', [{source!r}])])"
    write({"setup.py": setup, source: '#include "v2.cpp"\n#ifndef __OPTIMIZE__\n#error\n#endif\n'})
    assert "e.cpython" in after(
        "--cpu x86-64-v2", then=f"{sys.executable} setup.py build_ext; ls build/lib*"
    )


def test_an_earlier_level_is_lowered_and_the_rest_is_kept(monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-g -march=x86-64-v3 -mavx2 -DX=-mavx -mno-red-zone")
    assert (
        after("--cpu x86-64", then="echo $CXXFLAGS") == "-g -DX=-mavx -mno-red-zone -march=x86-64"
    )


def test_each_call_takes_the_place_of_the_last(monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-O1")
    show = "echo $CXXFLAGS"
    assert (
        after("--cpu x86-64-v3+aes", "--cpu x86-64", "--cpu x86-64", then=show)
        == "-O1 -march=x86-64"
    )
    assert after("--cpu x86-64-v3", "--cpu off", then=show) == "-O1"


def test_off_leaves_nothing_of_an_earlier_call():
    assert after("--cpu x86-64-v3", "--cpu x86-64", "--cpu off", then="echo $CFLAGS$CXXFLAGS") == ""


def test_the_users_march_stays_their_choice(monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-march=x86-64-v2")
    said = after("", "", then="echo $CXXFLAGS; archresolve --print cpu-level; echo ${CFLAGS##* }")
    assert said.split() == ["-march=x86-64-v2", "x86-64-v2", "-march=x86-64-v2"]


@pytest.mark.slow
def test_powershell_gets_each_value_as_it_is(monkeypatch):
    own = "-DA='$b' -DC=\u2019`d"
    monkeypatch.setenv("CXXFLAGS", own)
    lines = tools.archresolve("--cuda", "off", "--cpu", "x86-64-v3", "--print", "env-powershell")
    Path("lines").write_text(lines.stdout)
    command = "Get-Content lines | Out-String | Invoke-Expression; $env:CXXFLAGS"
    env = {**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env |= {"DOTNET_ROOT": str(tools.installed("powershell") / "lib/dotnet"), "CXXFLAGS": ""}
    env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
    said = tools.run(tools.installed("powershell") / "bin/pwsh", "-c", command, env=env).stdout
    assert own in said and "-march=x86-64-v3" in said
