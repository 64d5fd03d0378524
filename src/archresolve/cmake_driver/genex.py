"""Evaluating CMake's generator expressions, as far as choosing flags needs."""

import functools
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from ..flags.text import is_true

_TOKEN = re.compile(r"\$<|[>:,]|[^$>:,]+|\$")
_CHARACTERS = {"COMMA": ",", "SEMICOLON": ";", "ANGLE-R": ">", "QUOTE": '"'}
_COMPARISONS: dict[str, Callable[[list[int], list[int]], bool]] = {
    "VERSION_LESS": operator.lt,
    "VERSION_LESS_EQUAL": operator.le,
    "VERSION_EQUAL": operator.eq,
    "VERSION_GREATER_EQUAL": operator.ge,
    "VERSION_GREATER": operator.gt,
}
_UNKNOWN = "\1"


class Context(NamedTuple):
    target: str = ""
    language: str = ""
    config: str = ""
    values: tuple[tuple[str, str], ...] = ()  # of $<PLATFORM_ID>, $<CXX_COMPILER_ID> and the like
    unknown_holds: bool = False  # what a condition that cannot be told is taken to be


def evaluate(text: str, context: Context) -> str:
    if "$<" not in text:
        return text
    if "TARGET_PROPERTY:NAME" not in text:
        context = context._replace(target="")  # so that targets share the result
    return _evaluate(text, context)


@functools.lru_cache(4096)
def _evaluate(text: str, context: Context) -> str:
    # Each open expression is its name, and then its parameters.
    stack: list[list[str]] = [[""]]
    for token in _TOKEN.findall(text):
        parts, is_inside = stack[-1], len(stack) > 1
        if token == "$<":
            stack.append([""])
        elif is_inside and token == ">":
            stack.pop()
            stack[-1][-1] += _value(parts[0], parts[1:], context)
        elif is_inside and token == (":" if len(parts) == 1 else ","):
            parts.append("")
        else:
            parts[-1] += token
    return stack[0][0].replace(_UNKNOWN, "")


def _value(name: str, parameters: list[str], context: Context) -> str:
    content = ",".join(parameters)
    if name in ("1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "COMPILE_ONLY", "DEVICE_LINK"):
        return content
    if name in ("0", "INSTALL_INTERFACE", "LINK_ONLY"):
        return ""
    if _UNKNOWN in name:
        return content if context.unknown_holds else ""
    if name == "IF" and len(parameters) == 3:
        condition, *branches = parameters
        if _UNKNOWN not in condition:
            return branches[0] if condition == "1" else branches[1]
        # A -march of the project's own goes last, so that nothing of ours is added to it.
        both = " ".join(sorted(branches, key=lambda branch: "=native" not in branch))
        return both if context.unknown_holds else ""
    if not parameters:
        known = {**_CHARACTERS, **dict(context.values), "CONFIG": context.config}
        return known.get(name, _UNKNOWN)
    if (name, content) == ("TARGET_PROPERTY", "NAME"):
        return context.target
    holds = _condition(name, parameters, context)
    return _UNKNOWN if holds is None else str(int(holds))


def _condition(name: str, parameters: list[str], context: Context) -> bool | None:
    values = dict(context.values)
    if name == "AND" and "0" in parameters:
        return False
    if name == "OR" and "1" in parameters:
        return True
    if any(_UNKNOWN in parameter for parameter in parameters):
        return None
    first, *rest = parameters
    if name in ("AND", "OR"):
        return name == "AND"
    if name == "NOT":
        return first == "0"
    if name == "BOOL":
        return is_true(first)
    if name == "STREQUAL":
        return [first] == rest
    if name == "CONFIG":
        return context.config.upper() in map(str.upper, parameters)
    if name == "COMPILE_LANGUAGE":
        return context.language in parameters
    if name == "COMPILE_LANG_AND_ID":
        return first == context.language and values.get(f"{first}_COMPILER_ID") in rest
    if name.endswith("_ID"):
        return values.get(name) in parameters
    if name in _COMPARISONS and len(rest) == 1:
        return _COMPARISONS[name](_version(first), _version(rest[0]))
    return None


def _version(text: str) -> list[int]:
    return [*map(int, re.findall("[0-9]+", text)), 0, 0, 0, 0][:4]
