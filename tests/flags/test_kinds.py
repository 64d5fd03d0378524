"""What holds for every kind of hardware."""

import json

import pytest

from archresolve import resolver
from archresolve.base.build import Build
from archresolve.base.system import System
from archresolve.flags import kinds
from archresolve.flags.cpu.goal import cpu_goal
from archresolve.flags.cpu.hardware import CpuRules
from archresolve.flags.line import Line
from archresolve.resolver.attempt import attempt
from archresolve.settings import sources
from archresolve.settings.values import Settings

# A language, flags that run on the machine below, and flags that do not.
LINES = {
    "cpu": ("CXX", "-march=x86-64-v2", "-march=x86-64-v4"),
    "cuda": ("CUDA", "-arch=sm_80", "-arch=sm_90"),
    "hip": ("HIP", "--offload-arch=gfx908", "--offload-arch=gfx1100"),
}


def readers(family):
    return lambda march: family.levels.get(march.removeprefix("-march="))


def rules_of(hardware):
    keywords = {"gpu": ["A100", "MI100"], "nvcc": "12.9", "cpu": "x86-64-v2"}
    system, build = System(), Build(chooses_cxx_later=True)
    request = resolver.parse_request(Settings(sources.from_keywords(keywords)), build, system)
    _, facts, plan, _ = attempt(request, build, system, resolver.EVERYTHING)
    if hardware in kinds.GPUS:
        return hardware.rules_for(request, facts, plan)
    goal = cpu_goal(request, facts.purpose, plan)
    return CpuRules(goal, readers(goal.family))


@pytest.mark.parametrize("hardware", kinds.HARDWARE, ids=lambda hardware: hardware.NAME)
def test_lines_are_judged_alike_before_and_after_the_rules_pass_through_json(hardware):
    language, *flags = LINES[hardware.NAME]
    right, wrong = (Line("a", "source", language, each) for each in flags)
    assert kinds.lines_for(hardware, [right, Line("b", "other", "", "")]) == [right]
    original = rules_of(hardware)
    restored = kinds.rules_from_data(json.loads(json.dumps(kinds.rules_to_data(original))), readers)
    for rules in (original, restored):
        assert (rules.runs(right), rules.runs(wrong)) == (True, False)
        assert rules.judge([right]) == rules.judge_calls([right]) == []
        [problem] = rules.judge([wrong])
        assert (problem.note.severity, problem.lines) == ("warning", [wrong])
        assert problem.note.is_about(hardware.NAME)
    assert original.judge([wrong]) == restored.judge([wrong])
