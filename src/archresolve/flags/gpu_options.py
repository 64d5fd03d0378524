"""Reading and replacing the GPU targets among nvcc's or clang's options."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..cuda.parse import targets_in_flags
from ..cuda.targets import Targets
from . import text

_GAP = r"(?:=|[\s;]+)"  # between an option and its value, which in CMake may be two list items
_CODE = r"(?:sm|compute|lto)_\w+"
_CODES = rf"""(?:\\*["']\[?|\[)(?:{_CODE}[, ]*)+(?:\]?\\*["']|\])|{_CODE}(?:,{_CODE})*"""
_PAIR = rf"arch=compute_\w+,code=(?:{_CODES})"
_ARCH = r"(?:--?arch|--gpu-architecture)"
_KEYWORDS = "native|all-major|all"
_TARGET = text.pattern(
    rf"""(?:--?gencode|--generate-code){_GAP}(?:"{_PAIR}"|'{_PAIR}'|{_PAIR})"""
    rf"|{_ARCH}{_GAP}compute_\w+[\s;]+(?:-code|--gpu-code){_GAP}(?:{_CODES})"
    rf"|(?:{_ARCH}|--cuda-gpu-arch|--offload-arch){_GAP}(?:(?:sm|compute)_\w+|{_KEYWORDS})"
)
_ONE_TARGET_ONLY = text.pattern("--?(?:ptx|cubin|optix-ir)")


class GpuOptions(NamedTuple):
    targets: Targets = Targets()
    keyword: str = ""  # native, all or all-major

    def __bool__(self) -> bool:
        return bool(self.targets or self.keyword)


@functools.lru_cache(4096)
def read(flags: str) -> GpuOptions:
    found = [re.sub(";", " ", flag) for flag in text.find(_TARGET, flags)]
    keywords = [word[0] for flag in found if (word := re.search(f"(?:{_KEYWORDS})$", flag))]
    return GpuOptions(targets_in_flags(" ".join(found)), keywords[-1] if keywords else "")


def takes_one_target(flags: str) -> bool:
    return any(text.find(_ONE_TARGET_ONLY, flags))


def with_flags(flags: str, new: Sequence[str], *, is_list: bool = False) -> str:
    """``new`` in the place of the first flag that names a target, and the others taken out."""
    first = next(text.find(_TARGET, flags), "")
    is_in_shell_item = "SHELL:" in flags.partition(first or " ")[0].rpartition(";")[2]
    pending = [(";" if is_list and not is_in_shell_item else " ").join(new)]
    return text.replace(_TARGET, flags, lambda _: pending.pop() if pending else "")
