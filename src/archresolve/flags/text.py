"""Finding and replacing flags in text, leaving every other character as it is.

The text may be a command line, a CMake list or a generator expression. A flag may stand alone, or
in a list that nvcc passes to its host compiler.
"""

import re
from collections.abc import Callable, Iterator, Sequence

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_REST_OF_WORD = rf"""(?:[^\s;,>"'\\]|\\.|{_QUOTED})*"""
_OTHER_TOOLS = r"assembler|linker|ptxas|nvlink|arch_device|(?:openmp|sycl)-target[\w=-]*"
# A macro's value or a path may spell a flag without being one, and other tools have a -march too.
_FOR_OTHER_TOOLS = rf"(?:-W[al],|-X(?:{_OTHER_TOOLS})[ ;=]|-mllvm[ ;])[^\s;>]*"
_QUOTED_MACRO = r'"-D(?:[^"\\]|\\.)*"'
_OPAQUE = rf"(?<![\w-])(?:-[DUI]{_REST_OF_WORD}|{_FOR_OTHER_TOOLS})|{_QUOTED_MACRO}"
_TO_HOST = r"(?:-Xcompiler|--compiler-options)"
_START = r"(?:(?<![\w/.=+-])|(?<=-Xcompiler=)|(?<=--compiler-options=))"
_END = r"(?![\w.+-])"

_GONE = "\0"
_HOST_LIST = re.compile(
    rf"""{_TO_HOST}(?:[=;]|\s+)(?P<quote>\\?["']|)(?P<flags>(?<=["'])[^"']*?|[^\s;>"']*)(?P=quote)"""
)


def pattern(flags: str) -> re.Pattern[str]:
    """For the functions below, from a regular expression that matches whole flags."""
    return re.compile(rf"{_OPAQUE}|{_START}(?P<flag>{flags}){_END}")


def find(flags: re.Pattern[str], text: str) -> Iterator[str]:
    return (found["flag"] for found in flags.finditer(text) if found["flag"])


def replace(flags: re.Pattern[str], text: str, new: Callable[[str], str]) -> str:
    """Puts ``new(flag)`` in each flag's place. If that is empty, no -Xcompiler is left dangling."""

    def substitute(found: re.Match[str]) -> str:
        if not found["flag"]:
            return found[0]
        return new(found["flag"]) or _GONE

    text = flags.sub(substitute, text)
    if _GONE not in text:
        return text
    text = _HOST_LIST.sub(_close_up, text)
    text = re.sub(rf"SHELL:(?:\s*{_GONE})+\s*(?=[;>]|$)", _GONE, text)
    # One separator goes with it, but never the one that ends a list item which has more.
    return re.sub(rf"(?:[ ;]{_GONE})+$|(?<![^;]){_GONE};|{_GONE} ?", "", text)


def replace_all_with(
    flags: re.Pattern[str], text: str, new: Sequence[str], *, is_cmake_list: bool
) -> str:
    """``new`` in the place of the first flag, and the others taken out."""
    first = next(find(flags, text), " ")
    item = text.partition(first)[0].rpartition(";")[2]
    pending = [joined(new, item, is_cmake_list=is_cmake_list)]
    return replace(flags, text, lambda _: pending.pop() if pending else "")


def joined(flags: Sequence[str], within: str, *, is_cmake_list: bool) -> str:
    """For a place in that text. A SHELL: item of a list holds several flags."""
    if is_cmake_list and "SHELL:" not in within:
        return ";".join(flags)
    return " ".join(flags)


def _close_up(host_list: re.Match[str]) -> str:
    listed = host_list["flags"]
    if _GONE not in listed:
        return host_list[0]
    rest = re.sub(rf"{_GONE}[, ]?", "", listed).rstrip(", ")
    return host_list[0].replace(listed, rest) if rest else _GONE


def is_true(value: str) -> bool:
    """As CMake reads a value."""
    return not re.fullmatch(r"(?i)|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND", value)
