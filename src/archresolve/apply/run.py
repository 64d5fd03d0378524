"""Running a command with the plan in its arguments and environment."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence

from ..base.environment import EXPORT_MARK
from ..base.notes import bad_input
from ..base.system import System
from ..cuda.plan import CudaPlan
from ..output import env as env_output
from ..resolver.plan import Plan
from . import cmake_args

# The ways to call cmake that do not configure. cmake/apply/bin/cmake knows the same ones.
_OTHER_MODES = (
    "--build",
    "--install",
    "--open",
    "--workflow",
    "--version",
    "--help",
    "--list-presets",
    "-E",
    "-P",
)


def environment(plan: Plan, for_torch: CudaPlan | None, system: System) -> dict[str, str]:
    quoted = shlex.join(cmake_args.cmake_arguments(plan.settings))
    variables = env_output.cuda_variables(plan.cuda, for_torch)
    variables.pop("CUDACXX", None)  # CMake chooses again, once it knows the toolchain file
    env = {**system.env, **env_output.with_marks(variables, system.env)}
    # pip's backends read CMAKE_ARGS, and a script's own `cmake` is found in our folder first.
    env["CMAKE_ARGS"] = f"{env.get('CMAKE_ARGS', '')} {quoted}".strip()
    env[EXPORT_MARK + "CMAKE_ARGUMENTS"] = quoted
    if system.platform != "win32" and system.which("cmake"):
        env["PATH"] = os.pathsep.join(
            [f"{cmake_args.cmake_dir()}/apply/bin", *system.env.paths("PATH")]
        )
    return env


def arguments(program: str, given: Sequence[str], plan: Plan) -> list[str]:
    """The program's arguments, with ours added if it is a CMake that will configure."""
    is_cmake = os.path.basename(program).lower() in ("cmake", "cmake3", "cmake.exe")
    if is_cmake and not any(word.startswith(_OTHER_MODES) for word in given):
        return [*given, *cmake_args.cmake_arguments(plan.settings)]
    return list(given)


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
