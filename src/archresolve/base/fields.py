"""Taking typed fields from JSON: a snapshot, or a record of our own."""

from typing import TypeVar

T = TypeVar("T")


class SnapshotError(ValueError):
    pass


def field(data: object, key: str, kind: type[T]) -> T | None:
    """The value of a key, or None where it is absent or null."""
    if not isinstance(data, dict):
        raise SnapshotError(f"expected an object with {key!r}")
    value = data.get(key)
    if value is not None and not isinstance(value, kind):
        raise SnapshotError(f"{key!r} is a {type(value).__name__}, not a {kind.__name__}")
    return value


def required(data: object, key: str, kind: type[T]) -> T:
    value = field(data, key, kind)
    if value is None:
        raise SnapshotError(f"it has no {key!r}")
    return value


def words(data: object, key: str) -> tuple[str, ...]:
    listed = field(data, key, list)
    if listed is None or not set(map(type, listed)) <= {str}:
        raise SnapshotError(f"{key!r} is not a list of names")
    return tuple(listed)
