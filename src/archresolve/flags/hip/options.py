"""Reading and replacing the gfx targets among clang's or hipcc's options."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...hip.targets import HipTargets, known_targets
from .. import text
from ..call import Option
from ..line import Line

_ONE = r"(?!sm_)\w[\w-]*(?::\w+[+-])*"  # clang takes CUDA's targets by the same options
_TARGET = text.pattern(rf"--(?:offload-arch|amdgpu-target|cuda-gpu-arch)={_ONE}(?:,{_ONE})*")
_AS_HIP = text.pattern(r"-x[ ;]?hip|--hip-link")
_SEPARABLE = text.pattern("-fgpu-rdc")


class HipOptions(NamedTuple):
    targets: HipTargets = HipTargets()
    is_native: bool = False
    unknown: tuple[str, ...] = ()  # a list that has any such word is left alone

    def __bool__(self) -> bool:
        return bool(self.targets or self.is_native or self.unknown)

    def __str__(self) -> str:
        words = [*map(str, self.targets), *self.unknown]
        if self.is_native:
            words.insert(0, "native")
        return ";".join(words) or "default"


def list_as_flag(listed: str) -> str:
    """What CMake makes of a target's HIP_ARCHITECTURES."""
    if not text.is_true(listed):
        return ""
    return "--offload-arch=" + listed.replace(";", ",")


@functools.lru_cache(4096)
def read(flags: str) -> HipOptions:
    """`native` is also CUDA's word, so it counts only on a line that is known to be HIP."""
    if not any(sign in flags for sign in ("gfx", "=native", "--offload-arch=")):
        return HipOptions()
    words = []
    for flag in text.find(_TARGET, flags):
        words += _words_of(flag)
    unknown = [word for word in words if word != "native" and not known_targets([word])]
    return HipOptions(known_targets(words), "native" in words, tuple(dict.fromkeys(unknown)))


def of_line(line: Line) -> HipOptions:
    return read(line.flags)


def of_list(listed: str) -> HipOptions:
    return read(list_as_flag(re.sub(r"[\s;,]+", ";", listed).strip(";")))


def is_hip(line: Line) -> bool:
    """Also a C++ line, as with hip::device or with hipcc as the C++ compiler."""
    return line.language == "HIP" or _says_hip(line.flags) or bool(of_line(line).targets)


def names_list(option: Option) -> bool:
    return option.words[0].startswith("--") and bool(read(option.words[0]))


def is_separable(flags: str) -> bool:
    return any(text.find(_SEPARABLE, flags))


def with_list(flags: str, new: Sequence[str], *, is_cmake_list: bool = False) -> str:
    return text.replace_all_with(_TARGET, flags, new, is_cmake_list=is_cmake_list)


def with_native_as(flags: str, new: Sequence[str], *, is_cmake_list: bool) -> str:
    def without_native(flag: str) -> str:
        words = _words_of(flag)
        if "native" not in words:
            return flag
        others = [f"--offload-arch={word}" for word in words if word != "native"]
        return text.joined([*others, *new], flags, is_cmake_list=is_cmake_list)

    return text.replace(_TARGET, flags, without_native)


def _words_of(flag: str) -> list[str]:
    return flag.partition("=")[2].split(",")


@functools.lru_cache(4096)
def _says_hip(flags: str) -> bool:
    return "hip" in flags and any(text.find(_AS_HIP, flags))
