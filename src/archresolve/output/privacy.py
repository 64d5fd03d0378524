"""Keeping the user's name out of text that is meant to be shared."""

import os
import re
from collections.abc import Mapping


def anonymise(text: str, env: Mapping[str, str]) -> str:
    home = (env.get("HOME") or env.get("USERPROFILE") or os.path.expanduser("~")).rstrip("/\\")
    if home:
        text = re.sub(rf"(?<![\w./]){re.escape(home)}(?![\w.-])", "~", text)
    names = {env.get(variable, "") for variable in ("USER", "LOGNAME", "USERNAME", "SUDO_USER")}
    for name in sorted(
        filter(None, {*names, os.path.basename(home)} - {"root"}), key=len, reverse=True
    ):
        # Also as in "alices-laptop" and "/scratch/alice_builds".
        text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?=s?(?![^\W\d_]))", "USER", text, flags=re.I)
    return text
