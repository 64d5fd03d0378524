"""Finding the installed toolkits, and choosing the one that serves the cards."""

import functools
import os
import re
import sys
from collections.abc import Iterator, Sequence

from ..base.build import Build
from ..base.notes import Note, bad_input, note, unmet, warning
from ..base.search import Missed
from ..base.system import System
from ..settings.values import Rank, SettingValue
from .limits import Limits
from .model import TargetGpu
from .releases import RELEASES, Release
from .request import CudaRequest
from .targets import Targets
from .toolkit import Toolkit, ask_clang, ask_nvcc, from_version

_VARIABLES = ("CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CONDA_PREFIX")
_FOLDERS = {
    "/usr/local": ("cuda", "cuda-*"),
    "/opt": ("cuda", "cuda-*", "nvidia/hpc_sdk/*/*/cuda/*"),
    "/usr/lib": ("nvidia-cuda-toolkit",),
}


class Toolkits:
    """Each compiler is asked only when needed: the first one usually settles the matter."""

    def __init__(self, named: SettingValue | None, build: Build, system: System) -> None:
        self._named, self._build, self._system = named, build, system
        self._answers: dict[str, Toolkit | Missed] = {}
        self.notes: list[Note] = []

    @property
    def trail(self) -> list[str]:
        if self._named and not self._answers:
            return [f"not looked for: {self._named}"]
        return [
            f"{path}: {answer.reason if isinstance(answer, Missed) else answer}"
            for path, answer in self._answers.items()
        ] or ["no nvcc on PATH, in the usual variables and folders, or in a pip wheel"]

    @property
    def is_fixed(self) -> bool:
        return bool(self._named or self._build.cuda_compiler)

    def installed(self) -> Iterator[Toolkit]:
        seen = set()
        for path, origin in self._candidates():
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                if isinstance(answer := self._ask(path, origin), Toolkit):
                    yield answer

    @functools.cached_property
    def first(self) -> Toolkit | None:
        """The one that the build would use if left alone."""
        if self._build.cuda_compiler:
            return self._enabled()
        if self._named:
            return self._open(self._named)
        toolkit = next(self.installed(), None)
        for path, answer in self._answers.items():
            if isinstance(answer, Missed):
                message = f"{path} is not a working nvcc: {answer.reason}"
                broken = warning("broken-compiler", message, "reinstall it, or pass --nvcc PATH")
                if toolkit is None:
                    raise unmet(broken.code, broken.message, broken.fix)
                self.notes.append(broken)
        return toolkit

    def choose(self, seats: Sequence[TargetGpu], limits: Limits) -> Toolkit | None:
        """The first, unless it lacks exact machine code for a card and another one has it."""
        first = self.first
        if first is None:
            return None
        better = self._better(first, seats, limits)
        if better is None:
            if not self.is_fixed and first.origin != "PATH":
                message = f"nvcc is not on PATH; using {first} at {first.compiler}"
                self.notes.append(
                    note("toolkit-off-path", message, "for another, pass --nvcc PATH")
                )
                return first._replace(must_be_announced=True)
            is_behind_a_broken_one = not self.is_fixed and first.compiler != self._system.which(
                "nvcc"
            )
            return first._replace(must_be_announced=True) if is_behind_a_broken_one else first
        gained = ", ".join(sorted(_served(better, seats, limits) - _served(first, seats, limits)))
        cause = f"{first} cannot fully serve {gained}, and {better} at {better.compiler} can"
        if self.is_fixed:
            self.notes.append(note("better-toolkit", cause, self.how_to_use(better)))
            return first
        fix = f"to keep {first}, pass --nvcc {first.compiler}"
        self.notes.append(note("toolkit-switched", f"{cause}; using that one", fix))
        return better._replace(must_be_announced=True)

    def with_local_fix(self, error: Note, seats: Sequence[TargetGpu], request: CudaRequest) -> Note:
        """Where the toolkit is at fault and a fitting one is installed, the fix is to use that."""
        if self.first is None or not error.code.startswith(("toolkit-", "target-rejected")):
            return error
        if isinstance(request.choice, Targets):
            wanted = {target.real_and_virtual for target in request.choice}
            fitting = next((t for t in self.installed() if wanted <= t.targets), None)
        else:
            fitting = self._better(self.first, seats, request.limits)
        if fitting is None:
            return error
        return error._replace(fix=f"{fitting} is installed and can: {self.how_to_use(fitting)}")

    def how_to_use(self, toolkit: Toolkit) -> str:
        if self._build.cuda_compiler:  # switching now would link against the old one
            return f"delete the build folder and pass -DCMAKE_CUDA_COMPILER={toolkit.compiler}"
        return f"pass --nvcc {toolkit.compiler}"

    def _better(self, first: Toolkit, seats: Sequence[TargetGpu], limits: Limits) -> Toolkit | None:
        served = _served(first, seats, limits)
        possible = {seat.label for seat in seats if limits.admits(seat.capability)}
        if served >= possible or not first.compiler:
            return None
        others = [
            other
            for other in self.installed()
            if _served(other, seats, limits) > served
            and all(seat.driver.runs_programs_of(other.release) for seat in seats)
        ]
        return max(others, key=lambda t: (len(_served(t, seats, limits)), t.release), default=None)

    def _enabled(self) -> Toolkit:
        origin = "CMAKE_CUDA_COMPILER"
        enabled = self._open(
            SettingValue("nvcc", self._build.cuda_compiler, Rank.BUILD_VARIABLE, origin)
        )
        if self._named and self._named.rank < Rank.BUILD_VARIABLE:
            wanted = self._open(self._named)
            if wanted.release != enabled.release:
                message = f"this build folder already uses {enabled}, not {self._named}"
                raise unmet("toolkit-already-enabled", message, self.how_to_use(wanted))
        return enabled

    def _open(self, named: SettingValue) -> Toolkit:
        if release := Release.parse(named.text):
            if release not in RELEASES:
                fix = f"give the path of nvcc, or one of {', '.join(map(str, RELEASES))}"
                raise bad_input("bad-value", f"{named} is not a known CUDA release", fix)
            return from_version(release, named.origin)
        path = self._program(named.text)
        if path is None:
            found = next(self.installed(), None)
            fix = f"did you mean {found.compiler}?" if found else "give the path of nvcc"
            raise bad_input("missing-compiler", f"there is no CUDA compiler at {named}", fix)
        if "clang" in os.path.basename(path):
            answer = self._ask_clang(path, named.origin)
        else:
            answer = self._ask(path, named.origin)
        if isinstance(answer, Missed):
            message = f"{named} is not a working CUDA compiler: {answer.reason}"
            raise unmet("broken-compiler", message, "reinstall it, or pass --nvcc PATH")
        ours = named.rank < Rank.BUILD_VARIABLE or named.rank is Rank.PYPROJECT
        return answer._replace(origin=named.origin, must_be_announced=ours and not answer.is_clang)

    def _program(self, text: str) -> str | None:
        # CUDACXX may hold flags after the compiler.
        for name in (os.path.join(text, "bin", "nvcc"), text, text.partition(" -")[0]):
            if path := self._system.which(name):
                return path
        return None

    def _ask(self, path: str, origin: str) -> Toolkit | Missed:
        if path not in self._answers:
            self._answers[path] = ask_nvcc(path, origin, self._system)
        return self._answers[path]

    def _ask_clang(self, clang: str, origin: str) -> Toolkit | Missed:
        flag = re.search(r"--cuda-path=(\S+)", self._build.cuda_flags)
        root = (
            flag[1] if flag else self._build.cuda_root or self._system.env.get("CUDAToolkit_ROOT")
        )
        nvcc = self._program(root) if root else None
        toolkit = self._ask(nvcc, origin) if nvcc else next(self.installed(), None)
        if not isinstance(toolkit, Toolkit):
            return Missed("it needs a CUDA toolkit, and CUDAToolkit_ROOT names none")
        return ask_clang(clang, toolkit, origin, self._system)

    def _candidates(self) -> Iterator[tuple[str, str]]:
        system = self._system
        for path in system.which_all("nvcc"):
            yield path, "PATH"
        roots = [(system.env[name], name) for name in _VARIABLES if system.env.get(name)]
        folders = {system.place(folder): patterns for folder, patterns in _FOLDERS.items()}
        if system.platform == "win32":
            folders = {system.env.get("PROGRAMFILES", ""): ("NVIDIA GPU Computing Toolkit/CUDA/*",)}
        for folder, patterns in folders.items():
            roots += [
                (r, "the usual folders") for p in patterns for r in system.find(folder, p)[::-1]
            ]
        roots += [
            (r, "a pip wheel") for site in sys.path for r in system.find(site, "nvidia/cu[0-9]*")
        ]
        for root, origin in roots:
            if nvcc := system.which(os.path.join(root, "bin", "nvcc")):
                yield nvcc, origin


def _served(toolkit: Toolkit, seats: Sequence[TargetGpu], limits: Limits) -> set[str]:
    if limits.feature_beyond(toolkit):
        return set()
    return {seat.label for seat in seats if toolkit.has_exactly(seat.capability)}
