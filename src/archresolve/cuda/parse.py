"""One parser for the ways people write lists of targets.

The same number means different things to different tools. A bare one is CMake's: machine code and
PTX. A dotted one is torch's: machine code, and PTX only with +PTX.
"""

import re
from collections.abc import Iterable

from ..base.notes import InputError, bad_input, nearest, setting, suggest
from ..settings.values import Mode, is_off
from .targets import Capability, CudaTarget, CudaTargets

KEYWORDS = ("auto", "native", "portable", "all", "all-major", "off")

_GENERATIONS = {
    "kepler": "3.5+ptx",
    "maxwell": "5.0 5.2+ptx",
    "pascal": "6.0 6.1+ptx",
    "volta": "7.0+ptx",
    "turing": "7.5+ptx",
    "ampere": "8.0 8.6+ptx",
    "ada": "8.9+ptx",
    "lovelace": "8.9+ptx",
    "hopper": "9.0+ptx",
    "blackwell": "10.0 10.3 12.0 12.1+ptx",
    "rubin": "10.7+ptx",
    "kepler+tesla": "3.7",
    "maxwell+tegra": "5.3",
    "volta+tegra": "7.2",
    "ampere+tegra": "8.7",
    "blackwell+tegra": "11.0",
}
# Before a number, as nvfortran (cc80) and Kokkos (AMPERE80) write it.
PREFIXES = r"cc|(?:kokkos_arch_)?(?:kepler|maxwell|pascal|volta|turing|ampere|ada|hopper|blackwell)"
_NUMBER = r"(?:[2-9]|[1-9][0-9])"
_WORD = (
    rf"(?:(?P<kind>sm|compute)_?)?(?P<major>{_NUMBER})(?P<dot>\.)?(?P<minor>[0-9])(?P<suffix>[af]?)"
    r"(?P<tail>[-_]real|[-_]virtual|\+ptx)?"
)
_SEPARATORS = r"[\s;,\"'\[\]\\，；、]+"
_CODE = r"(?:sm|compute|lto)_\w+"
_CODES = rf"[\\\"'\[]*{_CODE}(?:\s*,\s*{_CODE})*[\\\"'\]]*"
_FLAGS = (
    rf"(?:--?(?:gencode|generate-code)[=\s;]+)?[\"']?arch=compute_\w+,\s*code=(?P<codes>{_CODES})"
    rf"|--?(?:arch|gpu-architecture)[=\s;]+compute_\w+"
    rf"[\s;]+--?(?:gpu-)?code[=\s;]+(?P<listed>{_CODES})"
    r"|--?(?:arch|gpu-architecture|cuda-gpu-arch|offload-arch)[=\s;]+"
    r"(?:sm_(?P<both>\w+)|(?P<virtual>compute_\w+))"
)


def parse_choice(text: str) -> Mode | CudaTargets:
    """A value of the `cuda` setting: one of KEYWORDS, or a list."""
    word = text.strip("\"' ").lower().removeprefix("-arch=")
    word = re.sub(r"^(?:-gpu=)?cc(?=all|native)", "", word)
    if is_off(word):
        return Mode.OFF
    return Mode(word) if word in KEYWORDS else parse_targets(text)


def is_misspelt(word: str) -> bool:
    """Whether a word that is no value of the setting is near one."""
    return nearest(word, (*KEYWORDS, *_GENERATIONS), 0.75) is not None


def parse_targets(text: str) -> CudaTargets:
    plain = re.sub(_FLAGS, _flag_as_words, text.lower())
    plain = re.sub(rf"shell:|-gpu=|\b(?:{PREFIXES})(?=[0-9]{{2}})", "", plain)
    words = [word for word in re.split(_SEPARATORS, plain) if word]
    if not words:
        raise _not_a_target(text)
    return CudaTargets.merged(
        _target(part) for word in words for part in _GENERATIONS.get(word, word).split()
    )


def known_targets(words: Iterable[str]) -> CudaTargets:
    """From a compiler's command line, where a word that names no target is not our error."""
    return CudaTargets.merged(_target(word) for word in words if re.fullmatch(_WORD, word))


def parse_capability(text: str) -> Capability:
    """One number, as 86, 8.6 or sm_86, or the oldest of a generation."""
    word = text.strip().lower()
    return _target(_GENERATIONS.get(word, word).partition(" ")[0]).capability


def _flag_as_words(flag: re.Match[str]) -> str:
    codes = flag["codes"] or flag["listed"] or flag["both"] or flag["virtual"]
    return f" {codes.replace('lto_', 'sm_')} "


def _target(word: str) -> CudaTarget:
    found = re.fullmatch(_WORD, word)
    if not found:
        raise _not_a_target(word)
    target = CudaTarget.named(found["major"] + found["minor"] + found["suffix"])
    tail = (found["tail"] or "")[1:]
    if tail == "virtual" or (not tail and found["kind"] == "compute"):
        return target._replace(machine_code=False)
    if tail == "real" or (not tail and (found["kind"] or found["dot"])):
        return target._replace(ptx=False)
    return target


def _not_a_target(word: str) -> InputError:
    fix: str = "write targets as 80;89, 8.6+PTX or sm_90a; for a card's name, " + setting(
        "gpu", "NAME"
    )
    if word in KEYWORDS:
        fix = f"{word} is a value of the cuda setting, and stands alone there"
    elif misspelt := re.fullmatch(r"([0-9]{2,3}[af]?)-[a-z]+", word):
        fix = suggest(word, (f"{misspelt[1]}-real", f"{misspelt[1]}-virtual"), fix)
    else:
        fix = suggest(word, (*KEYWORDS, *_GENERATIONS), fix)
    return bad_input("bad-value", f"{word[:60]!r} is not a CUDA architecture", fix)
