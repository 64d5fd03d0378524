"""Options that are not on the command line: those in response files, and in nvcc's variables.

Each tool has its own rules for quotes there, so an option that stays keeps its place and spelling.
"""

import itertools
import re
import shlex
from collections.abc import Callable, Iterator, Mapping

from .call import Call, Option

_VARIABLES = _BEFORE, _AFTER = "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"
_WORD = re.compile(r"""(?:[^\s"'\\]+|\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\S)+""", re.S)

Reader = Callable[[str], str | None]


def in_full(call: Call, env: Mapping[str, str], read: Reader) -> Call:
    """With all that the compiler will read. ``read`` gives the text of a response file."""
    options = list(call.options)
    if call.is_nvcc:
        before, after = (_held(env.get(name, ""), name) for name in _VARIABLES)
        options = [*before, *options, *after]
    expanded: list[Option] = []
    for number, option in enumerate(options):
        expanded += _expanded(option, option.holder or f"{number} {option}", read, ())
    return call.with_options(expanded)


def put_back(
    written: Call, old: Call, new: Call, write: Callable[[str], str]
) -> tuple[list[str], dict[str, str]]:
    """The words for ``new``, and the variables that change. ``old`` is ``written`` in full.

    ``write`` makes a response file, and returns its path.
    """
    before = _by_holder(old)
    words: list[str] = []
    for holder, group in itertools.groupby(new.options, lambda option: option.holder):
        options = list(group)
        if not holder:
            words += new.with_options(options).words
        elif holder in _VARIABLES:
            continue
        elif options == before[holder]:
            words += next(o.words for o in written.options if str(o) == holder.partition(" ")[2])
        else:
            path = write(" ".join(option.spelling for option in options))
            words += ["--options-file", path] if new.is_nvcc else [f"@{path}"]
    after = _by_holder(new)
    variables = {}
    for name in _VARIABLES:
        if after.get(name) != before.get(name):
            variables[name] = " ".join(option.spelling for option in after.get(name, ()))
    return words, variables


def _by_holder(call: Call) -> dict[str, list[Option]]:
    held: dict[str, list[Option]] = {}
    for option in call.options:
        held.setdefault(option.holder, []).append(option)
    return held


def _expanded(
    option: Option, holder: str, read: Reader, within: tuple[str, ...]
) -> Iterator[Option]:
    names = option.response_files
    texts = [None if name in within else read(name) for name in names]
    if not names or None in texts:  # the compiler says what is wrong with a file
        yield option
        return
    for inner in _held("\n".join(filter(None, texts)), holder):
        yield from _expanded(inner, holder, read, (*within, *names))


def _held(text: str, holder: str) -> Iterator[Option]:
    spellings = _WORD.findall(text)
    rest = iter(spellings)
    for option in Call.of(map(_unquoted, spellings), is_nvcc=False).options:
        yield Option(option.words, holder, " ".join(itertools.islice(rest, len(option.words))))


def _unquoted(spelling: str) -> str:
    if not re.search(r"""["'\\]""", spelling):
        return spelling
    try:
        return "".join(shlex.split(spelling))
    except ValueError:  # a quote is left open
        return spelling
