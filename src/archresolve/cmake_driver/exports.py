"""What a library passes on is edited for this build alone: its installed form stays its own."""

import difflib
import re

_FOR_INSTALL = "$<INSTALL_INTERFACE:"


def for_this_build(old: str, new: str) -> str:
    """A value of an INTERFACE_ property that is ``new`` here, and ``old`` once it is installed."""
    olds, news = _items(old), _items(new)
    matcher = difflib.SequenceMatcher(None, olds, news, autojunk=False)
    items = []
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            items += olds[old_start:old_end]
            continue
        for item in olds[old_start:old_end]:
            if item.startswith(_FOR_INSTALL):
                items.append(item)
            elif "$<BUILD_" not in item:
                items.append(f"{_FOR_INSTALL}{item}>")
        for item in news[new_start:new_end]:
            if "$<BUILD_" in item:
                items.append(item)
            elif not item.startswith(_FOR_INSTALL):
                items.append(f"$<BUILD_INTERFACE:{item}>")
    return ";".join(items)


def _items(listed: str) -> list[str]:
    """A semicolon inside a generator expression ends no item."""
    items, depth = [""], 0
    for piece in re.split(r"(\$<|>|;)", listed):
        if piece == "$<":
            depth += 1
        elif piece == ">" and depth:
            depth -= 1
        if piece == ";" and not depth:
            items.append("")
        else:
            items[-1] += piece
    return list(filter(None, items))
