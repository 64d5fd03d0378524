"""Running a command with the plan in its arguments and environment."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build
from ..base.environment import EXPORT_MARK
from ..base.installation import cmake_dir
from ..base.notes import Note, ResolveError, bad_input
from ..base.platform import HERE
from ..base.system import System
from ..cpu import compiler
from ..flags.cpu.goal import cpu_goal
from ..flags.cpu.hardware import CpuRules
from ..output import env as env_output
from ..resolver import provisional
from ..resolver.attempt import attempt
from ..resolver.decide import refuse_warnings
from ..resolver.facts import CPU, REQUIRES
from ..resolver.plan import Plan
from ..resolver.request import Request
from ..settings import for_cmake
from ..settings.values import Settings
from . import torch, workflow
from .torch import ForTorch

# The ways to call cmake that do not configure. cmake/apply/bin/cmake knows the same ones.
_OTHER_MODES = re.compile(
    r"--(build|install|open|find-package|system-information)|(--?version|--?help|--list-presets).*"
    r"|-[ENhH]|-P.*|-usage|/[V?]"
)


class Resolved(NamedTuple):
    """What is settled before the command starts."""

    request: Request
    plan: Plan
    cpu_rules: CpuRules | None
    for_torch: ForTorch


def resolve(settings: Settings, program: str, system: System) -> Resolved:
    """The command may use no GPU, so only what the user asked of one can fail."""
    # Unless the user chose, the level only ever takes the place of a -march=native.
    build = Build(has_native=True)
    request = resolver.parse_request(settings, build, system)
    tried = attempt(request, build, system, resolver.EVERYTHING)
    asked_for = [name for name, asked in request.gpus.items() if asked.implies_use]
    tried.require(CPU, *asked_for, REQUIRES)
    cpu_rules = None
    if goal := cpu_goal(request, tried.facts.purpose, tried.plan):
        cpu_rules = CpuRules(goal, compiler.march_reader(tried.facts.cxx, goal.family, system))
    resolved = Resolved(request, tried.plan, cpu_rules, torch.beside(tried.plan, system, program))
    if request.strict:
        refuse_warnings(_plans_notes(resolved, with_gpus=request.asks_for_gpu))
    return resolved


def opening_notes(resolved: Resolved, system: System, *, sees_calls: bool) -> list[Note]:
    """Where compiler calls are seen, what depends on them waits for the summary."""
    if sees_calls:
        notes = _plans_notes(resolved, with_gpus=False)
        return [note for note in notes if note.code != "cpu-portable"]
    asks_for_gpu = resolved.request.asks_for_gpu
    notes = _plans_notes(resolved, with_gpus=asks_for_gpu)
    if asks_for_gpu or torch.has_variables(system):
        notes += (n for n in resolved.for_torch.notes if n.code not in provisional.SWITCHES)
    return notes


def _plans_notes(resolved: Resolved, *, with_gpus: bool) -> list[Note]:
    notes = []
    for note in resolved.plan.notes:
        if with_gpus or not any(map(note.is_about, resolved.request.gpus)):
            notes.append(note)
    return provisional.before_the_build(notes)


def environment(resolved: Resolved, system: System) -> dict[str, str]:
    plan, for_torch = resolved.plan, resolved.for_torch
    quoted = shlex.join(for_cmake.arguments(plan.settings))
    variables = env_output.gpu_variables(plan, resolved.request, system.env)
    variables |= env_output.torch_variables(for_torch.cuda, for_torch.arch_list)
    variables.pop("CUDACXX", None)  # CMake chooses again, once it knows the toolchain file
    env = {**system.env, **env_output.with_marks(variables, system.env)}
    at_start = system.read("/proc/self/environ")
    if at_start and "\0LC_CTYPE=" not in f"\0{at_start}":
        env.pop("LC_CTYPE", None)  # Python set it for itself
    # pip's backends read CMAKE_ARGS, and a script's own `cmake` is found in our folder first.
    env["CMAKE_ARGS"] = f"{env.get('CMAKE_ARGS', '')} {quoted}".strip()
    env[EXPORT_MARK + "CMAKE_ARGUMENTS"] = quoted
    env[EXPORT_MARK + "PYTHON"] = sys.executable
    if system.platform.is_posix and system.which("cmake"):
        env["PATH"] = os.pathsep.join([f"{cmake_dir()}/apply/bin", *system.env.paths("PATH")])
    return env


def is_cmake(program: str) -> bool:
    return os.path.basename(program).lower() in ("cmake", "cmake3", "cmake.exe")


def arguments(program: str, given: Sequence[str], plan: Plan, env: dict[str, str]) -> list[str]:
    """The program's arguments, with ours added if it is a CMake that will configure."""
    if not is_cmake(program):
        return list(given)
    ours = for_cmake.arguments(plan.settings)
    if not given or any(map(_OTHER_MODES.fullmatch, given)):
        return list(given)
    if "--workflow" in given:
        return workflow.configure_first(program, given, ours, env)
    return [*given, *ours]


def become(program: str, words: Sequence[str], env: dict[str, str]) -> int:
    """Replaces this process. Windows cannot, so there it waits and returns the status."""
    try:
        if not HERE.is_posix:
            return subprocess.call([program, *words], env=env)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
        os.execve(program, [program, *words], env)
    except OSError as error:
        raise cannot_start(program, error) from None


def cannot_start(program: str, error: OSError) -> ResolveError:
    message = f"{program} cannot be run: {error.strerror}"
    return bad_input("bad-usage", message, "if it is a script, give it a #! line")
