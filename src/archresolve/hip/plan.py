"""The HIP part of the answer."""

from typing import NamedTuple

from .model import Card, Compiler
from .targets import GENERIC_FLAG, HipTargets


class HipPlan(NamedTuple):
    """Public: ``architectures`` and ``flags``."""

    targets: HipTargets
    reason: str
    compiler: Compiler | None = None
    cards: tuple[Card, ...] = ()  # those that the targets serve, where any are known

    @property
    def architectures(self) -> list[str]:
        """As CMAKE_HIP_ARCHITECTURES spells them: ``["gfx90a:xnack+", "gfx1100"]``."""
        return [str(target) for target in self.targets]

    @property
    def flags(self) -> list[str]:
        return [*self.targets.flags, *self.other_flags]

    @property
    def other_flags(self) -> list[str]:
        """What the targets need beside their names."""
        is_needed = self.compiler is None or self.compiler.generics_need_flag
        return [GENERIC_FLAG] if is_needed and any(t.is_generic for t in self.targets) else []
