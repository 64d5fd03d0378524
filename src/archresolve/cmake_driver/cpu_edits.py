"""Carrying out the CPU rules on a CMake project's texts."""

import functools
from collections.abc import Collection, Iterable, Sequence

from ..flags import cpu_options, cpu_rules
from ..flags.cpu_options import CpuOptions
from ..flags.cpu_rules import ProjectCpu
from ..flags.goal import CpuGoal
from . import compile_options
from .project import INTERFACE_OPTIONS, Key, Project, source_key, target_key
from .query import COMPILER, DEFINITIONS, DIRECTORY, FILE, IMPORTED, CMakeTarget

# By language for the whole target, and by path for each source with flags of its own.
_Options = dict[str, CpuOptions]


def apply(project: Project, targets: Sequence[CMakeTarget], goal: CpuGoal, own: ProjectCpu) -> None:
    """For the targets of an unedited project."""
    views = project.cautiously().in_each_config()
    # A mirror has the options of its target.
    before = [(view, t, _options(view, t)) for view in views for t in targets if not t.mirrors]
    # Also the other build types' flags, and the options that only an export will carry.
    directories = {target.directory for target in targets}
    keys = {key for key in project.texts if key.name == INTERFACE_OPTIONS}
    keys |= {key for key in project.texts if key.scope == DIRECTORY and key.owner in directories}
    if not goal.is_native:  # these get no more than the level
        keys |= {key for key in project.texts if key.scope == FILE}
    _swap(project, keys | _keys(project, targets), goal, own)
    lacks = [(view, t, _lacks(old, _options(view, t), goal, own), old) for view, t, old in before]
    for view, target, flags, old in lacks:
        _add(view, target, flags, old, goal.compiler_specific)


def restore_native(project: Project, targets: Sequence[CMakeTarget]) -> None:
    """Gives back the `native` that was taken out on the way, where no flags will replace it."""
    for view in project.cautiously().in_each_config():
        for target in (each for each in targets if not each.mirrors):
            for language in view.languages:
                keys = view.target_keys(target, language)
                taken = (key for key in keys if key.scope in (DEFINITIONS, IMPORTED))
                options = cpu_options.read(view.flags(taken, target, language))
                if options.is_native:
                    flags = compile_options.for_cpu([options.march], (), [language])
                    key = target_key(target.name, "COMPILE_OPTIONS")
                    _add_in_config(view, key, flags, first=True)


def replace_native(project: Project, targets: Sequence[CMakeTarget], goal: CpuGoal) -> None:
    """For the targets that archresolve_cpu() gave their flags: a later `native` would win."""
    keys = {key for key in _keys(project, targets) if key.scope != DIRECTORY}
    shared = {key for key in keys if key.name == INTERFACE_OPTIONS}
    _swap(project, shared, goal, ProjectCpu())
    for key in keys - shared:
        if "=native" in project.texts[key] and key.scope != COMPILER:
            project.texts[key] = cpu_rules.without_native(project.texts[key])


def _keys(project: Project, targets: Iterable[CMakeTarget]) -> set[Key]:
    keys: set[Key] = set()
    for target in targets:
        for language in project.languages:
            keys.update(project.target_keys(target, language))
        for source, _ in project.sources(target):
            keys.update(project.source_keys(target, source))
        for source in project.assembly(target):
            keys.update(project.target_keys(target, "ASM"), project.source_keys(target, source))
    return keys


def _swap(project: Project, keys: Iterable[Key], goal: CpuGoal, own: ProjectCpu) -> None:
    swap = functools.cache(lambda flags: cpu_rules.swap(flags, goal, own))  # most are alike
    for key in keys:
        if key.scope in (DEFINITIONS, IMPORTED):
            project.texts[key] = cpu_rules.without_native(project.texts[key])
        elif key.scope != COMPILER:
            project.texts[key] = swap(project.texts[key])


def _options(project: Project, target: CMakeTarget) -> _Options:
    shared = {language: project.target_flags(target, language) for language in project.languages}
    options = {language: cpu_options.read(flags) for language, flags in shared.items()}
    for source, language in project.sources(target):
        if keys := project.source_keys(target, source):
            own = project.flags(keys, target, language)
            options[source] = cpu_options.read(f"{shared[language]} {own}")
    for source in project.assembly(target):
        keys = [*project.target_keys(target, "ASM"), *project.source_keys(target, source)]
        options[source] = cpu_options.read(project.flags(keys, target, "ASM"))
    return options


def _lacks(
    before: _Options, after: _Options, goal: CpuGoal, own: ProjectCpu
) -> dict[str, list[str]]:
    return {name: cpu_rules.additions(before[name], after[name], goal, own) for name in before}


def _add(
    project: Project,
    target: CMakeTarget,
    lacks: dict[str, list[str]],
    before: _Options,
    specific: Collection[str],
) -> None:
    add = functools.partial(_add_in_config, project)

    def add_if_compiled_as(language: str, source: str, flags: Sequence[str]) -> None:
        options = compile_options.for_source(flags, specific, language, target.name)
        add(source_key(target, source), compile_options.in_language(options, language))

    for source in project.assembly(target):
        # A .s file has no macros to test, and clang warns of each flag that it does not use.
        if source.endswith(".S") or before[source].march:
            add_if_compiled_as("ASM", source, lacks[source])
    languages_by_flags: dict[tuple[tuple[str, ...], bool], list[str]] = {}
    for language in project.languages:
        sources = [source for source, its in project.sources(target) if its == language]
        shared, by_source = lacks[language], {s: lacks.get(s, lacks[language]) for s in sources}
        if all(flags == shared for flags in by_source.values()):
            by_source = {}
        elif target.is_unity_build:
            # A source with options is left out of it, so the others get only the level.
            by_source = {source: lacks[source] for source in sources if source in lacks}
            shared = [flag for flag in shared if cpu_options.read(flag).march]
        else:
            if target.has_precompiled_header and language in ("C", "CXX"):
                by_source[_precompiled_header(target, language)] = shared
            for source in project.unknown_sources(target):
                add_if_compiled_as(language, source, shared)
            shared = []
        for source, flags in by_source.items():
            add(
                source_key(target, source),
                compile_options.for_source(flags, specific, language, target.name),
            )
        # Where no -march was seen, ours goes first, so that one that was missed still wins.
        goes_first = not before[language].march
        languages_by_flags.setdefault((tuple(shared), goes_first), []).append(language)
    for (common, goes_first), languages in languages_by_flags.items():
        options = compile_options.for_cpu(common, specific, languages)
        add(target_key(target.name, "COMPILE_OPTIONS"), options, first=goes_first)


def _add_in_config(project: Project, key: Key, options: list[str], *, first: bool = False) -> None:
    if len(project.configs) > 1:
        options = compile_options.in_config(options, project.config)
    project.add_options(key, options, first=first)


def _precompiled_header(target: CMakeTarget, language: str) -> str:
    """The source that CMake will make for it, which needs the flags of those that use it."""
    name = "cmake_pch.h.c" if language == "C" else "cmake_pch.hxx.cxx"
    return f"{target.directory}/CMakeFiles/{target.name}.dir/{name}"
