"""The lines of a compile_commands.json."""

import re
from collections.abc import Callable, Mapping

from .line import BY_OPTION, Line, is_gpu_language, language_of

_RESPONSE_FILE = re.compile(r"""(?<!\S)(?:@|(?:--options-file|-optf)[= ])("[^"]+"|\S+)""")
# CMake and Meson name a folder of objects for its target.
_OBJECT_FOLDER = re.compile(r"CMakeFiles/([^/]+)\.dir/(?=[^ ]*\.o(?:bj)?\b)|-o ([^ ]+)\.p/")


def line_of(entry: Mapping[str, object], read: Callable[[str], str | None]) -> Line:
    """``read`` gives the text of a response file."""
    source, command = str(entry["file"]), _command(entry)
    files = {name: read(name.strip('"')) for name in _RESPONSE_FILE.findall(command)}
    command = _RESPONSE_FILE.sub(lambda found: files[found[1]] or "", command)
    # CMake writes a module map only as it builds, and that holds none of our flags.
    unread = [name for name, text in files.items() if text is None and not name.endswith(".modmap")]
    target = _target(f"{entry.get('output', '')} {command}")
    return Line(target, source, _language(source, command), command, is_incomplete=bool(unread))


def _command(entry: Mapping[str, object]) -> str:
    arguments = entry.get("arguments")
    if isinstance(arguments, list):
        return " ".join(_quoted(str(word)) for word in arguments)
    return str(entry["command"])


def _quoted(word: str) -> str:
    """So that a macro's value with spaces is not taken for more flags."""
    if word.startswith("-D") and " " in word:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"'
    return word


def _language(source: str, command: str) -> str:
    by_ending = language_of(source)
    for value in re.findall(r"\s-x\s*(\w+)(?=\s)", command):
        named = BY_OPTION.get(value, "")
        # A C++ source under hip::device is still one to CMake, and gets the flags for C++.
        if is_gpu_language(named) and (named, by_ending) != ("HIP", "CXX"):
            return named
    return by_ending


def _target(words: str) -> str:
    folder = _OBJECT_FOLDER.search(words.replace("\\", "/"))
    if folder is None:
        return ""
    return folder[1] or folder[2]
