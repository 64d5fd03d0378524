"""Reading and replacing the gfx targets among clang's or hipcc's options."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from ..hip.targets import Targets, known_targets
from . import text

_ONE = r"(?:gfx[\w-]+(?::\w+[+-])*|native)"
_TARGET = text.pattern(rf"--(?:offload-arch|amdgpu-target|cuda-gpu-arch)={_ONE}(?:,{_ONE})*")
_AS_HIP = text.pattern(r"-x[ ;]?hip|--hip-link")


class HipOptions(NamedTuple):
    targets: Targets = Targets()
    is_native: bool = False

    def __bool__(self) -> bool:
        return bool(self.targets or self.is_native)

    def __str__(self) -> str:
        return ";".join(filter(None, ["native" * self.is_native, str(self.targets)])) or "default"


def of_words(words: Sequence[str]) -> HipOptions:
    return HipOptions(known_targets(words), "native" in words)


@functools.lru_cache(4096)
def read(flags: str) -> HipOptions:
    """`native` is also CUDA's word, so it counts only on a line that is known to be HIP."""
    if "gfx" not in flags and "=native" not in flags:
        return HipOptions()
    values = (flag.partition("=")[2] for flag in text.find(_TARGET, flags))
    return of_words(",".join(values).split(","))


@functools.lru_cache(4096)
def says_hip(flags: str) -> bool:
    return "hip" in flags and any(text.find(_AS_HIP, flags))


def with_only(flags: str, targets: Targets) -> str:
    """Without `native`, and without any target but those."""

    def kept(flag: str) -> str:
        option, _, listed = flag.partition("=")
        words = [word for word in listed.split(",") if set(known_targets([word])) & set(targets)]
        return f"{option}={','.join(words)}" if words else ""

    return text.replace(_TARGET, flags, kept)
