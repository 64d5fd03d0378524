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
from ..cmake_driver import leniency
from ..cpu.model import Compiler
from ..flags.goal import CpuGoal, cpu_goal
from ..flags.hip_rules import chose_hip
from ..output import env as env_output
from ..resolver import provisional
from ..resolver.decide import refuse_warnings
from ..resolver.plan import Plan
from ..resolver.request import Request
from ..settings import for_cmake
from ..settings.values import Settings
from . import for_torch, workflow
from .for_torch import ForTorch

# The ways to call cmake that do not configure. cmake/apply/bin/cmake knows the same ones.
_OTHER_MODES = re.compile(
    r"--(build|install|open|find-package|system-information)|(--?version|--?help|--list-presets).*"
    r"|-[ENhH]|-P.*|-usage|/[V?]"
)


class Resolved(NamedTuple):
    """What is settled before the command starts."""

    request: Request
    plan: Plan
    cpu_goal: CpuGoal | None
    cxx: Compiler | None
    for_torch: ForTorch
    gpu_notes: Sequence[Note]  # those of the plan's notes

    @property
    def asks_for_gpu(self) -> bool:
        return any(asked.implies_use for asked in self.request.gpus.values())


def resolve(settings: Settings, program: str, system: System) -> Resolved:
    """The command may use no GPU, so only what the user asked of one can fail."""
    # Unless the user chose, the level only ever takes the place of a -march=native.
    build = Build(has_native=True)
    request = resolver.parse_request(settings, build, system)
    outcome = leniency.resolve(request, build, system, resolver.EVERYTHING)
    plan, facts = outcome.plan, outcome.facts
    resolved = Resolved(
        request,
        plan,
        cpu_goal(request, facts.purpose, plan),
        facts.cxx,
        for_torch.beside(plan, system, program),
        outcome.gpu_notes(request),
    )
    if outcome.gpu_failure and request.gpus["cuda"].implies_use:
        raise outcome.gpu_failure
    if request.strict:
        refuse_warnings(_plans_notes(resolved, with_gpus=resolved.asks_for_gpu))
    return resolved


def opening_notes(resolved: Resolved, system: System, *, sees_calls: bool) -> list[Note]:
    """Where compiler calls are seen, what depends on them waits for the summary."""
    if sees_calls:
        notes = _plans_notes(resolved, with_gpus=False)
        return [note for note in notes if note.code != "cpu-portable"]
    notes = _plans_notes(resolved, with_gpus=resolved.asks_for_gpu)
    if resolved.asks_for_gpu or for_torch.has_variables(system):
        notes += (n for n in resolved.for_torch.notes if n.code not in provisional.SWITCHES)
    return notes


def _plans_notes(resolved: Resolved, *, with_gpus: bool) -> list[Note]:
    notes = (n for n in resolved.plan.notes if with_gpus or n not in resolved.gpu_notes)
    return provisional.before_the_build(notes)


def environment(resolved: Resolved, system: System) -> dict[str, str]:
    plan, torch = resolved.plan, resolved.for_torch
    quoted = shlex.join(for_cmake.arguments(plan.settings))
    variables = env_output.cuda_variables(plan.cuda, torch.cuda, torch.arch_list)
    variables.pop("CUDACXX", None)  # CMake chooses again, once it knows the toolchain file
    is_chosen = chose_hip(resolved.request)
    variables |= env_output.hip_variables(plan.hip, system.env, is_chosen=is_chosen)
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
