import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tools

from archresolve.base.notes import InputError
from archresolve.cuda.parse import parse_choice, parse_targets
from archresolve.cuda.releases import LIFETIMES
from archresolve.cuda.targets import CudaTargets

KINDS = [(True, True), (True, False), (False, True)]
TARGETS = st.builds(
    lambda target, kind: target._replace(machine_code=kind[0], ptx=kind[1]),
    st.sampled_from(sorted(LIFETIMES)),
    st.sampled_from(KINDS),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("80;90a-real;120f-virtual", "80;90a-real;120f-virtual"),
        ("8.0;9.0a 12.0+PTX", "80-real;90a-real;120"),
        ('"80, 86"', "80;86"),
        ("sm_80,compute_120", "80-real;120-virtual"),
        ("-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_80,code=compute_80", "80"),
        ("--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]", "90a"),
        ("-arch=sm_86", "86"),
        ("Ampere;Ada Lovelace", "80-real;86;89"),
        ("61；89", "61;89"),
        ("AMPERE80;Kokkos_ARCH_BLACKWELL120", "80;120"),
        ("-gpu=cc70,cc80", "70;80"),
        ("-gencode;arch=compute_50,code=sm_50;-arch;sm_60", "50-real;60"),
    ],
)
def test_each_dialect(text, expected):
    assert str(parse_targets(text)) == expected


@pytest.mark.parametrize("text", ["sm_Failed", "8", "4090", "80;native", "No CUDA devices-real"])
def test_text_that_is_no_target_is_refused(text):
    with pytest.raises(InputError, match="not a CUDA architecture"):
        parse_choice(text)


@given(st.lists(TARGETS, min_size=1).map(CudaTargets.merged))
def test_printing_then_parsing_gives_the_list_back(targets):
    assert parse_targets(str(targets)) == targets
    assert parse_targets(" ".join(targets.gencode_flags)) == targets


@pytest.mark.parametrize(
    ("listed", "expected"),
    [("80-real;120", "8.0;12.0+PTX"), ("90a", "9.0a+PTX"), ("120f-real", "12.0a;12.1a")],
)
def test_torch_gets_only_what_it_accepts(listed, expected):
    said = tools.archresolve("--cuda", listed, "--nvcc", "13.0", "--print", "torch-arch-list")
    assert said.stdout == expected + "\n"
