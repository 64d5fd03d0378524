"""Cards and driver from the output of `cnmon` and `cnmon info`, or the driver's /proc files."""

import re
from collections.abc import Sequence

from .model import Mlus

# cnmon's banner also holds its own version, which may differ from the driver's.
_DRIVER = r"\bDriver(?: Version)?\s*:?\s*v([0-9]+(?:\.[0-9]+)+)"
_LABELLED = r"(?:Product Name|Device name)\s*:\s*(MLU[\w-]+)"
_TABLE_ROW = r"\|\s*[0-9]+\s+\S+\s+(MLU[\w-]+)"


def read(lines: Sequence[str]) -> Mlus | None:
    text = "\n".join(line for line in lines if "MLU" in line or "Driver" in line)
    cards = re.findall(_LABELLED, text) or re.findall(_TABLE_ROW, text)
    driver = re.search(_DRIVER, text)
    return Mlus(tuple(cards), driver[1] if driver else "") if cards or driver else None
