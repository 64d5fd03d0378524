"""The one list of GPU vendors."""

from ..cuda import vendor as cuda
from .vendor import Vendor

VENDORS: tuple[Vendor, ...] = (cuda,)
