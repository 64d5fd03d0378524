"""The selection rules, for toolkits known by version, and as properties against real nvcc."""

import functools
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import tools
from support.resolving import resolve_on

import archresolve
from archresolve.cuda.features import FEATURES
from archresolve.cuda.targets import Capability

CARDS = "3.5 5.2 6.0 6.1 7.0 7.5 8.0 8.6 8.7 8.9 9.0 10.0 10.3 10.7 11.0 12.0 12.1 13.0".split()


def resolve(**keywords):
    return archresolve.resolve(cpu="off", **keywords)


def codes(plan):
    return [note.code for note in plan.notes]


@pytest.mark.parametrize(
    ("cards", "nvcc", "limits", "expected", "notes"),
    [
        ("Tesla P40", "12.1", {}, "61", []),
        ("P40;RTX 4090", "12.2", {}, "61;89", []),
        ("RTX 4090", "11.7", {}, "86", ["gpu-newer-than-toolkit"]),
        ("H100", "11.7", {}, "86-virtual", ["gpu-newer-than-toolkit"]),
        ("V100;RTX 4090", "13.0", {}, "89", ["toolkit-too-new"]),
        ("Jetson Thor", "12.9", {}, "101", []),
        ("Jetson Thor", "13.0", {}, "110", []),
        ("Jetson Orin", "11.3", {}, "86-virtual", ["gpu-newer-than-toolkit"]),
        ("H100", "12.4", {}, "90", []),
        ("H100", "12.4", {"cuda_features": "wgmma"}, "90a", []),
        ("B200", "12.8", {"cuda_features": "tcgen05"}, "100a", []),
        ("B200", "12.9", {"cuda_features": "tcgen05"}, "100f", []),
        ("RTX 3090", "12.4", {"cuda_supported": "80;90"}, "80", ["nearest-supported"]),
        ("RTX 5090;A100", "13.0", {}, "80;120", []),
        ("Tesla K80", "10.2", {}, "37", []),
    ],
)
def test_cards_and_toolkit_give_the_list(cards, nvcc, limits, expected, notes):
    plan = resolve(gpu=cards, nvcc=nvcc, **limits)
    assert (";".join(plan.cuda.architectures), codes(plan)) == (expected, notes)


@pytest.mark.parametrize(
    ("keywords", "code", "words"),
    [
        ({"gpu": "V100", "nvcc": "13.0"}, "toolkit-too-new", "12.9 is the last toolkit"),
        ({"gpu": "V100", "cuda_features": "bf16"}, "gpu-lacks-feature", "sm_80 or newer"),
        (
            {"gpu": "4090", "cuda_features": "fp8", "nvcc": "12.0"},
            "toolkit-lacks-feature",
            "install CUDA 12.4 or newer",
        ),
        (
            {"gpu": "H100", "cuda_features": "wgmma", "nvcc": "11.8"},
            "toolkit-lacks-feature",
            "install CUDA 12.0 or newer",
        ),
        ({"gpu": "P40", "cuda_min": 70}, "gpu-below-minimum", "minimum, 70"),
        ({"gpu": "P40", "cuda_supported": "80"}, "gpu-not-supported", "runs on P40 (sm_61): 80"),
        ({"cuda": "61", "cuda_min": 70}, "list-breaks-limit", "61 (from cuda=) is below"),
        ({"cuda": "90", "cuda_features": "wgmma"}, "list-breaks-limit", "write 90a for 90"),
        ({"cuda": "120;120f"}, "target-clash", "keep 120f"),
        ({"cuda": "101", "nvcc": "13.0"}, "target-rejected", "write 110 for 101"),
        (
            {"gpu": "4090", "nvcc": "11.7", "strict": True},
            "gpu-newer-than-toolkit",
            "because `strict` is on",
        ),
    ],
)
def test_what_cannot_be_met_names_the_cause(keywords, code, words):
    # With no toolkit in sight, since one that is installed and fits would replace the fix.
    with pytest.raises(archresolve.ResolveError) as raised:
        resolve_on({"cpu": "off", "nvcc": "12.9", **keywords}, PATH="")
    assert raised.value.code == code
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("keyword", "nvcc", "expected"),
    [
        ("portable", "13.0", "75-real;80-real;86-real;89-real;90-real;100-real;120"),
        ("portable", "11.7", "60-real;61-real;70-real;75-real;80-real;86"),
        ("all-major", "13.5", "75-real;80-real;90-real;100-real;110-real;120"),
    ],
)
def test_broad_lists(keyword, nvcc, expected):
    assert ";".join(resolve(cuda=keyword, nvcc=nvcc, gpu="A100").cuda.architectures) == expected


@pytest.mark.parametrize(
    ("listed", "note"), [("80;90", None), ("90", "gpu-not-covered"), ("75", "ptx-only")]
)
def test_a_persons_list_is_never_changed(listed, note):
    plan = resolve(cuda=listed, gpu="RTX 4090", nvcc="13.0")
    assert (";".join(plan.cuda.architectures), codes(plan)) == (listed, [note] * bool(note))


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("bf16", "80;90;100;120"),
        ("wgmma", "90a"),
        ("fp4", "100f;120f"),
        ("tcgen05", "100f"),
        ("wgmma fp4", ""),
    ],
)
def test_select_gives_the_targets_for_one_kernel(features, expected):
    cuda = resolve(gpu="V100;A100;H100;B200;RTX 5090", nvcc="12.9").cuda
    assert ";".join(cuda.select(features=features.split()).architectures) == expected


@functools.cache
def nvcc_accepts(nvcc, flags):
    command = [nvcc, "--dryrun", *flags, "-c", "-x", "cu", "/dev/null"]
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("version", ["12.0", "12.9", "13.5"])
def test_nvcc_accepts_every_list_and_each_card_is_served_or_named(version):
    nvcc, lists = tools.nvcc(version), set()

    @settings(max_examples=60)
    @given(
        cards=st.lists(st.sampled_from(CARDS), min_size=1, max_size=4, unique=True),
        choice=st.sampled_from(["auto", "auto", "auto", "portable", "all"]),
        minimum=st.sampled_from([None, None, 61, 80]),
        supported=st.sampled_from([None, None, "80;90", "75;90a;100f;120", "100;100f;103"]),
        features=st.lists(st.sampled_from(list(FEATURES)), max_size=1),
        kernel=st.sampled_from(list(FEATURES)),
    )
    def holds(cards, choice, minimum, supported, features, kernel):
        limits = {"cuda_min": minimum, "cuda_supported": supported, "cuda_features": features}
        try:
            plan = resolve(gpu=cards, cuda=choice, nvcc=nvcc, **limits)
        except archresolve.ResolveError as error:
            assert all(note.fix for note in error.notes)
            return
        lists.add(tuple(plan.cuda.architectures))
        assert nvcc_accepts(nvcc, tuple(plan.cuda.gencode_flags))
        assert nvcc_accepts(nvcc, tuple(plan.cuda.select([kernel]).gencode_flags))
        warnings = " ".join(note.message for note in plan.notes if note.severity == "warning")
        for gpu in (Capability.of(int(card.replace(".", ""))) for card in cards):
            assert any(t.runs_on(gpu) for t in plan.cuda.targets) or f"sm_{gpu.number}" in warnings

    holds()
    assert len(lists) > 5  # refusing every request would pass too
    assert not nvcc_accepts(nvcc, ("-gencode=arch=compute_11,code=sm_11",))


def test_a_toolkits_version_given_as_the_list():
    def notes(**settings):
        return [note.code for note in archresolve.resolve(nvcc="13.0", cpu="off", **settings).notes]

    with pytest.raises(archresolve.ResolveError, match=r"(?s)12.4 .* is a version of CUDA.*nvcc"):
        notes(cuda="12.4")
    assert notes(cuda="12.1") == ["not-a-cuda-version"]
    assert notes(cuda="12.0", gpu="RTX 5090") == notes(cuda="120") == notes(cuda="9.0") == []
