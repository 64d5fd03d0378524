"""Reading and replacing the GPU targets among nvcc's or clang's options."""

import functools
import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..cuda.parse import known_targets
from ..cuda.targets import CudaTargets
from . import text

_GAP = r"(?:=|[\s;]+)"  # between an option and its value, which in CMake may be two list items
_CODE = r"(?:sm|compute|lto)_\w+"
_CODES = rf"""(?:\\*["']\[?|\[)(?:{_CODE}[, ]*)+(?:\]?\\*["']|\])|{_CODE}(?:,{_CODE})*"""
_PAIR = rf"arch=compute_\w+,code=(?:{_CODES})|code=(?:{_CODES}),arch=compute_\w+"
_ARCH = r"--?arch|--gpu-architecture|--cuda-gpu-arch|--offload-arch"
_KEYWORDS = "native|all-major|all"
_TARGET = text.pattern(
    rf"""(?:--?gencode|--generate-code){_GAP}(?:"(?:{_PAIR})"|'(?:{_PAIR})'|{_PAIR})"""
    rf"|(?:-code|--gpu-code){_GAP}(?:{_CODES})"
    rf"|(?:{_ARCH}){_GAP}(?:{_CODE}|{_KEYWORDS})"
)
_PTX = text.pattern("--?(?:ptx|optix-ir)")
_CUBIN = text.pattern("--?cubin")
_LTO = text.pattern(r"-dlto|--dlink-time-opt|--?lto|\S*code=\S*lto_\w+\S*")
_SEPARABLE = text.pattern(rf"-dc|--device-c|(?:-rdc|--relocatable-device-code){_GAP}true")


class Output(Enum):
    """What nvcc is to write. Only an object can hold several targets."""

    OBJECT = ""
    PTX = "PTX"
    CUBIN = "CUBIN"


class GpuOptions(NamedTuple):
    targets: CudaTargets = CudaTargets()
    keyword: str = ""  # native, all or all-major

    def __bool__(self) -> bool:
        return bool(self.targets or self.keyword)

    def joined(self, other: "GpuOptions") -> "GpuOptions":
        return GpuOptions(
            CudaTargets.merged([*self.targets, *other.targets]), other.keyword or self.keyword
        )


@functools.lru_cache(4096)
def read(flags: str) -> GpuOptions:
    found = list(text.find(_TARGET, flags))
    has_code = any(flag.startswith(("-code", "--gpu-code")) for flag in found)
    overridden = [flag for flag in found if re.match("--?arch|--gpu-architecture", flag)][:-1]
    for flag in overridden:  # nvcc takes the last -arch, though it adds up every -gencode
        found.remove(flag)
    words, keyword = [], ""
    for flag in found:
        if not re.match(_ARCH, flag):
            words += re.findall(_CODE, re.sub(r"arch=compute_\w+", "", flag))
        elif named := re.search(f"(?:{_KEYWORDS})$", flag):
            keyword = named[0]
        elif not has_code:  # beside -code, it only says what the source is compiled as
            words += (code.removeprefix("sm_") for code in re.findall(_CODE, flag))
    return GpuOptions(known_targets(word.replace("lto_", "sm_") for word in words), keyword)


def output_of(flags: str) -> Output:
    if any(text.find(_CUBIN, flags)):
        return Output.CUBIN
    return Output.PTX if any(text.find(_PTX, flags)) else Output.OBJECT


def is_lto(flags: str) -> bool:
    return any(text.find(_LTO, flags))


def is_separable(flags: str) -> bool:
    return any(text.find(_SEPARABLE, flags))


def is_about_device_code(option: str) -> bool:
    """Whether one option changes what the three functions above say."""
    is_one = option.startswith("-") and not option.startswith("-X")
    return is_one and (
        output_of(option) is not Output.OBJECT or is_lto(option) or is_separable(option)
    )


def with_native_as(flags: str, new: Sequence[str], *, is_list: bool) -> str:
    """``new`` in the place of each -arch=native."""
    joined = (";" if is_list and "SHELL:" not in flags else " ").join(new)
    return text.replace(_TARGET, flags, lambda flag: joined if flag.endswith("native") else flag)


def with_flags(flags: str, new: Sequence[str], *, is_list: bool = False) -> str:
    """``new`` in the place of the first flag that names a target, and the others taken out."""
    first = next(text.find(_TARGET, flags), "")
    is_in_shell_item = "SHELL:" in flags.partition(first or " ")[0].rpartition(";")[2]
    pending = [(";" if is_list and not is_in_shell_item else " ").join(new)]
    return text.replace(_TARGET, flags, lambda _: pending.pop() if pending else "")
