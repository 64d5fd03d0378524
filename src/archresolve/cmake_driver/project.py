"""A finished CMake project: its targets, the texts that hold their flags, and their lines."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..base.notes import InputError
from ..cuda.parse import parse_targets
from ..flags import hip_options
from ..flags.gpu_options import GpuOptions
from ..flags.line import Line, language_of
from . import genex
from . import query as cmake_query
from .link_graph import built_by_default, users_finder
from .query import COMPILER, DEFINITIONS, DIRECTORY, IMPORTED, SOURCE, CMakeTarget, Query, Text

ARCHITECTURES = "CUDA_ARCHITECTURES"
HIP_ARCHITECTURES = "HIP_ARCHITECTURES"
INTERFACE_OPTIONS = "INTERFACE_COMPILE_OPTIONS"
FIXED = (COMPILER, DEFINITIONS, IMPORTED)  # the scopes whose texts CMake cannot change

_COMPILED = ("EXECUTABLE", "STATIC_LIBRARY", "SHARED_LIBRARY", "MODULE_LIBRARY", "OBJECT_LIBRARY")
_MAY_MATTER = re.compile(r"-m|arch|code|target|ptx|cubin|optix|lto|dc|device-c|hip")

Key = Text  # with no value


def target_key(target: str, name: str) -> Key:
    return Text(cmake_query.TARGET, name, target)


def source_key(target: CMakeTarget, source: str, name: str = "COMPILE_OPTIONS") -> Key:
    return Text(SOURCE, name, target.directory, source)


class Project:
    """The texts can be changed, and edits() then says how."""

    def __init__(self, query: Query, scripts: Iterable[Text] = ()) -> None:
        owned = (text for text in (*query.texts, *scripts) if text.owner and text.value)
        self._original = {text._replace(value=""): text.value for text in owned}
        self.texts = dict(self._original)
        self.directories = {directory.path: directory for directory in query.directories}
        self.targets = {target.name: target for target in reversed(query.targets)}
        self.compiled = [t for t in query.targets if t.directory and t.type in _COMPILED]

        configs = query.configs or (query.config,)
        values = tuple((each.name, each.value) for each in query.expressions)
        self.languages = [
            each for each in ("C", "CXX", "CUDA", "HIP") if f"{each}_COMPILER_ID" in dict(values)
        ]
        self._assembler_takes_flags = "ASM_COMPILER_ID" in dict(values)
        self._context = genex.Context(config=configs[0], values=values)
        self.built = set[str]().union(
            *(
                built_by_default(self.targets, self.directories, self._context._replace(config=c))
                for c in configs
            )
        )
        differs = any(_depends_on_config(key, value) for key, value in self.texts.items())
        self.configs = configs if differs else configs[:1]
        self._inherited: dict[str, list[Key]] = defaultdict(list)
        self._inherited_sources: dict[str, list[str]] = defaultdict(list)
        self._inherit()

    def in_each_config(self) -> list["Project"]:
        """Views that share the texts. There is one unless the build types differ in their flags."""
        return [self._view(self._context._replace(config=config)) for config in self.configs]

    def cautiously(self) -> "Project":
        """A view for editing: a flag under a condition that cannot be told counts as there."""
        return self._view(self._context._replace(unknown_holds=True))

    @property
    def config(self) -> str:
        return self._context.config

    def edits(self) -> list[Text]:
        changed = (key for key in self.texts if self.texts[key] != self._original.get(key, ""))
        return [key._replace(value=self.texts[key]) for key in changed if key.scope not in FIXED]

    def add_options(self, key: Key, options: Sequence[str], *, first: bool = False) -> None:
        old = self.texts.get(key, "")
        self.texts[key] = ";".join(filter(None, [*options, old] if first else [old, *options]))

    def sources(self, target: CMakeTarget) -> Iterator[tuple[str, str]]:
        """Each with its language."""
        as_cuda, as_hip = set(target.cuda_sources), set(target.hip_sources)
        inherited = self._inherited_sources.get(target.name, [])
        as_cuda.update(source for source in inherited if language_of(source) == "CUDA")
        for source in dict.fromkeys([*target.sources, *inherited]):
            language = language_of(source)
            if source in as_hip:
                language = "HIP"
            elif source in as_cuda:
                language = "CUDA"
            elif language == "CUDA":  # it is only listed
                continue
            elif language == "C" and "C" not in self.languages:
                language = "CXX"  # by its LANGUAGE property, if it is compiled at all
            if language in self.languages:
                yield source, language

    def assembly(self, target: CMakeTarget) -> list[str]:
        """The sources that the compiler assembles. They get CPU flags, and are not judged."""
        if not self._assembler_takes_flags:
            return []
        listed = [*target.sources, *self._inherited_sources.get(target.name, ())]
        return [source for source in dict.fromkeys(listed) if source.endswith((".S", ".s"))]

    def unknown_sources(self, target: CMakeTarget) -> list[str]:
        """Those whose names tell no enabled language. A LANGUAGE property may give them one."""
        known = {source for source, _ in self.sources(target)}
        return [source for source in target.sources if source not in known]

    def target_keys(self, target: CMakeTarget, language: str) -> list[Key]:
        """The texts that reach every source of that language, in the order of the compile line."""
        directory, variable = target.directory, f"CMAKE_{language}_FLAGS"
        keys = [
            Text(COMPILER, language, directory),
            Text(DIRECTORY, variable, directory),
            Text(DIRECTORY, f"{variable}_{self.config.upper()}", directory),
            Text(DEFINITIONS, "flags", directory),
            target_key(target.name, "COMPILE_FLAGS"),
            target_key(target.mirrors or target.name, "COMPILE_OPTIONS"),
            *self._inherited.get(target.name, ()),
        ]
        return [key for key in keys if key in self.texts]

    def source_keys(self, target: CMakeTarget, source: str) -> list[Key]:
        keys = (source_key(target, source, name) for name in ("COMPILE_FLAGS", "COMPILE_OPTIONS"))
        return [key for key in keys if key in self.texts]

    def flags(self, keys: Iterable[Key], target: CMakeTarget, language: str) -> str:
        context = self._context._replace(target=target.name, language=language)
        values = (self.texts[key] for key in keys)
        return " ".join(genex.evaluate(v, context) for v in values if _MAY_MATTER.search(v))

    def target_flags(self, target: CMakeTarget, language: str) -> str:
        return self.flags(self.target_keys(target, language), target, language)

    def architectures(self, target: CMakeTarget) -> GpuOptions | None:
        """None for OFF, and for a word that only the project knows."""
        value = self.texts.get(target_key(target.name, ARCHITECTURES), "")
        if value in ("", "native", "all", "all-major"):
            return GpuOptions(keyword=value)
        try:
            return GpuOptions(parse_targets(value))
        except InputError:
            return None

    def built_lines(self, targets: Iterable[CMakeTarget]) -> list[Line]:
        """What the compile lines will say about the CPU and the GPU, for those built by default."""
        built = [target for target in targets if target.name in self.built]
        views = self.in_each_config()
        return list(dict.fromkeys(line for view in views for t in built for line in view._lines(t)))

    def _lines(self, target: CMakeTarget) -> Iterator[Line]:
        shared: dict[str, str] = {}
        for source, language in self.sources(target):
            if language not in shared:
                shared[language] = self.target_flags(target, language)
                if language == "CUDA":
                    shared[language] += _as_flags(self.architectures(target) or GpuOptions())
                if language == "HIP":
                    listed = self.texts.get(target_key(target.name, HIP_ARCHITECTURES), "")
                    shared[language] += " " + hip_options.as_flag(listed)
                if language == "CUDA" and target.cuda_output:
                    shared[language] += f" --{target.cuda_output.lower()}"
            own = self.flags(self.source_keys(target, source), target, language)
            is_object = target.type == "OBJECT_LIBRARY"
            yield Line(target.name, source, language, shared[language], own, is_object)

    def _view(self, context: genex.Context) -> "Project":
        view = copy.copy(self)
        view._context = context
        return view

    def _inherit(self) -> None:
        options = [
            k
            for k, v in self.texts.items()
            if k.name == INTERFACE_OPTIONS and _MAY_MATTER.search(v)
        ]
        with_sources = [target for target in self.targets.values() if target.interface_sources]
        if not options and not with_sources:
            return
        context = self._context._replace(language="CXX", unknown_holds=True)
        users_of = users_finder(self.targets, lambda links: genex.evaluate(links, context))
        for key in options:
            for user in users_of(key.owner):
                self._inherited[user].append(key)
        for library in with_sources:
            for user in users_of(library.name):
                self._inherited_sources[user] += library.interface_sources


def _depends_on_config(key: Key, value: str) -> bool:
    is_of_a_config = key.scope == DIRECTORY and not key.name.endswith("_FLAGS")
    return (is_of_a_config or "CONFIG" in value) and bool(_MAY_MATTER.search(value))


def _as_flags(listed: GpuOptions) -> str:
    keyword = [f"-arch={listed.keyword}"] if listed.keyword else []
    return "".join(f" {flag}" for flag in [*keyword, *listed.targets.gencode_flags])
