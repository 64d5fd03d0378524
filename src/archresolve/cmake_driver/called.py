"""The targets that a project's own calls have resolved, such as archresolve_cpu()."""

import json
from collections import defaultdict
from collections.abc import Mapping

from ..cpu.model import FAMILIES, Compiler
from ..flags import kinds
from ..flags.cpu import options as cpu_options
from ..flags.cpu.goal import CpuGoal
from ..flags.cpu.hardware import CpuRules
from ..flags.protocol import MarchReaders
from . import compile_options, cpu_edits, genex
from .outcome import Expectation, Outcome
from .project import Project, target_property


def cpu_flags(project: Project) -> dict[str, str]:
    """By target, those that archresolve_cpu() gave it."""
    by_target = {}
    for target in project.compiled:
        location = target_property(target.mirrors or target.name, "COMPILE_OPTIONS")
        options = project.flags_at.get(location, "").split(";")
        marked = ";".join(option for option in options if compile_options.MARK in option)
        flags = genex.evaluate(marked, genex.Context(language="CXX"))
        if flags := flags.replace("SHELL:", "").replace(";", " ").strip():
            by_target[target.name] = flags
    return by_target


def on_cpu(
    project: Project, by_target: Mapping[str, str], cxx: Compiler | None, readers: MarchReaders
) -> Outcome:
    outcome = Outcome()
    if cxx is None or cxx.family not in FAMILIES:
        return outcome
    family = FAMILIES[cxx.family]
    read_march = readers(family)
    targets_with = defaultdict(list)
    for name, flags in by_target.items():
        targets_with[flags].append(name)
    for flags, names in targets_with.items():
        if features := cpu_options.read(flags).features(family, read_march):
            goal = CpuGoal(family, features, tuple(flags.split()), is_chosen=True)
            cpu_edits.replace_native(project, [project.targets[name] for name in names], goal)
            outcome.expectations.append(Expectation(CpuRules(goal, read_march), names))
    return outcome


def on_gpus(project: Project, readers: MarchReaders) -> Outcome:
    targets_with = defaultdict(list)
    for target in project.compiled:
        for rules in target.rules_of_call.values():
            targets_with[rules].append(target.name)
    outcome = Outcome()
    for text, names in targets_with.items():
        expected = kinds.rules_from_data(json.loads(text), readers)
        outcome.expectations.append(Expectation(expected, names))
    return outcome
