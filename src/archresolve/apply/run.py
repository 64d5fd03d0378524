"""Running a command with the plan in its arguments and environment."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence

from .. import resolver
from ..base.build import Build
from ..base.environment import EXPORT_MARK
from ..base.notes import bad_input
from ..base.system import System
from ..cuda.plan import CudaPlan
from ..output import env as env_output
from ..resolver.decide import refuse_warnings
from ..resolver.plan import Plan
from ..settings.values import Settings
from . import cmake_args, leniency, workflow

# The ways to call cmake that do not configure. cmake/apply/bin/cmake knows the same ones.
_OTHER_MODES = re.compile(
    r"--(build|install|open|find-package|system-information)|(--?version|--?help|--list-presets).*"
    r"|-[EPNhH]|-usage|/[V?]"
)


def resolve(settings: Settings, system: System) -> Plan:
    """The command may use no GPU, so only what the user asked of one is said, or can fail."""
    request = resolver.parse_request(settings, Build(), system)
    outcome = leniency.resolve(request, Build(), system, resolver.EVERYTHING)
    is_asked = request.gpus["cuda"].implies_use
    if outcome.gpu_failure and is_asked:
        raise outcome.gpu_failure
    unsaid = [] if is_asked else outcome.gpu_notes(request)
    notes = cmake_args.notes_before_cmake(n for n in outcome.plan.notes if n not in unsaid)
    if request.strict:
        refuse_warnings(notes)
    return outcome.plan._replace(notes=tuple(notes))


def environment(plan: Plan, for_torch: CudaPlan | None, system: System) -> dict[str, str]:
    quoted = shlex.join(cmake_args.cmake_arguments(plan.settings))
    variables = env_output.cuda_variables(plan.cuda, for_torch)
    variables.pop("CUDACXX", None)  # CMake chooses again, once it knows the toolchain file
    env = {**system.env, **env_output.with_marks(variables, system.env)}
    # pip's backends read CMAKE_ARGS, and a script's own `cmake` is found in our folder first.
    env["CMAKE_ARGS"] = f"{env.get('CMAKE_ARGS', '')} {quoted}".strip()
    env[EXPORT_MARK + "CMAKE_ARGUMENTS"] = quoted
    env[EXPORT_MARK + "PYTHON"] = sys.executable
    if system.platform != "win32" and system.which("cmake"):
        env["PATH"] = os.pathsep.join(
            [f"{cmake_args.cmake_dir()}/apply/bin", *system.env.paths("PATH")]
        )
    return env


def arguments(program: str, given: Sequence[str], plan: Plan, env: dict[str, str]) -> list[str]:
    """The program's arguments, with ours added if it is a CMake that will configure."""
    if os.path.basename(program).lower() not in ("cmake", "cmake3", "cmake.exe"):
        return list(given)
    ours = cmake_args.cmake_arguments(plan.settings)
    if any(map(_OTHER_MODES.fullmatch, given)):
        return list(given)
    if "--workflow" in given:
        return workflow.configure_first(program, given, ours, env)
    return [*given, *ours]


def become(program: str, words: Sequence[str], env: dict[str, str]) -> int:
    """Replaces this process. Windows cannot, so there it waits and returns the status."""
    try:
        if sys.platform == "win32":
            return subprocess.call([program, *words], env=env)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
        os.execve(program, [program, *words], env)
    except OSError as error:
        message = f"{program} cannot be run: {error.strerror}"
        raise bad_input("bad-usage", message, "if it is a script, give it a #! line") from None
