"""What CMake tells the resolver. cmake/detail/resolver.cmake writes these fields."""

from typing import NamedTuple

from ..base.build import Build, GpuBuild
from ..base.environment import Environment
from ..base.notes import InputError
from ..flags import cpu_options, cpu_rules
from ..settings import for_cmake, sources
from ..settings.table import SETTINGS
from ..settings.values import Rank, Settings, SettingValue
from . import genex

Words = tuple[str, ...]

# Where a Text stands.
CACHE = "CACHE"
CURRENT = "CURRENT"  # a variable of the calling scope
CURRENT_OPTIONS = "CURRENT_OPTIONS"  # add_compile_options() so far
DIRECTORY = "DIRECTORY"  # a variable, as it is at the directory's end
TARGET = "TARGET"
SOURCE = "SOURCE"
FILE = "FILE"  # a script of FindCUDA's
# These two cannot be changed, and `native` has been taken out of them since they were recorded.
DEFINITIONS = "DEFINITIONS"
IMPORTED = "IMPORTED"
COMPILER = "COMPILER"  # flags after the compiler's name, which cannot be changed either


class Variable(NamedTuple):
    name: str
    value: str = ""


class Argument(NamedTuple):
    """A setting from a call such as archresolve_cuda(MINIMUM 70)."""

    setting: str
    origin: str
    value: str = ""


class Text(NamedTuple):
    """A variable or a property that holds flags. In a reply, it has its new value."""

    scope: str  # one of the constants above
    name: str
    owner: str = ""  # a target, or a directory of the build tree
    source: str = ""
    value: str = ""


class Directory(NamedTuple):
    path: str  # in the build tree, since one source directory may be added many times
    parent: str = ""
    is_excluded: bool = False
    seeds_a_default: bool = False  # by CMP0104, CMake adds its default to any -gencode
    cpu_is_projects: bool = False  # archresolve_cpu() was called for it


class CMakeTarget(NamedTuple):
    name: str
    type: str = ""
    directory: str = ""  # empty for an imported target or an alias
    exclusion: str = ""  # EXCLUDE_FROM_ALL, which beats its directory's if it is set at all
    sources: Words = ()  # as full paths, and without headers
    cuda_sources: Words = ()  # those that CMake compiles as CUDA
    hip_sources: Words = ()
    interface_sources: Words = ()
    links: str = ""
    interface_links: str = ""
    needs: str = ""  # other targets, by add_dependencies() or for their objects
    include_dirs: str = ""
    has_precompiled_header: bool = False
    is_unity_build: bool = False
    cuda_output: str = ""  # PTX or CUBIN, if it is not an object
    is_separable: bool = False
    is_external: bool = False  # an ExternalProject that builds something
    mirrors: str = ""  # the target whose sources it compiles, with that one's options
    cuda_is_projects: bool = False  # archresolve_cuda() was called for it
    cuda_goal: str = ""  # from that call


class CacheEntry(NamedTuple):
    name: str
    value: str = ""
    is_from_command_line: bool = False


class Query(NamedTuple):
    topic: str
    parts: Words = ()
    source_dir: str = ""
    binary_dir: str = ""
    under_pip: bool = False
    keeps_a_copy: bool = False

    # Settings.
    request: str = ""  # from --cmake-args or `run`
    defines: tuple[Variable, ...] = ()
    arguments: tuple[Argument, ...] = ()
    earlier_environment: Words = ()  # the settings that the last configure had from there
    applies_to_targets: Words = ()  # archresolve_cpu(TARGETS)
    parent_cuda: str = ""
    parent_cpu: str = ""
    users_architectures: str = ""
    projects_architectures: str = ""
    cudaarchs: str = ""

    # C and C++.
    cxx: Words = ()
    other_compilers: tuple[Variable, ...] = ()  # by language, each a command as a list
    expressions: tuple[Variable, ...] = ()  # the values of $<CXX_COMPILER_ID> and the like
    config: str = ""
    texts: tuple[Text, ...] = ()
    users_flags: str = ""
    knows_users_flags: bool = False  # from an earlier query of this configure
    flags_before: str = ""  # the user's, when this folder was last configured
    flags_after: str = ""  # and what the project had made of them in the cache
    cross: bool = False
    osx_architectures: Words = ()

    # CUDA.
    uses_cuda: bool = False
    cuda_is_required: bool = False
    cuda_is_optional: bool = False
    projects_list_is_native: bool = False
    enabled_cuda_compiler: str = ""
    cuda_compiler: str = ""
    toolkit_root: str = ""
    cuda_host: str = ""
    cuda_flags: str = ""
    target_architectures: str = ""  # for archresolve_cuda_sources()

    # HIP.
    uses_hip: bool = False
    hip_is_required: bool = False
    hip_is_optional: bool = False
    enabled_hip_compiler: str = ""
    hip_compiler: str = ""
    users_hip_list: str = ""
    users_hip_variable: str = ""  # CMAKE_HIP_ARCHITECTURES, GPU_TARGETS or AMDGPU_TARGETS
    projects_hip_list: str = ""
    default_hip_lists: Words = ()  # CMake's own and those that we offered, each with commas
    hip_package_list: str = ""  # what find_package(hip) is about to read
    given_hip_lists: Words = ()  # those that we gave that package, each with commas
    hip_goal: str = ""  # from archresolve_hip()

    # For archresolve_cpu_variants().
    variant_levels: Words = ()
    variant_sources: str = ""  # for messages
    variant_language: str = ""
    variants_obstacle: str = ""  # why this build can have none

    # For `requires`.
    include_dirs: Words = ()
    prefixes: Words = ()
    without_headers: bool = False  # the project has yet to name its include folders

    # For projects' own options.
    cache: tuple[CacheEntry, ...] = ()
    is_new_folder: bool = False
    option_record: str = ""
    options_set_earlier: Words = ()
    has_our_gpu_option: bool = False
    has_our_cpu_option: bool = False
    has_users_cpu_option: bool = False
    has_users_gpu_option: bool = False
    torch_list: str = ""

    # The finished project.
    is_unedited: bool = False  # under --cmake-args, `run` or the hook
    can_audit: bool = False
    configs: Words = ()  # of a generator that has several
    checked_for: str = ""  # the CPU that `native` stood for in the last configure's checks
    has_read_our_list: bool = False
    offered_architectures: Words = ()  # each list that the project was shown, with commas
    default_architectures: str = ""
    directories: tuple[Directory, ...] = ()
    targets: tuple[CMakeTarget, ...] = ()

    def cached_flags(self) -> str:
        return self._general_flags(CACHE)

    def flags_of_user(self) -> str:
        """CXXFLAGS, -D and a toolchain file all end up in the cache, as may the project's flags."""
        if self.knows_users_flags:
            return self.users_flags
        cached = self.cached_flags()
        return self.flags_before if cached.strip() == self.flags_after.strip() != "" else cached

    def _cxx_flags(self) -> str:
        """To a call, a CPU that the project names counts too, though its `native` does not."""
        users = self.flags_of_user()
        if self.topic in ("early", "hip", "hip-package", "finish") or cpu_options.read(users).march:
            return users
        options = " ".join(text.value for text in self.texts if text.scope == CURRENT_OPTIONS)
        march = cpu_options.read(genex.evaluate(options, genex.Context(language="CXX"))).march
        return cpu_rules.without_native(f"{self._general_flags(CURRENT)} {march}")

    def _general_flags(self, scope: str) -> str:
        """The flags for C++, and for the build type or for C where only those name a CPU."""
        values = {text.name: text.value for text in self.texts if text.scope == scope}
        languages = {each.name.partition("_")[0] for each in self.expressions}
        main = "CMAKE_C_FLAGS" if "C" in languages and "CXX" not in languages else "CMAKE_CXX_FLAGS"
        flags, for_c = values.get(main, ""), values.get("CMAKE_C_FLAGS", "")
        for_config = values.get(f"{main}_{self.config.upper()}", "")
        if cpu_options.read(for_config).march:
            return f"{flags} {for_config}"
        if cpu_options.read(for_c).march and not cpu_options.read(flags).march:
            return f"{flags} {for_c}"
        return flags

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
        hip = GpuBuild(
            is_used=self.uses_hip,
            is_required=self.hip_is_required,
            is_optional=self.hip_is_optional,
            compiler=self.enabled_hip_compiler,
        )
        return Build(
            cross=self.cross,
            universal=len(self.osx_architectures) > 1,
            cxx=self.cxx,
            other_compilers=tuple(tuple(each.value.split(";")) for each in self.other_compilers),
            cxx_flags=self._cxx_flags() if self.cxx else None,
            gpus={"cuda": cuda, "hip": hip},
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

    def _users_hip_choice(self) -> str:
        """A list with a word that only the project or the compiler knows is left to them."""
        listed = self.users_hip_list
        needs_a_list = self.hip_is_required or self.hip_is_optional  # archresolve_hip() does
        if needs_a_list or listed in ("", "native"):
            return listed
        from ..hip.targets import parse_targets

        try:
            parse_targets(listed)
        except InputError:
            return "off"
        return listed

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
            ("hip", self._users_hip_choice(), Rank.BUILD_VARIABLE, self.users_hip_variable),
            ("hip", self.projects_hip_list, Rank.CMAKE_ARGUMENT, "CMAKE_HIP_ARCHITECTURES"),
            ("hipcxx", self.hip_compiler, Rank.BUILD_VARIABLE, "CMAKE_HIP_COMPILER"),
        )
        defines = {define.name: define.value for define in self.defines if define.value}
        own = [
            *(value for value in for_cmake.decode(self.request) if not _is_stale(value, env)),
            *self.argument_values(),
            *sources.from_defines(defines, self.source_dir),
            *(value for value in map(SettingValue._make, variables) if value.text),
        ]
        values = sources.gather(own, env, self.build(), self.source_dir).values
        if self.without_headers:
            values = tuple(value for value in values if not _is_header(value))
        return Settings(values)


def _is_stale(remembered: SettingValue, env: Environment) -> bool:
    """A value from the environment of an earlier configure yields to today's."""
    return remembered.rank is Rank.ENVIRONMENT and bool(env.get(remembered.origin))


def _is_header(value: SettingValue) -> bool:
    return value.setting == "requires" and value.text.startswith("header:")
