"""Whatever a parser is given, it answers or raises an error that has a fix."""

import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archresolve import ResolveError
from archresolve.base.text import decode
from archresolve.cpu.request import parse_choice as parse_cpu
from archresolve.cuda.cards import parse_card
from archresolve.cuda.features import parse_features
from archresolve.cuda.model import Card
from archresolve.cuda.parse import parse_capability, parse_choice
from archresolve.cuda.visibility import visible
from archresolve.flags.cuda import options as gpu_options
from archresolve.machines.files import INLINE, read_fleet
from archresolve.resolver.requirements.parse import parse_requirement
from archresolve.settings import for_cmake
from archresolve.settings.values import Rank, SettingValue

PIECES = """
sm_ compute_ 90 8.6 a f -real +PTX ; , -gencode arch= code= [ ] RTX 4090 Ti GPU- MIG- x86-64 -v3
+ avx2 armv8.2-a cuda >= == .* header: flags : fpu sse2 asimd fp ... name compute_cap | 0 Off
10de: Driver Version {"format":1 } MLU370 hw.optional.neon ² ٣ 。
""".split()
TEXT = st.lists(st.sampled_from([*PIECES, " ", "\n", "GPU 0: "]) | st.text(max_size=3)).map("".join)
LEAVES = st.none() | st.booleans() | st.integers() | st.sampled_from(["x86-64", "8.9", "sse2", ""])
KEYS = st.sampled_from(
    ["cpu", "nvidia", "mlu", "name", "family", "features", "cards", "capability", "driver_cuda"]
)
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


def read_machines(text):
    return read_fleet([SettingValue("machine", INLINE + text, Rank.OPTION, "--machine")])


def visible_devices(text):
    return visible(text, [Card("a", None, "GPU-1"), Card("b", None)], in_cuda_order=True)


@contextlib.contextmanager
def at_worst_an_error_with_a_fix():
    try:
        yield
    except ResolveError as error:
        assert error.status == 2 and error.notes[0].fix
        assert str(error).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "parser",
    [
        parse_choice,
        parse_capability,
        gpu_options.read,
        parse_card,
        parse_features,
        parse_cpu,
        parse_requirement,
        read_machines,
        visible_devices,
    ],
)
@given(text=TEXT)
def test_any_text(parser, text):
    with at_worst_an_error_with_a_fix():
        parser(text)


@given(st.dictionaries(KEYS, JSON))
def test_any_json_as_a_snapshot(data):
    with at_worst_an_error_with_a_fix():
        assert read_machines(json.dumps({"format": 1, **data})).machines


@given(st.binary())
def test_any_bytes_decode(data):
    assert "\r" not in decode(data)


@given(st.lists(st.text(min_size=1)))
def test_a_request_crosses_the_shell_as_one_plain_word(texts):
    values = [SettingValue("gpu", text, Rank.OPTION, "--gpu") for text in texts]
    word = for_cmake.encode(values)
    assert for_cmake.decode(word) == values
    assert word.isascii() and not set(word) & set(" \t\n;'\"\\$`*?[]()<>&|#")
