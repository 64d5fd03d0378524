"""Reading a library's version from its header."""

import re


def version_in(header: str, prefix: str) -> str:
    """From PREFIX_MAJOR, PREFIX_MAJOR_VERSION, PREFIX_VER_MAJOR and their kin; empty if none."""
    parts = []
    for part in ("MAJOR", "MINOR", "PATCH(?:LEVEL)?"):
        found = re.search(
            rf"^\s*#\s*define\s+{prefix}_(?:VER_|VERSION_)?{part}(?:_VERSION)?\s+\(?([0-9]+)",
            header,
            re.M,
        )
        if found is None:
            break
        parts.append(found[1])
    return ".".join(parts)
