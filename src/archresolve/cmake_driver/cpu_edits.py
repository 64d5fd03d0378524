"""Carrying out the CPU rules on a CMake project's flags."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..flags.cpu import options as cpu_options
from ..flags.cpu import rules
from ..flags.cpu.goal import CpuGoal
from ..flags.cpu.options import CpuOptions
from ..flags.cpu.rules import ProjectCpu
from ..flags.line import HOST_LANGUAGES
from . import compile_options
from .project import INTERFACE_OPTIONS, Project, source_property, target_property
from .records import CMakeTarget, Location, Scope

_WITHOUT_NATIVE = (Scope.DEFINITIONS, Scope.IMPORTED)  # CMake has taken it out of these

# By language for the whole target, and by path for each source with flags of its own.
_Options = dict[str, CpuOptions]


class _Lack(NamedTuple):
    """What one target still lacks in one build type, once `native` has been swapped."""

    project: Project
    target: CMakeTarget
    before: _Options
    flags: dict[str, list[str]]  # by the same keys


def apply(project: Project, targets: Sequence[CMakeTarget], goal: CpuGoal, own: ProjectCpu) -> None:
    """For the targets of an unedited project."""
    lacks = []
    for view in project.assuming_unknown_conditions().in_each_config():
        for target in _with_options_of_their_own(targets):
            lacks.append(_Lack(view, target, _options(view, target), {}))
    locations = _locations(project, targets) | _beyond_the_lines(project, targets, goal)
    _swap(project, locations, goal, own)
    # All are worked out before any is added, since targets share their sources' properties.
    for view, target, before, flags in lacks:
        for name, after in _options(view, target).items():
            flags[name] = rules.additions(before[name], after, goal, own)
    if goal.is_chosen:
        for lack in lacks:
            _below_unknown_conditions(lack, goal)
    for lack in lacks:
        _add(lack, goal)


def _below_unknown_conditions(lack: _Lack, goal: CpuGoal) -> None:
    """A -march that may not be on the line gets our level before it, to win if it is there."""
    with_own = [
        name for name, before in lack.before.items() if before.march and not lack.flags[name]
    ]
    if not with_own:
        return
    certain = _options(lack.project.without_unknown_conditions(), lack.target)
    for name in with_own:
        if not certain[name].march and certain[name].is_for(goal.family):
            lack.before[name] = certain[name]
            lack.flags[name] = [flag for flag in goal.flags if cpu_options.read(flag).march]


def respell_native(project: Project, targets: Sequence[CMakeTarget], flag: str) -> None:
    """For a compiler that rejects -march=native. ``flag`` is what it takes, and may be empty."""
    if flag:
        restore_native(project, targets, flag)
    for location in _locations(project, targets):
        if not location.scope.is_fixed:
            project.flags_at[location] = rules.with_native_as(project.flags_at[location], flag)


def restore_native(project: Project, targets: Sequence[CMakeTarget], flag: str = "") -> None:
    """Gives back the `native` that was taken out on the way, where no flags will replace it."""
    for view in project.assuming_unknown_conditions().in_each_config():
        for target in _with_options_of_their_own(targets):
            for language in view.languages:
                locations = view.target_locations(target, language)
                taken_from = [each for each in locations if each.scope in _WITHOUT_NATIVE]
                taken = cpu_options.read(view.flags(taken_from, target, language))
                if taken.is_native:
                    options = compile_options.for_cpu([flag or taken.march], (), [language])
                    location = target_property(target.name, "COMPILE_OPTIONS")
                    _add_in_config(view, location, options, first=True)


def replace_native(project: Project, targets: Sequence[CMakeTarget], goal: CpuGoal) -> None:
    """For the targets that archresolve_cpu() gave their flags: a later `native` would win."""
    for location in _locations(project, targets):
        value = project.flags_at[location]
        if location.name == INTERFACE_OPTIONS:  # other targets may use it too
            _swap(project, [location], goal, ProjectCpu())
        elif "=native" in value and location.scope not in (Scope.DIRECTORY, Scope.COMPILER):
            project.flags_at[location] = rules.without_native(value)


def _with_options_of_their_own(targets: Iterable[CMakeTarget]) -> list[CMakeTarget]:
    return [target for target in targets if not target.mirrors]


def _locations(project: Project, targets: Iterable[CMakeTarget]) -> set[Location]:
    locations: set[Location] = set()
    for target in targets:
        for language in project.languages:
            locations.update(project.target_locations(target, language))
        for source, _ in project.sources(target):
            locations.update(project.source_locations(target, source))
        for source in project.assembly(target):
            locations.update(project.target_locations(target, "ASM"))
            locations.update(project.source_locations(target, source))
    return locations


def _beyond_the_lines(
    project: Project, targets: Iterable[CMakeTarget], goal: CpuGoal
) -> set[Location]:
    """The other build types' flags, options that only an export will carry, and scripts."""
    directories = {target.directory for target in targets}
    locations = set()
    for location in project.flags_at:
        is_of_directory = location.scope is Scope.DIRECTORY and location.owner in directories
        # A script gets no more than the level, so for this machine its `native` is better.
        is_script = location.scope is Scope.FILE and not goal.is_native
        if is_of_directory or is_script or location.name == INTERFACE_OPTIONS:
            locations.add(location)
    return locations


def _swap(project: Project, locations: Iterable[Location], goal: CpuGoal, own: ProjectCpu) -> None:
    swap = functools.cache(lambda flags: rules.swap(flags, goal, own))  # most are alike
    for location in locations:
        if location.scope in _WITHOUT_NATIVE:
            project.flags_at[location] = rules.without_native(project.flags_at[location])
        elif not location.scope.is_fixed:
            project.flags_at[location] = swap(project.flags_at[location])


def _options(project: Project, target: CMakeTarget) -> _Options:
    shared = {language: project.target_flags(target, language) for language in project.languages}
    options = {language: cpu_options.read(flags) for language, flags in shared.items()}
    for source, language in project.sources(target):
        if locations := project.source_locations(target, source):
            own = project.flags(locations, target, language)
            options[source] = cpu_options.read(f"{shared[language]} {own}")
    for source in project.assembly(target):
        locations = project.target_locations(target, "ASM")
        locations += project.source_locations(target, source)
        options[source] = cpu_options.read(project.flags(locations, target, "ASM"))
    return options


def _add(lack: _Lack, goal: CpuGoal) -> None:
    project, target = lack.project, lack.target
    for source in project.assembly(target):
        # A .s file has no macros to test, and clang warns of each flag that it does not use.
        if source.endswith(".S") or lack.before[source].march:
            _add_if_compiled_as("ASM", source, lack.flags[source], lack, goal)
    languages_by_flags = defaultdict(list)
    for language in project.languages:
        shared = _add_to_sources(language, lack, goal)
        # Where no -march was seen, ours goes first, so that one that was missed still wins.
        goes_first = not lack.before[language].march
        languages_by_flags[tuple(shared), goes_first].append(language)
    for (flags, goes_first), languages in languages_by_flags.items():
        options = compile_options.for_cpu(flags, goal.compiler_specific, languages)
        location = target_property(target.name, "COMPILE_OPTIONS")
        _add_in_config(project, location, options, first=goes_first)


def _add_to_sources(language: str, lack: _Lack, goal: CpuGoal) -> list[str]:
    """Where the sources differ, gives each its flags. Returns those for the whole target."""
    project, target, shared = lack.project, lack.target, lack.flags[language]
    sources = project.sources_in(target, language)
    by_source = {source: lack.flags.get(source, shared) for source in sources}
    goes_on_target = target.is_unity_build or not project.spares_target_options
    if goes_on_target and all(flags == shared for flags in by_source.values()):
        return shared
    if target.is_unity_build:
        # A source with options is left out of it, so the others get only the level.
        by_source = {source: lack.flags[source] for source in sources if source in lack.flags}
        shared = [flag for flag in shared if cpu_options.read(flag).march]
    else:
        if target.has_precompiled_header and language in HOST_LANGUAGES:
            by_source[_precompiled_header(target, language)] = shared
        for source in project.unknown_sources(target):
            _add_if_compiled_as(language, source, shared, lack, goal)
        shared = []
    for source, flags in by_source.items():
        options = compile_options.for_source(flags, goal.compiler_specific, language, target.name)
        goes_first = source in lack.before and not lack.before[source].march
        _add_in_config(project, source_property(target, source), options, first=goes_first)
    return shared


def _add_if_compiled_as(
    language: str, source: str, flags: Sequence[str], lack: _Lack, goal: CpuGoal
) -> None:
    options = compile_options.for_source(flags, goal.compiler_specific, language, lack.target.name)
    options = compile_options.in_language(options, language)
    _add_in_config(lack.project, source_property(lack.target, source), options)


def _add_in_config(
    project: Project, location: Location, options: list[str], *, first: bool = False
) -> None:
    if len(project.configs) > 1:
        options = compile_options.in_config(options, project.config)
    project.add_options(location, options, first=first)


def _precompiled_header(target: CMakeTarget, language: str) -> str:
    """The source that CMake will make for it, which needs the flags of those that use it."""
    name = "cmake_pch.h.c" if language == "C" else "cmake_pch.hxx.cxx"
    return f"{target.directory}/CMakeFiles/{target.name}.dir/{name}"
