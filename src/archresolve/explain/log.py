"""Searching a log, which may be very large, for errors and for what surrounds them."""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..base.notes import bad_input
from ..base.text import decode
from ..cuda.releases import RELEASES, Release
from ..cuda.targets import CudaTargets
from ..flags.cuda import options as gpu_options

_MOST_HITS = 200
_REACH = 1 << 20  # from a compile line to its error; a log of up to this size is read whole
_LONGEST_LINE = 1 << 16
_MACHINE_WORDS: tuple[str, ...] = (
    "apability",
    "compute=",
    "NVIDIA",
    "Nvidia",
    "Tesla",
    "Quadro",
    "fpu ",
    "asimd",
)
_MACHINE_WORDS += ("gfx", "Radeon")
_OUR_WARNINGS = ('with "', 'die of "')  # they quote the errors that they foresee
_TOOLKITS = (  # the one that was called counts before one that was only asked
    r"cuda-(\d+\.\d+)/bin/nvcc",
    r"CUDA[/\\]v(\d+\.\d+)[/\\]bin[/\\]nvcc",
    r"CUDA compiler identification is NVIDIA (\d+\.\d+)",
    r"Cuda compilation tools, release (\d+\.\d+)",
)


class Hit(NamedTuple):
    match: re.Match[str]
    line: str


class Log:
    def __init__(self, text: str) -> None:
        # Our own advice names toolkits and cards that the build did not use.
        self._text = re.sub(r"  fix: .*", "", text)

    @classmethod
    def read(cls, name: str) -> "Log":
        try:
            if name == "-":
                return cls(decode(sys.stdin.buffer.read() if sys.stdin else b""))
            return cls(decode(Path(name).read_bytes()))
        except OSError as error:
            fix = "save the failing command's output with `COMMAND 2>&1 | tee build.log`"
            raise bad_input("bad-usage", f"cannot read {name}: {error.strerror}", fix) from None

    def search(self, pattern: str) -> list[Hit]:
        """CMake wraps long lines, so a space in the pattern also matches a line break.

        A pattern has to begin with plain text, which `re` finds many times faster.
        """
        found = re.finditer(pattern.replace(" ", r"\s+"), self._text)
        matches = (m for m in found if not self._text.endswith(_OUR_WARNINGS, 0, m.start()))
        return [Hit(m, self._line_at(m.start())) for m in itertools.islice(matches, _MOST_HITS)]

    def line_number(self, hit: Hit) -> int:
        return self._text.count("\n", 0, hit.match.start()) + 1

    def _line_at(self, position: int) -> str:
        before = self._text[max(position - _LONGEST_LINE, 0) : position].rpartition("\n")[2]
        return before + self._text[position : position + _LONGEST_LINE].partition("\n")[0]

    def targets_near(self, hit: Hit) -> CudaTargets:
        """Those of the compile line before the error, or else after it, where pip puts it."""
        at = hit.match.start()
        before = reversed(self._text[max(at - _REACH, 0) : at].split("\n"))
        for line in itertools.chain(before, self._text[at : at + _REACH].split("\n")):
            is_compile_line = "arch" in line and ("nvcc" in line or "clang" in line)
            # Python quotes a failed command as a list.
            if is_compile_line and (found := gpu_options.read(line.replace("', '", " ")).targets):
                return found
        return CudaTargets()

    def toolkit(self) -> Release | None:
        """The release that built it, if the log says."""
        for pattern in _TOOLKITS:
            if (found := re.search(pattern, self._text)) and Release.parse(found[1]) in RELEASES:
                return Release.parse(found[1])
        return None

    def about_the_machine(self) -> str:
        """The parts that may describe a machine."""
        if len(self._text) <= _REACH:
            return self._text
        places = sorted(place for word in _MACHINE_WORDS for place in self._places(word))
        parts, end = [], 0
        for place in places:
            start, end = max(place - 2000, end), max(place + 4000, end)
            parts.append(self._text[start:end])
        return "".join(parts)

    def _places(self, word: str) -> Iterator[int]:
        return (m.start() for m in itertools.islice(re.finditer(word, self._text), _MOST_HITS))
