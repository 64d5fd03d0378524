"""The Neuware toolkit."""

import os
import re

from ..base.headers import version_in
from ..base.system import System
from .model import Neuware

# A library's header, and its version macros.
LIBRARIES = {
    "cnrt": ("cnrt.h", "CNRT"),
    "cnnl": ("cnnl.h", "CNNL"),
    "cnnl_extra": ("cnnl_extra.h", "CNNL_EXTRA"),
    "cncl": ("cncl.h", "CNCL"),
    "mluops": ("mlu_op.h", "MLUOP"),
}


def find(system: System) -> Neuware | None:
    cncc = system.which("cncc")
    beside_cncc = cncc and os.path.dirname(os.path.dirname(os.path.realpath(cncc)))
    root = system.env.get("NEUWARE_HOME") or beside_cncc or system.place("/usr/local/neuware")
    if not os.path.isdir(root):
        return None
    # Each library is numbered by itself, so no library's file name gives the toolkit's version.
    text = system.read(os.path.join(root, "version.txt")) or ""
    version = re.search(r"Version:?\s+v?([0-9]+(?:\.[0-9]+)+)", text, re.I)
    libraries = [
        (name, version_in(text, prefix))
        for name, (header, prefix) in LIBRARIES.items()
        if (text := system.read(os.path.join(root, "include", header)) or "")
    ]
    return Neuware(root, version[1] if version else "", tuple(libraries))
