"""The one list of GPU vendors."""

from ..cuda import vendor as cuda
from ..hip import vendor as hip
from .vendor import Vendor

VENDORS: tuple[Vendor, ...] = (cuda, hip)
