"""Telling whether our early list would hide a default that says more than ours does."""

import os
import re
from collections.abc import Iterator

from ..base.system import System
from ..flags.protocol import GpuHardware

_DEEPEST = 3  # a default stands near the top, and a large tree takes seconds to walk


def may_have_refined_default(hardware: GpuHardware, source_dir: str, system: System) -> bool:
    """Only a hint: CMake then lets the project set its default, and so learns what it really is."""
    if not hardware.REFINEMENT:
        return False
    setting = re.compile(rf"(?i:set)\s*\(\s*CMAKE_{hardware.LANGUAGE}_ARCHITECTURES\s")
    is_set = is_refined = False
    for path in _cmake_files(source_dir, _DEEPEST):
        text = system.read(path) or ""
        is_set |= bool(setting.search(text))
        is_refined |= bool(re.search(hardware.REFINEMENT, text))
        if is_set and is_refined:
            return True
    return False


def _cmake_files(top: str, deepest: int) -> Iterator[str]:
    for folder, subfolders, files in os.walk(top):
        if folder != top and "CMakeCache.txt" in files:  # a build folder
            subfolders.clear()
            continue
        if folder[len(top) :].count(os.sep) >= deepest:
            subfolders.clear()
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in files:
            if name == "CMakeLists.txt" or name.endswith(".cmake"):
                yield os.path.join(folder, name)
