"""scikit-build-core, plus the one entry point that it cannot write.

It loads configuration providers from the group `scikit-build-core.config.default`, and rejects
that name in [project.entry-points] for its hyphens. So the group is added to the finished wheel.
"""

import base64
import hashlib
import os
import re
import zipfile
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403 - the other hooks, unchanged

_HOOK = b"[scikit-build-core.config.default]\narchresolve = archresolve.hook:config\n"


def build_wheel(wheel_directory: str, *arguments: Any, **keywords: Any) -> str:
    return _with_hook(wheel_directory, build.build_wheel(wheel_directory, *arguments, **keywords))


def build_editable(wheel_directory: str, *arguments: Any, **keywords: Any) -> str:
    name = build.build_editable(wheel_directory, *arguments, **keywords)
    return _with_hook(wheel_directory, name)


def _with_hook(folder: str, name: str) -> str:
    path = os.path.join(folder, name)
    with zipfile.ZipFile(path) as wheel:
        members = {info.filename: (info, wheel.read(info)) for info in wheel.infolist()}
    listing = next(member for member in members if member.endswith(".dist-info/entry_points.txt"))
    record = listing.replace("entry_points.txt", "RECORD")
    text = members[listing][1] + _HOOK
    digest = base64.urlsafe_b64encode(hashlib.sha256(text).digest()).rstrip(b"=").decode()
    row = f"{listing},sha256={digest},{len(text)}".encode()
    old_row = re.escape(listing.encode()) + rb",[^\r\n]*"
    changed = {listing: text, record: re.sub(old_row, row, members[record][1])}
    with zipfile.ZipFile(path, "w") as wheel:
        for member, (info, data) in members.items():
            wheel.writestr(info, changed.get(member, data))
    return name
