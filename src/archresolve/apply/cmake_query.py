"""What the CMake module knows, as cmake/detail/ask.cmake writes it: a `key=value` on each line."""

from collections.abc import Sequence

from ..base.build import Build
from ..base.system import System
from ..settings import sources
from ..settings.table import PREFIX, SETTINGS
from ..settings.values import Rank, Settings, SettingValue
from . import cmake_args

_VARIABLES = (
    ("parent_cuda", "cuda", Rank.PARENT_PROJECT, "the parent project"),
    ("parent_cpu", "cpu", Rank.PARENT_PROJECT, "the parent project"),
    ("architectures", "cuda", Rank.BUILD_VARIABLE, "CMAKE_CUDA_ARCHITECTURES"),
    ("project_architectures", "cuda", Rank.CMAKE_ARGUMENT, "CMAKE_CUDA_ARCHITECTURES"),
    ("cudaarchs", "cuda", Rank.BUILD_ENVIRONMENT, "CUDAARCHS"),
    ("cuda_compiler", "nvcc", Rank.BUILD_VARIABLE, "CMAKE_CUDA_COMPILER"),
    ("toolkit_root", "nvcc", Rank.BUILD_VARIABLE, "CUDAToolkit_ROOT"),
)


class Question:
    """An empty value is the same as none, and the first value of a key is the one that counts."""

    def __init__(self, text: str) -> None:
        pairs = (line.partition("=") for line in text.split("\n"))
        self._pairs = [(key, value) for key, _, value in pairs if value.strip()]

    def __getitem__(self, key: str) -> str:
        return next((value for name, value in self._pairs if name == key), "")

    def items(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, self[key].split(";")))

    def under(self, prefix: str) -> Sequence[tuple[str, str]]:
        return [(k.removeprefix(prefix), value) for k, value in self._pairs if k.startswith(prefix)]

    @property
    def build(self) -> Build:
        return Build(
            uses_cuda=bool(self["uses_cuda"]),
            needs_toolkit=bool(self["needs_toolkit"]),
            cross=bool(self["cross"]),
            universal=len(self.items("osx_architectures")) > 1,
            cxx=self.items("cxx"),
            other_compilers=(self.items("other_compiler"),) if self["other_compiler"] else (),
            cxx_flags=self["cxx_flags"] if self["cxx"] else None,
            cuda_compiler=self["enabled_cuda_compiler"],
            cuda_root=self["toolkit_root"],
            cuda_host=self["cuda_host"],
            cuda_flags=self["cuda_flags"],
            include_dirs=self.items("include_dirs"),
            prefixes=self.items("prefixes"),
        )

    @property
    def arguments(self) -> list[SettingValue]:
        """The project's own, from keys such as `argument:cuda-min:archresolve_cuda(MINIMUM)`."""
        values = []
        for key, value in self.under("argument:"):
            name, _, origin = key.partition(":")
            values += SETTINGS[name].given(value, Rank.CMAKE_ARGUMENT, origin)
        return values

    def settings(self, system: System) -> Settings:
        own = cmake_args.decode(self["request"]) + self.arguments
        defines = {PREFIX + name: value for name, value in self.under(PREFIX)}
        own += sources.from_defines(defines, self["source_dir"])
        for key, name, rank, origin in _VARIABLES:
            own += [SettingValue(name, self[key], rank, origin)] if self[key] else []
        values = sources.gather(own, system, self.build, self["source_dir"]).values
        too_early = "header:" if self["without_headers"] else ()
        return Settings(
            g for g in values if not (g.setting == "requires" and g.text.startswith(too_early))
        )
