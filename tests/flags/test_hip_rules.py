"""Each cell of the table of what becomes of a project's gfx targets."""

import shlex

import pytest

from archresolve.flags.call import Call
from archresolve.flags.gpu import Choice
from archresolve.flags.hip.goal import HipGoal
from archresolve.flags.hip.hardware import HipRules
from archresolve.flags.protocol import Place
from archresolve.hip.model import Card, Compiler
from archresolve.hip.plan import HipPlan
from archresolve.hip.targets import parse_targets

KNOWN = frozenset({"gfx906", "gfx908", "gfx90a", "gfx1030", "gfx1100", "gfx11-generic"})
CLANG = Compiler("clang++", "19", KNOWN, KNOWN, generics_need_flag=True)


def rules(ours, choice):
    targets = parse_targets(ours)
    cards = tuple(Card(each.chips[0], each.chips[0]) for each in targets if each.chips)
    return HipRules(HipGoal(targets, cards, choice), HipPlan(targets, "", CLANG))


def rewrite(listed, ours, choice, *, wide=True, line=""):
    new = rules(ours, choice).rewrite_list("", listed, Place("there", line, is_project_wide=wide))
    return " ".join([new.listed, *new.other_flags, *(note.code for note in new.notes)])


@pytest.mark.parametrize(
    ("listed", "card", "detected", "named", "named_for_one_target"),
    [
        ("native", "gfx908", "gfx908", "gfx908", "gfx908"),
        ("", "gfx908", "gfx908", "gfx908", "gfx908"),
        ("native;gfx90a:xnack+", "gfx90a", *["gfx90a:xnack+"] * 3),
        ("gfx90a:xnack+;gfx1030", "gfx90a", "gfx90a:xnack+;gfx1030", *["gfx90a:xnack+"] * 2),
        ("gfx90a;gfx1030", "gfx908", "gfx90a;gfx1030", "gfx908 list-replaced", "gfx90a;gfx1030"),
        ("gfx908;gfx950", "gfx908", "gfx908 target-dropped", "gfx908", "gfx908"),
        ("gfx1030;amdgcnspirv", "gfx908", "gfx1030;amdgcnspirv", "amdgcnspirv", "amdgcnspirv"),
        ("gfx11-generic", "gfx1100", *["gfx11-generic -mcode-object-version=6"] * 3),
    ],
)
def test_for_one_card(listed, card, detected, named, named_for_one_target):
    assert rewrite(listed, card, Choice.NOTHING) == detected
    assert rewrite(listed, card, Choice.CARDS) == named
    assert rewrite(listed, card, Choice.CARDS, wide=False) == named_for_one_target


def test_a_list_is_exact_and_portable_keeps_the_projects_modes():
    assert rewrite("gfx90a:xnack+", "gfx908;gfx90a", Choice.LIST) == "gfx908;gfx90a"
    assert rewrite("gfx90a:xnack+", "gfx908;gfx90a", Choice.KEYWORD) == "gfx908;gfx90a:xnack+"


def test_what_is_added_has_the_modes_that_the_rest_of_the_line_gives_the_chip():
    line = "--offload-arch=gfx90a:xnack-"
    assert rewrite("gfx906", "gfx90a", Choice.CARDS, line=line) == "gfx90a:xnack- list-replaced"


@pytest.mark.parametrize(
    ("default", "expected"),
    [
        ("gfx90a:xnack+;gfx90a:xnack-;gfx906", "gfx90a:xnack+;gfx90a:xnack-;gfx1100"),
        ("gfx906:xnack-", "gfx90a;gfx1100"),
        ("native", "gfx90a;gfx1100"),
    ],
)
def test_our_list_takes_the_place_of_a_default_and_keeps_its_modes(default, expected):
    assert rules("gfx90a;gfx1100", Choice.NOTHING).in_place_of_default(default) == expected


@pytest.mark.parametrize(
    ("choice", "before", "after"),
    [
        (Choice.CARDS, "", "--offload-arch=gfx908 --offload-arch=gfx90a"),
        (Choice.CARDS, "--offload-arch=gfx90a,gfx1100", "--offload-arch=gfx90a"),
        (Choice.CARDS, "--offload-arch=gfx906", None),
        (Choice.CARDS, "--offload-arch=amdgcnspirv", None),
        (Choice.NOTHING, "--offload-arch=gfx90a,gfx1100", None),
        (Choice.LIST, "--amdgpu-target=gfx906", "--offload-arch=gfx908 --offload-arch=gfx90a"),
        (Choice.LIST, "--offload-arch=gfx110X-all", None),
        (Choice.LIST, "--cuda-device-only -S", "--offload-arch=gfx908 --cuda-device-only -S"),
        (Choice.LIST, "--offload-arch=gfx906 --cuda-device-only -S -o k-gfx906.s", None),
    ],
)
def test_a_call(choice, before, after):
    def call(flags):
        return Call.of(shlex.split(f"{flags} -c k.hip"), is_nvcc=False)

    assert rules("gfx908;gfx90a", choice).rewrite_call(call(before)).call == call(after or before)
