"""The GPU vendors whose device code `check` reads."""

from . import cuda, hip
from .destination import CheckedVendor

VENDORS: tuple[CheckedVendor, ...] = (cuda, hip)
