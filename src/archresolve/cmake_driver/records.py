"""What CMake says of a project: where its flags stand, its directories and its targets."""

from collections.abc import Mapping
from enum import Enum
from types import MappingProxyType
from typing import NamedTuple

from .exchange import Words


class Variable(NamedTuple):
    name: str
    value: str = ""


class Scope(str, Enum):
    """The kinds of place that hold flags."""

    CACHE = "CACHE"
    CURRENT = "CURRENT"  # a variable of the calling scope
    CURRENT_OPTIONS = "CURRENT_OPTIONS"  # add_compile_options() so far
    DIRECTORY = "DIRECTORY"  # a variable, as it is at the directory's end
    TARGET = "TARGET"
    SOURCE = "SOURCE"
    FILE = "FILE"  # a script that calls a compiler
    # CMake has taken `native` out of these two since it recorded them.
    DEFINITIONS = "DEFINITIONS"
    IMPORTED = "IMPORTED"
    COMPILER = "COMPILER"  # after the compiler's name

    @property
    def is_fixed(self) -> bool:
        """Whether CMake cannot change the flags there."""
        return self in (Scope.DEFINITIONS, Scope.IMPORTED, Scope.COMPILER)


class Location(NamedTuple):
    """A variable or a property that holds flags."""

    scope: Scope
    name: str
    owner: str = ""  # a target, or a directory of the build tree
    source: str = ""

    @property
    def is_cmake_list(self) -> bool:
        """As opposed to a piece of a command line."""
        return self.name.endswith("_OPTIONS")

    @property
    def is_for_one_config(self) -> bool:
        return self.scope is Scope.DIRECTORY and not self.name.endswith("_FLAGS")


class LocatedFlags(NamedTuple):
    """A Location with its value, or in a reply with its new one."""

    scope: Scope
    name: str
    owner: str = ""
    source: str = ""
    value: str = ""

    @property
    def location(self) -> Location:
        return Location(self.scope, self.name, self.owner, self.source)


class Directory(NamedTuple):
    path: str  # in the build tree, since one source directory may be added many times
    parent: str = ""
    is_excluded: bool = False
    seeds_a_default: bool = False  # by CMP0104, CMake adds its default to any -gencode
    has_cpu_call: bool = False  # archresolve_cpu() was called for it


class CMakeTarget(NamedTuple):
    name: str
    type: str = ""
    directory: str = ""  # empty for an imported target or an alias
    exclusion: str = ""  # EXCLUDE_FROM_ALL, which beats its directory's if it is set at all
    sources: Words = ()  # as full paths, and without headers
    interface_sources: Words = ()
    links: str = ""
    interface_links: str = ""
    needs: str = ""  # other targets, by add_dependencies()
    objects: Words = ()  # the object libraries that are among its sources
    include_dirs: str = ""
    has_precompiled_header: bool = False
    is_unity_build: bool = False
    is_external: bool = False  # an ExternalProject that builds something
    mirrors: str = ""  # the target whose sources it compiles, with that one's options

    # By GPU language.
    kernels: Mapping[str, Words] = MappingProxyType({})  # the sources that CMake compiles so
    implied_flags: Mapping[str, str] = MappingProxyType({})  # by its properties, such as --ptx
    has_call: Mapping[str, bool] = MappingProxyType({})  # such as archresolve_cuda()
    rules_of_call: Mapping[str, str] = MappingProxyType({})  # as JSON, where that gave a list
