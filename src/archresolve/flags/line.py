"""One compile line, whether a build system listed it or it is foreseen from CMake's targets."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..base.notes import some
from . import cpu_options, gpu_options, hip_options
from .cpu_options import CpuOptions
from .gpu_options import GpuOptions
from .hip_options import HipOptions

VARIANT_MARK = "-DARCHRESOLVE_IS_VARIANT"  # on the lines of archresolve_cpu_variants()

_LANGUAGES = {
    **dict.fromkeys(("C", "cc", "cpp", "cxx", "c++", "cppm", "ixx", "CPP"), "CXX"),
    "c": "C",
    "cu": "CUDA",
    "hip": "HIP",
}
_RESPONSE_FILE = re.compile(r"""(?<!\S)(?:@|(?:--options-file|-optf)[= ])("[^"]+"|\S+)""")


class Line(NamedTuple):
    target: str  # the library or program that it is for; empty if that is not known
    source: str
    language: str  # C, CXX, CUDA or HIP
    target_flags: str
    source_flags: str = ""  # those of this source alone, where they can be told apart
    is_object_library: bool = False
    is_incomplete: bool = False  # one of its response files cannot be read

    @property
    def flags(self) -> str:
        return f"{self.target_flags} {self.source_flags}"

    @property
    def cpu(self) -> CpuOptions:
        return cpu_options.read(self.flags)

    @property
    def gpu(self) -> GpuOptions:
        return gpu_options.read(self.flags)

    @property
    def hip(self) -> HipOptions:
        return hip_options.read(self.flags)

    @property
    def has_kernels(self) -> bool:
        return self.language in ("CUDA", "HIP")

    @property
    def is_for_hip(self) -> bool:
        """Also a C++ line, as with hip::device or with hipcc as the C++ compiler."""
        return self.language == "HIP" or hip_options.says_hip(self.flags) or bool(self.hip.targets)

    @property
    def is_variant(self) -> bool:
        """It runs only on a CPU that has what it needs."""
        return VARIANT_MARK in self.target_flags

    @property
    def is_for_gpu(self) -> bool:
        """Also a C++ line, if it reaches nvcc through a launcher or a wrapper."""
        return self.language == "CUDA" or bool(self.gpu.targets)


def language_of(source: str) -> str:
    """By the file's ending. Empty for a header, and for a language that gets no flags."""
    return _LANGUAGES.get(source.rpartition(".")[2], "")


def from_compile_command(entry: Mapping[str, object], read: Callable[[str], str | None]) -> Line:
    """An entry of compile_commands.json. ``read`` gives the text of a response file."""
    arguments, source = entry.get("arguments"), str(entry["file"])
    if isinstance(arguments, list):
        command = " ".join(_quoted(str(word)) for word in arguments)
    else:
        command = str(entry["command"])
    files = {name: read(name.strip('"')) for name in _RESPONSE_FILE.findall(command)}
    command = _RESPONSE_FILE.sub(lambda found: files[found[1]] or "", command)
    language = language_of(source)
    if re.search(r"\s-x\s*(?:cu|cuda)\s", command):
        language = "CUDA"
    elif language == "CUDA" and hip_options.says_hip(command):
        language = "HIP"
    # CMake and Meson name a folder of objects for its target.
    output = f"{entry.get('output', '')} {command}".replace("\\", "/")
    folder = re.search(r"CMakeFiles/([^/]+)\.dir/(?=[^ ]*\.o(?:bj)?\b)|-o ([^ ]+)\.p/", output)
    target = (folder[1] or folder[2]) if folder else ""
    # CMake writes a module map only as it builds, and that holds none of our flags.
    is_incomplete = any(
        text is None and not name.endswith(".modmap") for name, text in files.items()
    )
    return Line(target, source, language, command, is_incomplete=is_incomplete)


def _quoted(word: str) -> str:
    """So that a macro's value with spaces is not taken for more flags."""
    if word.startswith("-D") and " " in word:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'
    return word


def target_names(lines: Iterable[Line]) -> str:
    """For a message. A line of no known target is named by its source."""
    return some(sorted(line.target or os.path.basename(line.source) for line in lines))
