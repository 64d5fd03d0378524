"""Where the build's own compilers look for headers and libraries."""

import functools
import os
import re
from collections.abc import Iterable

from ...base.system import System
from ...cpu import compiler as cpu_compiler
from ...cuda.compiler import Folders, folders
from ...cuda.toolkit import Toolkit
from ..facts import Facts
from ..request import Request


class SearchPaths:
    def __init__(
        self, request: Request, facts: Facts, toolkit: Toolkit | None, system: System
    ) -> None:
        self._build, self._system = facts.build, system
        self._cxx, self._named_cxx = facts.cxx, request.cpu.cxx
        self._toolkit, self._neuware = toolkit, facts.mlu.neuware

    def header(self, path: str, *, of_component: bool) -> str | None:
        """A build finds a component through its prefix, but a bare header has to be on the path."""
        places = [*self.includes, *(self._below("include") if of_component else ())]
        return next(filter(os.path.isfile, (os.path.join(p, path) for p in places)), None)

    def folder_with(self, path: str) -> str | None:
        """For a header that the compiler does not find: the folder that would have to be added."""
        if os.path.isabs(path):
            return None
        bases = [*self._cuda.includes, *self._below("include"), self._system.place("/usr/include")]
        for base in [*bases, self._system.place("/usr/local/include")]:
            # Without a folder of its own, a name such as config.h may be any package's.
            for folder in (base, *(self._system.find(base, "*/") if "/" in path else ())):
                if os.path.isfile(os.path.join(folder, path)):
                    return os.path.normpath(folder)
        return None

    def library(self, name: str) -> str | None:
        patterns = (f"lib{name}.so", f"lib{name}.so.*", f"lib{name}_static.a", f"{name}.lib")
        found = (self._system.find(folder, p) for folder in self.libraries for p in patterns)
        return next((paths[0] for paths in found if paths), None)

    @functools.cached_property
    def includes(self) -> list[str]:
        said = self._ask_compiler("-E", "-v", "-x", "c++", os.devnull)
        listed = said.partition("search starts here:")[2].partition("End of search list")[0]
        own = [line.strip() for line in listed.splitlines() if line.startswith(" ")]
        neuware = [os.path.join(self._neuware.root, "include")] if self._neuware else []
        build = self._build.include_dirs
        return _existing(
            [*build, *self._cuda.includes, *neuware, *own, *self._system.env.paths("INCLUDE")]
        )

    @functools.cached_property
    def libraries(self) -> list[str]:
        listed = re.search(r"^libraries: =(.*)", self._ask_compiler("-print-search-dirs"), re.M)
        own = listed[1].split(os.pathsep) if listed else []
        flagged = re.findall(r"-L\s*(\S+)", self._system.env.get("LDFLAGS", ""))
        below = [path for name in ("lib64", "lib", "lib/x64") for path in self._below(name)]
        variables = [*self._system.env.paths("LIBRARY_PATH"), *self._system.env.paths("LIB")]
        return _existing([*flagged, *self._cuda.libraries, *below, *variables, *own])

    @functools.cached_property
    def _cuda(self) -> Folders:
        toolkit = self._toolkit
        if toolkit is None or not toolkit.compiler or toolkit.is_clang:
            return Folders("", (), ())
        return folders(toolkit, self._system)

    def _below(self, name: str) -> list[str]:
        variables = ("CMAKE_PREFIX_PATH", "CUDNN_ROOT", "NCCL_ROOT", "CONDA_PREFIX")
        prefixes = [*self._build.prefixes, self._cuda.root]
        prefixes += [self._neuware.root] if self._neuware else []
        prefixes += [path for variable in variables for path in self._system.env.paths(variable)]
        return [os.path.join(prefix, name) for prefix in prefixes if prefix]

    def _ask_compiler(self, *question: str) -> str:
        compiler = self._cxx or cpu_compiler.find(self._build.cxx, self._named_cxx, self._system)
        env = self._system.env
        if compiler is None or compiler.is_msvc:
            return ""
        flags = self._build.cxx_flags
        flags = f"{env.get('CPPFLAGS', '')} {env.get('CXXFLAGS', '')}" if flags is None else flags
        places = re.findall(r'(-I|-isystem|-idirafter|--sysroot=)\s*(?:"([^"]+)"|(\S+))', flags)
        options = [flag + (quoted or bare) for flag, quoted, bare in places]
        output = self._system.run([*compiler.command, *options, *question])
        return output.out + output.err


def _existing(paths: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(os.path.normpath(path) for path in paths if os.path.isdir(path)))
