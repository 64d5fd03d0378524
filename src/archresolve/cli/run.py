"""`archresolve run -- COMMAND`."""

import os
import shlex
import signal
import subprocess
import sys
from argparse import Namespace

from ..apply import cmake_args
from ..base.notes import bad_input, suggest
from ..base.system import EXPORT_MARK, System
from ..output import env as env_output
from . import common, planning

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


def main(arguments: Namespace) -> int:
    command = arguments.command[1:] if arguments.command[:1] == ["--"] else arguments.command
    if not command:
        raise bad_input(
            "bad-usage", "there is no command to run", "archresolve run -- cmake -B build"
        )
    system = System()
    program = system.which(command[0])
    if program is None:
        fix = suggest(
            command[0], ("cmake", "pip", "python"), "give its path, and make it executable"
        )
        raise bad_input("bad-usage", f"{command[0]!r} is not a program that can be run", fix)
    plan = planning.resolve(common.options(arguments), system)
    common.show(plan.notes)

    cmake_arguments = cmake_args.cmake_arguments(plan.given)
    quoted = shlex.join(cmake_arguments)
    variables = env_output.cuda_variables(plan.cuda, planning.plan_for_torch(plan, system))
    variables.pop("CUDACXX", None)  # CMake chooses again, once it knows the toolchain file
    env = {**system.env, **env_output.with_marks(variables, system.env)}
    # pip's backends read CMAKE_ARGS, and a script's own `cmake` is found in our folder first.
    env["CMAKE_ARGS"] = f"{env.get('CMAKE_ARGS', '')} {quoted}".strip()
    env[EXPORT_MARK + "CMAKE_ARGUMENTS"] = quoted
    if system.platform != "win32" and system.which("cmake"):
        env["PATH"] = os.pathsep.join(
            [f"{cmake_args.cmake_dir()}/apply/bin", *system.paths("PATH")]
        )
    is_cmake = os.path.basename(program).lower() in ("cmake", "cmake3", "cmake.exe")
    if is_cmake and not any(word.startswith(_OTHER_MODES) for word in command[1:]):
        command = [*command, *cmake_arguments]
    return _become(program, command, env)


def _become(program: str, command: list[str], env: dict[str, str]) -> int:
    try:
        if sys.platform == "win32":
            return subprocess.call([program, *command[1:]], env=env)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited
        os.execve(program, [program, *command[1:]], env)
    except OSError as error:
        message = f"{program} cannot be run: {error.strerror}"
        raise bad_input("bad-usage", message, "if it is a script, give it a #! line") from None
