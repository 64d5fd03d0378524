"""Evaluating CMake's generator expressions, as far as choosing flags needs."""

import functools
import re
from typing import NamedTuple

_TOKEN = re.compile(r"\$<|[>:,]|[^$>:,]+|\$")
_CHARACTERS = {"COMMA": ",", "SEMICOLON": ";", "ANGLE-R": ">", "QUOTE": '"'}
_FALSE = re.compile(r"(?i)|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND")
_UNKNOWN = "\1"


class Context(NamedTuple):
    target: str = ""
    language: str = ""
    config: str = ""
    compiler_ids: tuple[tuple[str, str], ...] = ()  # by language


def evaluate(text: str, context: Context) -> str:
    """What stands under a condition that cannot be told is left out, unless it has `native`.

    A flag that is wrongly left out is caught by the audit, and `native` is replaced in any case.
    """
    if "$<" not in text:
        return text
    if "TARGET_PROPERTY:NAME" not in text:
        context = context._replace(target="")  # so that targets share the result
    return _evaluate(text, context)


def is_true(value: str) -> bool:
    return not _FALSE.fullmatch(value)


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
    if name in ("1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "COMPILE_ONLY"):
        return content
    if name in ("0", "INSTALL_INTERFACE", "LINK_ONLY"):
        return ""
    if _UNKNOWN in name:
        return content if "=native" in content else ""
    if name == "IF" and len(parameters) == 3:
        condition, *branches = parameters
        if _UNKNOWN in condition:
            return next((branch for branch in branches if "=native" in branch), "")
        return branches[0] if condition == "1" else branches[1]
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    if (name, content) == ("TARGET_PROPERTY", "NAME"):
        return context.target
    holds = _condition(name, parameters, context)
    return _UNKNOWN if holds is None else str(int(holds))


def _condition(name: str, parameters: list[str], context: Context) -> bool | None:
    ids = dict(context.compiler_ids)
    if name == "AND" and "0" in parameters:
        return False
    if name == "OR" and "1" in parameters:
        return True
    if not parameters or any(_UNKNOWN in parameter for parameter in parameters):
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
        return first == context.language and ids.get(first) in rest
    if name.endswith("_COMPILER_ID"):
        return ids.get(name.removesuffix("_COMPILER_ID")) in parameters
    return None
