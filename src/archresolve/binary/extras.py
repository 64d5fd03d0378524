"""The packages of the `check` extra."""

import importlib
from types import ModuleType

from ..notes import bad_input


def need(name: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise bad_input(
            "missing-package",
            f"{purpose} needs the {name.partition('.')[0]} module, from the `check` extra",
            "python3 -m pip install iced-x86 zstandard lz4 tqdm",
        ) from None
