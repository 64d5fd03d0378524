"""Each cell of the table of what becomes of a project's CUDA list."""

import pytest

import archresolve
from archresolve.cuda.parse import parse_targets
from archresolve.flags.cuda import rules
from archresolve.flags.cuda.goal import CudaGoal
from archresolve.flags.cuda.options import CudaOptions
from archresolve.flags.gpu import Choice
from archresolve.flags.protocol import Place


def rewrite(listed, choice, *, wide=True, nvcc="13.0", **settings):
    cuda = archresolve.resolve(nvcc=nvcc, cpu="off", **settings).cuda
    own = (
        CudaOptions(parse_targets(listed)) if listed[:1].isdigit() else CudaOptions(keyword=listed)
    )
    goal = CudaGoal(cuda.targets, cuda.gpus if "gpu" in settings else (), choice)
    result = rules.rewrite(own, goal, cuda.toolkit, Place("there", is_project_wide=wide))
    words = [str(result.targets), *map(str, result.from_ptx), *(n.code for n in result.notes)]
    return " ".join(words)


@pytest.mark.parametrize(
    ("listed", "card", "detected", "named"),
    [
        ("native", "9.0", "90", "90"),
        ("", "9.0", "90", "90"),
        ("80;90a", "9.0", "80;90a", "90a"),
        ("80-real;90-real;90a-real", "9.0", "80-real;90-real;90a-real", "90-real;90a-real"),
        ("75;80;86;90", "8.9", "75;80;86;90", "86"),
        ("90;120f", "12.1", "90;120f", "120f"),
        ("75;80", "9.0", "75;80", "80-virtual -gencode=arch=compute_80,code=sm_90"),
        ("75-real;80-real", "9.0", "75-real;80-real;90", "90"),
        ("80;90", "7.5", "80;90", "75 gpu-older-than-project"),
        ("90a;100f", "8.0", "90a;100f", "90a;100f"),
        ("70;80", "8.0", "80 target-dropped", "80"),
    ],
)
def test_for_one_card(listed, card, detected, named):
    assert rewrite(listed, Choice.NOTHING, gpu=card) == detected
    assert rewrite(listed, Choice.CARDS, gpu=card) == named


def test_a_newer_list_of_some_targets_alone_is_not_lowered():
    assert rewrite("80;90", Choice.CARDS, gpu="7.5", wide=False) == "80;90"
    assert rewrite("80;90", Choice.CARDS, gpu=["7.5", "8.0"], wide=False) == "80"
    assert rewrite("80;90a", Choice.LIST, cuda="75;90", wide=False) == "90a"


def test_an_explicit_list_replaces_a_project_wide_one_exactly():
    assert rewrite("80-virtual", Choice.LIST, cuda="80-real") == "80-real"
    assert rewrite("80;90a", Choice.LIST, cuda="86;90") == "86;90 suffix-lost"


def test_a_list_derived_from_ours_stays_and_a_broad_one_keeps_plain_ptx():
    assert rewrite("89;120f", Choice.LIST, cuda="89;120") == "89;120f"
    derived = rewrite("75;80;86;89;90;100;120a", Choice.KEYWORD, cuda="portable")
    assert derived == "75-real;80-real;86-real;89-real;90-real;100;120a"


def test_plain_targets_that_the_toolkit_wholly_rejects_become_ours():
    assert rewrite("60;70", Choice.NOTHING, gpu="8.0") == "80 target-dropped"
    assert rewrite("60;70", Choice.CARDS, gpu="8.0") == "80"


def test_only_suffixes_that_the_toolkit_rejects_are_an_error():
    with pytest.raises(archresolve.ResolveError, match="target-rejected"):
        rewrite("101a", Choice.NOTHING, gpu="8.0")
