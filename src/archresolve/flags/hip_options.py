"""Reading and replacing the gfx targets among clang's or hipcc's options."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..hip.targets import HipTargets, known_targets
from . import text

_ONE = r"(?!sm_)\w[\w-]*(?::\w+[+-])*"  # clang takes CUDA's targets by the same options
_TARGET = text.pattern(rf"--(?:offload-arch|amdgpu-target|cuda-gpu-arch)={_ONE}(?:,{_ONE})*")
_AS_HIP = text.pattern(r"-x[ ;]?hip|--hip-link")


class HipOptions(NamedTuple):
    targets: HipTargets = HipTargets()
    is_native: bool = False
    unknown: tuple[str, ...] = ()  # such as amdgcnspirv; a list that has any is left alone

    def __bool__(self) -> bool:
        return bool(self.targets or self.is_native or self.unknown)

    def __str__(self) -> str:
        words = ["native" * self.is_native, str(self.targets), *self.unknown]
        return ";".join(filter(None, words)) or "default"


def of_words(words: Sequence[str]) -> HipOptions:
    unknown = (word for word in words if word not in ("", "native") and not known_targets([word]))
    return HipOptions(known_targets(words), "native" in words, tuple(dict.fromkeys(unknown)))


def of_list(listed: str) -> HipOptions:
    return of_words(re.split("[;,]", listed))


def as_flag(architectures: str) -> str:
    """What CMake makes of a target's HIP_ARCHITECTURES."""
    if not text.is_true(architectures):
        return ""
    return "--offload-arch=" + architectures.replace(";", ",")


@functools.lru_cache(4096)
def read(flags: str) -> HipOptions:
    """`native` is also CUDA's word, so it counts only on a line that is known to be HIP."""
    if not any(sign in flags for sign in ("gfx", "=native", "--offload-arch=")):
        return HipOptions()
    values = (flag.partition("=")[2] for flag in text.find(_TARGET, flags))
    return of_words(",".join(values).split(","))


@functools.lru_cache(4096)
def says_hip(flags: str) -> bool:
    return "hip" in flags and any(text.find(_AS_HIP, flags))


def with_only(flags: str, targets: HipTargets) -> str:
    """Without `native`, and without any target but those."""

    def kept(flag: str) -> str:
        option, _, listed = flag.partition("=")
        if of_list(listed).unknown:
            return flag
        words = [word for word in listed.split(",") if set(known_targets([word])) & set(targets)]
        return f"{option}={','.join(words)}" if words else ""

    return text.replace(_TARGET, flags, kept)
