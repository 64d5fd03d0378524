"""A finished CMake project: its targets, the texts that hold their flags, and their lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..base.notes import InputError
from ..cuda.parse import parse_targets
from ..flags.gpu_options import GpuOptions
from ..flags.line import Line, language_of
from . import cmake_query, genex
from .cmake_query import COMPILER, DEFINITIONS, DIRECTORY, IMPORTED, SOURCE, Query, Target, Text

LANGUAGES = ("C", "CXX", "CUDA")
ARCHITECTURES = "CUDA_ARCHITECTURES"
INTERFACE_OPTIONS = "INTERFACE_COMPILE_OPTIONS"

_COMPILED = ("EXECUTABLE", "STATIC_LIBRARY", "SHARED_LIBRARY", "MODULE_LIBRARY", "OBJECT_LIBRARY")
_NAME = re.compile(r"[\w.+-]+(?:::[\w.+-]+)*")
_MAY_MATTER = re.compile(r"-m|arch|code|target|ptx|cubin|optix")

Key = Text  # with no value


def target_key(target: str, name: str) -> Key:
    return Text(cmake_query.TARGET, name, target)


def source_key(target: Target, source: str, name: str = "COMPILE_OPTIONS") -> Key:
    return Text(SOURCE, name, target.directory, source)


class Project:
    """The texts can be changed, and edits() then says how."""

    def __init__(self, query: Query) -> None:
        self._original = {t._replace(value=""): t.value for t in query.texts if t.owner and t.value}
        self.texts = dict(self._original)
        self._config = query.config
        self._compiler_ids = tuple((each.name, each.value) for each in query.compiler_ids)
        self.directories = {directory.path: directory for directory in query.directories}
        self.targets = {target.name: target for target in reversed(query.targets)}
        self.compiled = [t for t in query.targets if t.directory and t.type in _COMPILED]
        self.built = self._built_by_default()
        self._inherited = self._interface_options()

    def edits(self) -> list[Text]:
        changed = (key for key in self.texts if self.texts[key] != self._original.get(key, ""))
        fixed = (COMPILER, DEFINITIONS, IMPORTED)
        return [key._replace(value=self.texts[key]) for key in changed if key.scope not in fixed]

    def add_options(self, key: Key, options: Sequence[str], *, first: bool = False) -> None:
        old = self.texts.get(key, "")
        self.texts[key] = ";".join(filter(None, [*options, old] if first else [old, *options]))

    def sources(self, target: Target) -> Iterator[tuple[str, str]]:
        """Each with its language."""
        as_cuda = set(target.cuda_sources)
        for source in target.sources:
            language = language_of(source)
            if source in as_cuda:
                yield source, "CUDA"
            elif language in ("C", "CXX"):
                yield source, language

    def target_keys(self, target: Target, language: str) -> list[Key]:
        """The texts that reach every source of that language, in the order of the compile line."""
        directory, variable = target.directory, f"CMAKE_{language}_FLAGS"
        keys = [
            Text(COMPILER, language, directory),
            Text(DIRECTORY, variable, directory),
            Text(DIRECTORY, f"{variable}_{self._config.upper()}", directory),
            *(Text(DEFINITIONS, "flags", path) for path in reversed(self._upwards(directory))),
            target_key(target.name, "COMPILE_FLAGS"),
            target_key(target.name, "COMPILE_OPTIONS"),
            *self._inherited.get(target.name, ()),
        ]
        return [key for key in keys if key in self.texts]

    def source_keys(self, target: Target, source: str) -> list[Key]:
        keys = (source_key(target, source, name) for name in ("COMPILE_FLAGS", "COMPILE_OPTIONS"))
        return [key for key in keys if key in self.texts]

    def flags(self, keys: Iterable[Key], target: Target, language: str) -> str:
        context = genex.Context(target.name, language, self._config, self._compiler_ids)
        values = (self.texts[key] for key in keys)
        return " ".join(genex.evaluate(v, context) for v in values if _MAY_MATTER.search(v))

    def target_flags(self, target: Target, language: str) -> str:
        return self.flags(self.target_keys(target, language), target, language)

    def architectures(self, target: Target) -> GpuOptions | None:
        """None for OFF, and for a word that only the project knows."""
        value = self.texts.get(target_key(target.name, ARCHITECTURES), "")
        if value in ("", "native", "all", "all-major"):
            return GpuOptions(keyword=value)
        try:
            return GpuOptions(parse_targets(value))
        except InputError:
            return None

    def lines(self, target: Target) -> list[Line]:
        """What its compile lines will say about the CPU and the GPU."""
        shared: dict[str, str] = {}
        lines = []
        for source, language in self.sources(target):
            if language not in shared:
                shared[language] = self.target_flags(target, language)
                if language == "CUDA":
                    shared[language] += _as_flags(self.architectures(target) or GpuOptions())
            own = self.flags(self.source_keys(target, source), target, language)
            is_object = target.type == "OBJECT_LIBRARY"
            lines.append(Line(target.name, source, language, shared[language], own, is_object))
        return lines

    def built_lines(self, targets: Iterable[Target]) -> list[Line]:
        return [line for t in targets if t.name in self.built for line in self.lines(t)]

    def _upwards(self, path: str) -> list[str]:
        paths = []
        while path in self.directories:
            paths.append(path)
            path = self.directories[path].parent
        return paths

    def _built_by_default(self) -> set[str]:
        pending = [
            target.name
            for target in self.targets.values()
            if target.directory
            and target.type != "INTERFACE_LIBRARY"
            and not target.is_excluded
            and not any(self.directories[p].is_excluded for p in self._upwards(target.directory))
        ]
        built = set(pending)
        while pending:
            target = self.targets[pending.pop()]
            names = _NAME.findall(f"{target.links};{target.interface_links};{target.needs}")
            new = {name for name in names if name in self.targets} - built
            built |= new
            pending += new
        return built

    def _interface_options(self) -> dict[str, list[Key]]:
        """By target. The walk starts from the few libraries whose options matter."""
        sources = [
            key
            for key, value in self.texts.items()
            if key.name == INTERFACE_OPTIONS and _MAY_MATTER.search(value)
        ]
        users: dict[str, list[str]] = defaultdict(list)
        passers_on: dict[str, list[str]] = defaultdict(list)
        for target in self.targets.values() if sources else ():
            context = genex.Context(target.name, "CXX", self._config, self._compiler_ids)
            for links, index in ((target.links, users), (target.interface_links, passers_on)):
                for name in _NAME.findall(genex.evaluate(links, context)):
                    index[name].append(target.name)
        inherited: dict[str, list[Key]] = defaultdict(list)
        for key in sources:
            carriers, pending = {key.owner}, [key.owner]
            while pending:
                new = set(passers_on[pending.pop()]) - carriers
                carriers |= new
                pending += new
            for user in {user for carrier in carriers for user in users[carrier]}:
                inherited[user].append(key)
        return inherited


def _as_flags(listed: GpuOptions) -> str:
    keyword = [f"-arch={listed.keyword}"] if listed.keyword else []
    return "".join(f" {flag}" for flag in [*keyword, *listed.targets.gencode_flags])
