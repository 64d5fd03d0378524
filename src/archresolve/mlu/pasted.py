"""Cards and driver from the output of `cnmon` and `cnmon info`, or the driver's /proc files."""

import re
from collections.abc import Sequence

from .machine import Mlus

# cnmon's banner also holds its own version, which may differ from the driver's.
_DRIVER = re.compile(r"\bDriver(?: Version)?\s*:?\s*v([0-9]+(?:\.[0-9]+)+)")
_LABELLED = re.compile(r"(?:Product Name|Device name)\s*:\s*(MLU[\w-]+)")
_TABLE_ROW = re.compile(r"\|\s*[0-9]+\s+\S+\s+(MLU[\w-]+)")


def read(lines: Sequence[str]) -> Mlus | None:
    text = "\n".join(line for line in lines if "MLU" in line or "Driver" in line)
    cards = _LABELLED.findall(text) or _TABLE_ROW.findall(text)
    driver = _DRIVER.search(text)
    return Mlus(tuple(cards), driver[1] if driver else "") if cards or driver else None
