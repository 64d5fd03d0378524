"""The settings model: every setting once, and its spelling in each place where it can be given."""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..base.notes import bad_input, suggest
from .values import Rank, Settings, SettingValue

PREFIX = "ARCHRESOLVE_"


class Setting(NamedTuple):
    name: str
    kind: Literal["one", "many", "switch"]
    metavar: str
    help: str

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")

    @property
    def variable(self) -> str:
        return PREFIX + self.keyword.upper()

    def spelling(self, rank: Rank) -> str:
        return {
            Rank.OPTION: f"--{self.name}",
            Rank.DEFINE: f"-D{self.variable}",
            Rank.PYPROJECT: f"{self.name} in [tool.archresolve]",
        }.get(rank, self.variable)

    def values(
        self, value: object, rank: Rank, origin: str = "", folder: str = ""
    ) -> list[SettingValue]:
        """A value of any source as text. Relative paths start from ``folder``."""
        origin = origin or self.spelling(rank)
        items = value if isinstance(value, list | tuple) else [value]
        texts = [self._text(item, origin) for item in items]
        if self.kind != "many":
            texts = [";".join(texts)]
        elif rank in (Rank.DEFINE, Rank.ENVIRONMENT) or self.name != "machine":
            texts = [part.strip() for text in texts for part in text.split(";")]
        return [
            SettingValue(self.name, self._anchored(t, folder), rank, origin) for t in texts if t
        ]

    def _text(self, item: object, origin: str) -> str:
        if isinstance(item, os.PathLike):
            return os.fsdecode(item)
        fits = isinstance(item, str | int | float)
        if isinstance(item, bool):
            fits = self.kind == "switch"
        if not fits or "\0" in str(item):
            wanted = "true or false" if self.kind == "switch" else "text, or a list of texts"
            raise bad_input("bad-value", f"{origin}: {item!r} is not a value", f"give {wanted}")
        return str(item).strip()

    def _anchored(self, text: str, folder: str) -> str:
        # CMake resolves again from another folder, so a path has to be absolute by then.
        is_file = self.name == "machine" and text != "-"
        path = text.partition(" ")[0] if self.name == "cxx" else text  # as in "ccache bin/g++"
        has_folder = path.startswith((".", "~")) or os.path.dirname(path)
        if is_file or (self.name in ("nvcc", "hipcxx", "cxx") and has_folder):
            return os.path.abspath(os.path.join(folder, os.path.expanduser(text)))
        return text


# fmt: off
SETTINGS = {setting.name: setting for setting in (
    Setting("cuda", "one", "LIST",
            "GPU architectures, not a toolkit's version: auto (default), native, portable, all, "
            "all-major, off, or a list such as 80;89 or 8.6+PTX"),
    Setting("hip", "one", "LIST",
            "for AMD GPUs: auto (default), native, portable, off, or a list such as "
            "gfx90a;gfx1100"),
    Setting("gpu", "many", "CARD",
            "a card to build for in place of those found, such as 'RTX 4090', 8.9, MI250X or "
            "gfx1100"),
    Setting("cpu", "one", "LEVEL",
            "auto (default), native, portable, off, a level with extras such as "
            "x86-64-v3+avxvnni or armv8.2-a+dotprod, or a name such as haswell"),
    Setting("machine", "many", "FILE",
            "a file that describes the machines to build for; - is standard input"),
    Setting("cuda-features", "many", "FEATURE",
            "something that every kernel needs, such as bf16, fp8 or wgmma"),
    Setting("cuda-min", "one", "SM", "the oldest GPU architecture that the project supports"),
    Setting("cuda-supported", "one", "LIST",
            "the only CUDA architectures that the project supports"),
    Setting("hip-supported", "one", "LIST", "the only AMD architectures that the project supports"),
    Setting("cpu-min", "many", "LEVEL", "the lowest CPU level that the project can run on"),
    Setting("cpu-max", "many", "LEVEL", "the highest CPU level that the project may use"),
    Setting("requires", "many", "WHAT",
            "a component (cublas), a version (cuda>=11.8) or a header (header:Eigen/Core)"),
    Setting("nvcc", "one", "PATH",
            "the CUDA compiler, its toolkit's folder, or only a version such as 11.7"),
    Setting("hipcxx", "one", "PATH", "the HIP compiler, or ROCm's folder"),
    Setting("cxx", "one", "PATH", "the C++ compiler"),
    Setting("guard", "switch", "",
            "add the CPU guard to an unedited project's executables, libraries and modules"),
    Setting("strict", "switch", "", "make every warning an error"),
)}
# fmt: on


def setting_spelled(word: str, spellings: Iterable[str], where: str) -> Setting:
    """The setting that ``word`` names, given the settings' spellings in that place."""
    known = dict(zip(spellings, SETTINGS.values(), strict=True))
    if word not in known:
        raise bad_input("unknown-setting", f"{where} has no setting {word!r}", suggest(word, known))
    return known[word]


def is_on(settings: Settings, switch: str) -> bool:
    value = settings.winner(switch)
    return value is not None and value.parse(parse_switch)


def parse_switch(text: str) -> bool:
    word = text.lower()
    if word not in ("1", "on", "true", "yes", "y", "0", "off", "false", "no", "n"):
        raise bad_input("bad-value", f"{text!r} is not a switch", suggest(text, ("true", "false")))
    return word in ("1", "on", "true", "yes", "y")
