"""The text that passes between CMake and Python, to and from declared fields.

CMake writes a `field=value` on each line. A line `[field]` starts one more record of a field that
holds records, and `[]` returns to the outer one. The reply is a script that only sets variables.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, get_args

from ..flags.text import is_true

T = TypeVar("T")

_READERS: dict[object, Callable[[str], object]] = {
    str: str,
    bool: is_true,
    tuple[str, ...]: lambda value: tuple(filter(None, value.split(";"))),
}


def read(text: str, kind: type[T]) -> T:
    """An empty value leaves the default, and a field's first value is the one that counts.

    A field that ``kind`` does not declare is a fault of ours, and raises KeyError.
    """
    outer: dict[str, Any] = {}
    records: dict[str, list[dict[str, Any]]] = {}
    fields, types = outer, kind.__annotations__
    for line in filter(None, text.split("\n")):
        if line == "[]":
            fields, types = outer, kind.__annotations__
        elif line.startswith("["):
            fields, types = {}, _record_kind(kind, line[1:-1]).__annotations__
            records.setdefault(line[1:-1], []).append(fields)
        else:
            name, _, value = line.partition("=")
            reader = _READERS[types[name]]
            if value.strip():
                fields.setdefault(name, reader(value))
    for name, each in records.items():
        outer[name] = tuple(_record_kind(kind, name)(**fields) for fields in each)
    return kind(**outer)


def script(reply: Any) -> str:
    """Sets `reply_FIELD` for each field of a named tuple.

    A field that holds records is set to a list of prefixes, each for `${prefix}_FIELD`.
    """
    # set() would take a value such as CACHE for a keyword.
    variables = _variables("reply", reply)
    return "".join(f"string(CONCAT {name} {_literal(text)})\n" for name, text in variables)


def _record_kind(kind: type, field: str) -> Any:
    return get_args(kind.__annotations__[field])[0]


def _variables(prefix: str, record: Any) -> Iterator[tuple[str, str]]:
    for field, value in record._asdict().items():
        name = f"{prefix}_{field}"
        if isinstance(value, bool):
            yield name, str(value).upper()
        elif isinstance(value, str):
            yield name, value
        elif value and hasattr(value[0], "_asdict"):
            prefixes = [f"{name}_{number}" for number in range(len(value))]
            yield name, ";".join(prefixes)
            for each, item in zip(prefixes, value, strict=True):
                yield from _variables(each, item)
        else:
            yield name, ";".join(map(str, value))


def _literal(text: str) -> str:
    # In a bracket argument nothing is expanded. CMake drops a newline that follows the opening.
    equals = "=" * (max(map(len, re.findall(r"=+", text)), default=0) + 1)
    return f"[{equals}[\n{text}]{equals}]"
