"""The text that passes between CMake and Python, to and from named tuples.

CMake writes a `field=value` on each line, with dots to reach into a record or a mapping, as in
`context.gpus.CUDA.is_used=1`. A line `[field]` starts one more record of a field that holds many,
and `[]` returns to the outermost. The reply is a script that only sets variables.
"""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any, TypeVar, get_args, get_origin

from ..flags.text import is_true

T = TypeVar("T")
Words = tuple[str, ...]  # a CMake list

_Tree = dict[str, Any]


def read(text: str, kind: type[T]) -> T:
    """An empty value leaves the default, and a field's first value is the one that counts.

    A field that ``kind`` does not declare is a fault of ours, and raises KeyError.
    """
    root: _Tree = {}
    record = root
    for line in text.split("\n"):
        if line == "[]":
            record = root
        elif line.startswith("["):
            owner, name = _owner(root, line[1:-1])
            record = {}
            owner.setdefault(name, []).append(record)
        else:
            path, _, value = line.partition("=")
            if value.strip():
                owner, name = _owner(record, path)
                owner.setdefault(name, value)
    declared: Any = kind
    result: T = _reader(declared)(root)
    return result


def _owner(tree: _Tree, path: str) -> tuple[_Tree, str]:
    """The record that has the path's last name, and that name."""
    *outer, name = path.split(".")
    for step in outer:
        tree = tree.setdefault(step, {})
    return tree, name


@functools.cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    if kind is bool:
        return is_true
    if kind == Words:
        return lambda listed: tuple(filter(None, listed.split(";")))
    if get_origin(kind) is tuple:
        read_item = _reader(get_args(kind)[0])
        return lambda items: tuple(map(read_item, items))
    if get_origin(kind) is Mapping:
        read_value = _reader(get_args(kind)[1])
        return lambda tree: {key: read_value(value) for key, value in tree.items()}
    if hasattr(kind, "_fields"):
        readers = {name: _reader(each) for name, each in kind.__annotations__.items()}
        return lambda tree: kind(**{name: readers[name](value) for name, value in tree.items()})
    return kind  # type: ignore[no-any-return]  # str, or an Enum


def script(name: str, value: object) -> str:
    """Sets `name` to the value, or `name_FIELD` to each field of a record or a mapping.

    A list of records is set to a list of prefixes, each for `${prefix}_FIELD`.
    """
    # set() would take a value such as CACHE for a keyword.
    lines = (f"string(CONCAT {each} {_literal(text)})\n" for each, text in _variables(name, value))
    return "".join(lines)


def _variables(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, bool):
        yield name, str(value).upper()
    elif isinstance(value, Enum):
        yield name, value.value
    elif isinstance(value, str):
        yield name, value
    elif hasattr(value, "_asdict"):
        yield from _variables(name, value._asdict())
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _variables(f"{name}_{key}", item)
    elif value and hasattr(value[0], "_asdict"):
        yield name, ";".join(f"{name}_{number}" for number in range(len(value)))
        yield from _variables(name, dict(enumerate(value)))
    else:
        yield name, ";".join(map(str, value))


def _literal(text: str) -> str:
    # In a bracket argument nothing is expanded. CMake drops a newline that follows the opening.
    equals = "=" * (max(map(len, re.findall(r"=+", text)), default=0) + 1)
    return f"[{equals}[\n{text}]{equals}]"
