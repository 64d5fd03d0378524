"""The command line: parsing, dispatch and exit status."""

import argparse
import contextlib
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..base.notes import ResolveError, bad_input, suggest, unmet
from ..base.working_folder import explaining_deleted_folder, require_working_folder
from ..settings.table import SETTINGS
from .common import PRINTABLE
from .streams import CheckedOutput, OutputLost, print_to_stderr

_COMMANDS = {
    "run": "run any build (make, meson, pip, cmake...) with the answer applied",
    "gpu": "a card's capability, features, and first and last toolkit",
    "snapshot": "describe this machine as one line of JSON, for --machine",
    "doctor": "say whether a build can work here",
    "explain": "give the cause and the fix of the errors in a log",
    "check": "say whether a built file or wheel will fail on a machine",
}
_SETTINGS_OF = {"gpu": (), "snapshot": ("machine",), "check": ("machine", "gpu", "cpu")}
_READ_THE_PROJECT = ("", "run", "doctor", "explain")
_EXAMPLES = """
examples:
  archresolve                                what is here, and what a build would get
  cmake -B build $(archresolve --cmake-args) configure any CMake project, unedited
  archresolve run -- pip install .           the same for pip, or for a build script
  archresolve --gpu "RTX 4090" --cpu x86-64-v3 --cmake-args
                                             build for another machine
  archresolve explain build.log              why did it fail, and what do I do?
  archresolve gpu P40                        which number is my card, and which CUDA do I need?

Each setting is also ARCHRESOLVE_NAME in the environment or in CMake, and a key of
[tool.archresolve]. Exit status: 0 done, 1 cannot be met, 2 bad usage or input."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise bad_input("bad-usage", message, f"see `{self.prog} --help`")


def console() -> NoReturn:
    """The process is short, so collecting garbage and unloading modules would only cost time."""
    gc.disable()
    sys.setswitchinterval(0.0005)  # or a thread that imports holds up one that starts a program
    status = main()
    with contextlib.suppress(AttributeError, OSError):  # it may be closed; main() flushed stdout
        sys.stderr.flush()
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _prepare_process()
    try:
        with contextlib.redirect_stdout(CheckedOutput(sys.stdout)):
            try:
                return _dispatch(words)
            finally:
                sys.stdout.flush()  # also after --help, which leaves by SystemExit
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except OutputLost as reason:
        message = f"standard output cannot be written: {reason}"
        failure = unmet("output-lost", message, "send it to a terminal, a pipe or a disk with room")
        print_to_stderr(str(failure))
        return failure.status


def _dispatch(words: list[str]) -> int:
    try:
        command, arguments = _parse(words)
        if command in _READ_THE_PROJECT:
            require_working_folder()  # or the project's limits would be dropped without a word
        module = importlib.import_module(f".{command or 'show'}", __package__)
        with explaining_deleted_folder():
            status: int = module.main(arguments)
    except ResolveError as error:
        _report_failure(error, words[: words.index("--")] if "--" in words else words)
        return error.status
    return status


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, bash would keep a carriage return in each word, and it reads UTF-8.
            encoding = "utf-8" if "MSYSTEM" in os.environ else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    with contextlib.suppress(ValueError):  # not the main thread
        if signal.getsignal(signal.SIGTERM) is not signal.SIG_IGN:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # to unwind


def _report_failure(error: ResolveError, words: Sequence[str]) -> None:
    print_to_stderr(str(error))
    # The shell ignores the status of $(...), so CMake has to be stopped by what it is given.
    if any(word.replace("_", "-").startswith("--cmake") for word in words):
        print("-Darchresolve-failed")
    elif "--json" in words:
        from ..output.as_json import document

        print(document(error.notes))


def _parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    command = _take_command(words)
    parser = _parser(command)
    arguments, unknown = parser.parse_known_args(words)
    if unknown:
        word = unknown[0].partition("=")[0]
        options = [option for action in parser._actions for option in action.option_strings]
        valid = options if word.startswith("-") or command else list(_COMMANDS)
        fix = suggest(word, valid, f"see `{parser.prog} --help`")
        if getattr(arguments, "gpu", None) and not word.startswith("-"):
            fix = f'put a name with spaces in quotes: --gpu "{arguments.gpu[-1]} {word}"'
        raise bad_input("bad-usage", f"unknown argument {word!r}", fix)
    return command, arguments


def _take_command(words: list[str]) -> str:
    """Removes the command's name, which may follow settings."""
    valued = {"--print", *(f"--{s.name}" for s in SETTINGS.values() if s.kind != "switch")}
    for index, word in enumerate(words):
        if not word.startswith("-") and not (index and words[index - 1] in valued):
            return words.pop(index) if word in _COMMANDS else ""
    return ""


def _parser(command: str) -> _Parser:
    listed = "\n".join(f"  {name:10}{text}" for name, text in _COMMANDS.items())
    summary = "Find the real CUDA architectures and CPU flags for a build."
    parser = _Parser(
        prog=f"archresolve {command}".strip(),
        usage=None
        if command
        else "archresolve [COMMAND] [SETTINGS] [--cmake-args | --json | --print WHAT]",
        description=_COMMANDS.get(command, f"{summary}\n\ncommands:\n{listed}"),
        epilog=None if command else _EXAMPLES,
        # A fixed width, since argparse imports shutil to ask the terminal for one.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
    outputs = parser.add_mutually_exclusive_group() if not command else parser
    if command in ("", "gpu", "doctor", "explain", "check"):
        outputs.add_argument("--json", action="store_true", help="print the whole result as JSON")
    if not command:
        outputs.add_argument("--cmake-args", action="store_true", help="print arguments for CMake")
        outputs.add_argument("--print", metavar="WHAT", help=f"print one of {', '.join(PRINTABLE)}")
        parser.add_argument("-v", "--verbose", action="store_true", help="show every method tried")
        parser.add_argument("--version", action="version", version=f"archresolve {__version__}")
    elif command == "run":
        parser.add_argument(
            "--no-intercept",
            action="store_true",
            help="leave compiler calls alone; set only CMake's arguments and the environment",
        )
        parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND")
    elif command == "gpu":
        parser.add_argument("name", nargs="+", metavar="NAME", help="such as RTX 4090, or 8.9")
    elif command == "explain":
        what = "the output of a failed build or program; - is standard input"
        parser.add_argument("file", metavar="FILE", help=what)
    elif command == "check":
        what = "an ELF file, archive, wheel, folder, distribution's name or compile_commands.json"
        parser.add_argument("files", nargs="+", metavar="FILE", help=what)
        unjudged = "exit with status 1 also if something is not judged"
        parser.add_argument("--strict", action="store_true", dest="must_judge", help=unjudged)
    group = parser.add_argument_group("settings")
    for setting in (SETTINGS[name] for name in _SETTINGS_OF.get(command, SETTINGS)):
        option = f"--{setting.name}"
        if setting.kind == "switch":
            group.add_argument(option, action=argparse.BooleanOptionalAction, help=setting.help)
        else:
            action = "append" if setting.kind == "many" else "store"
            group.add_argument(option, action=action, metavar=setting.metavar, help=setting.help)
    return parser
