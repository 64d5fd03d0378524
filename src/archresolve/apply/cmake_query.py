"""What CMake tells the resolver. cmake/detail/resolver.cmake writes these fields."""

from typing import NamedTuple

from ..base.build import Build, GpuBuild
from ..base.environment import Environment
from ..settings import sources
from ..settings.table import SETTINGS
from ..settings.values import Rank, Settings, SettingValue
from . import cmake_args

Words = tuple[str, ...]


class Variable(NamedTuple):
    name: str
    value: str = ""


class Argument(NamedTuple):
    """A setting from a call such as archresolve_cuda(MINIMUM 70)."""

    setting: str
    origin: str
    value: str = ""


class Query(NamedTuple):
    topic: str
    parts: Words = ()
    source_dir: str = ""
    under_pip: bool = False

    # Settings.
    request: str = ""  # from --cmake-args or `run`
    defines: tuple[Variable, ...] = ()
    arguments: tuple[Argument, ...] = ()
    earlier_environment: Words = ()  # the settings that the last configure had from there
    parent_cuda: str = ""
    parent_cpu: str = ""
    users_architectures: str = ""
    projects_architectures: str = ""
    cudaarchs: str = ""

    # C and C++.
    cxx: Words = ()
    other_compiler: Words = ()
    cxx_flags: str = ""
    cross: bool = False
    osx_architectures: Words = ()

    # CUDA.
    uses_cuda: bool = False
    cuda_is_required: bool = False
    cuda_is_optional: bool = False
    enabled_cuda_compiler: str = ""
    cuda_compiler: str = ""
    toolkit_root: str = ""
    cuda_host: str = ""
    cuda_flags: str = ""
    target_architectures: str = ""  # for archresolve_cuda_sources()

    # For `requires`.
    include_dirs: Words = ()
    prefixes: Words = ()
    without_headers: bool = False  # the project has yet to name its include folders

    own_targets: tuple[Variable, ...] = ()
    own_extra_targets: tuple[Variable, ...] = ()
    own_cpu_flags: tuple[Variable, ...] = ()

    def build(self) -> Build:
        cuda = GpuBuild(
            is_used=self.uses_cuda,
            is_required=self.cuda_is_required,
            is_optional=self.cuda_is_optional,
            compiler=self.enabled_cuda_compiler,
            root=self.toolkit_root,
            host=self.cuda_host,
            flags=self.cuda_flags,
        )
        return Build(
            cross=self.cross,
            universal=len(self.osx_architectures) > 1,
            cxx=self.cxx,
            other_compilers=(self.other_compiler,) if self.other_compiler else (),
            cxx_flags=self.cxx_flags if self.cxx else None,
            gpus={"cuda": cuda},
            include_dirs=self.include_dirs,
            prefixes=self.prefixes,
        )

    def argument_values(self) -> list[SettingValue]:
        return [
            value
            for argument in self.arguments
            for value in SETTINGS[argument.setting].values(
                argument.value, Rank.CMAKE_ARGUMENT, argument.origin
            )
        ]

    def settings(self, env: Environment) -> Settings:
        """Every source together."""
        variables = (
            ("cuda", self.parent_cuda, Rank.PARENT_PROJECT, "the parent project"),
            ("cpu", self.parent_cpu, Rank.PARENT_PROJECT, "the parent project"),
            ("cuda", self.users_architectures, Rank.BUILD_VARIABLE, "CMAKE_CUDA_ARCHITECTURES"),
            ("cuda", self.projects_architectures, Rank.CMAKE_ARGUMENT, "CMAKE_CUDA_ARCHITECTURES"),
            ("cuda", self.cudaarchs, Rank.BUILD_ENVIRONMENT, "CUDAARCHS"),
            ("nvcc", self.cuda_compiler, Rank.BUILD_VARIABLE, "CMAKE_CUDA_COMPILER"),
            ("nvcc", self.toolkit_root, Rank.BUILD_VARIABLE, "CUDAToolkit_ROOT"),
        )
        defines = {define.name: define.value for define in self.defines if define.value}
        own = [
            *cmake_args.decode(self.request),
            *self.argument_values(),
            *sources.from_defines(defines, self.source_dir),
            *(value for value in map(SettingValue._make, variables) if value.text),
        ]
        values = sources.gather(own, env, self.build(), self.source_dir).values
        if self.without_headers:
            values = tuple(value for value in values if not _is_header(value))
        return Settings(values)


def _is_header(value: SettingValue) -> bool:
    return value.setting == "requires" and value.text.startswith("header:")
