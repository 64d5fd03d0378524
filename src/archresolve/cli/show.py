"""`archresolve` with no command: the report, --cmake-args, --json and --print."""

from argparse import Namespace

from ..apply import cmake_args
from ..base.notes import ResolveError, bad_input, suggest
from ..base.system import System
from ..resolver.plan import Plan
from ..settings.values import Settings, SettingValue
from . import common, planning
from .common import PRINTABLE


def main(arguments: Namespace) -> int:
    system, own = System(), common.options(arguments)
    if arguments.print == "cmake-dir":
        print(cmake_args.cmake_dir())
        return 0
    if arguments.print is not None:
        plan, text = _value(arguments.print, own, system)
    else:
        plan = planning.resolve(own, system)
        text = _whole(plan, arguments, system)
    print(text)
    if arguments.cmake_args:
        common.show(cmake_args.notes_before_cmake(plan.notes))
    elif not arguments.json:
        common.show(plan.notes)
    return 0


def _whole(plan: Plan, arguments: Namespace, system: System) -> str:
    if arguments.cmake_args:
        words = plan.cmake_args()
        cmake_args.refuse_unquotable(words)
        # PowerShell splits $(...) at newlines only; many a setup.py splits at spaces only.
        return ("\n" if system.platform == "win32" else " ").join(words)
    if arguments.json:
        from ..output import as_json

        return as_json.render(plan)
    from ..output import report

    return report.render(plan, verbose=arguments.verbose)


def _value(what: str, own: list[SettingValue], system: System) -> tuple[Plan, str]:
    if what not in PRINTABLE:
        raise bad_input("bad-usage", f"--print has no value {what!r}", suggest(what, PRINTABLE))
    from ..cuda.select import no_toolkit
    from ..output import env
    from ..output.projects import ggml, torch

    if what in ("ggml", "env"):
        plan = planning.resolve(own, system)
        if what == "ggml":
            return plan, ggml.render(plan)
        return plan, env.render(plan, planning.plan_for_torch(plan, system), system.env)
    if what.startswith("cpu-"):
        plan = planning.resolve(own, system, ["cpu"])
        if what == "cpu-level":
            return plan, plan.cpu.level or ""
        return plan, " ".join(plan.cpu.flags if what == "cpu-flags" else plan.cpu.features)
    plan = planning.resolve(own, system, ["cuda"], for_torch=what == "torch-arch-list")
    if plan.cuda is None:
        chosen = Settings(plan.settings).winner("cuda")
        if chosen and chosen.text.lower() not in ("auto", "native"):
            return plan, ""  # turned off
        raise ResolveError(no_toolkit())
    if what == "torch-arch-list":
        return plan, torch.arch_list(plan.cuda)
    if what == "cuda-gencode":
        return plan, " ".join(plan.cuda.gencode_flags)
    return plan, str(plan.cuda.targets)
