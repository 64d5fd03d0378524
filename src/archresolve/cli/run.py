"""`archresolve run -- COMMAND`."""

from argparse import Namespace

from ..apply import run
from ..base.build import Build
from ..base.notes import bad_input, suggest
from ..base.system import System
from ..settings import sources
from . import common, planning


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
    plan = run.resolve(sources.gather(common.options(arguments), system.env, Build()), system)
    common.show(plan.notes)

    env = run.environment(plan, planning.plan_for_torch(plan, system), system)
    return run.become(program, run.arguments(program, command[1:], plan, env), env)
