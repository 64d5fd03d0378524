"""The CPU part of the answer."""

import re
from typing import NamedTuple

from .features import Family, Features


class CpuPlan(NamedTuple):
    reason: str
    family: Family | None = None  # None: the flags are left alone
    level: str | None = None
    feature_set: Features = frozenset()
    options: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # flags that ours override wherever they stand
    is_native: bool = False  # it is for this machine, with no limit in the way
    is_users_own: bool = False  # the flags are those of the user's CXXFLAGS

    @property
    def features(self) -> list[str]:
        """Everything that the flags turn on, by the compiler's names."""
        return self.family.ordered(self.feature_set) if self.family else []

    @property
    def flags(self) -> list[str]:
        return list(self.options)

    @property
    def compiler_specific(self) -> tuple[str, ...]:
        """The flags that were taken from one compiler's -march=native. Another may refuse them."""
        if not (self.is_native and self.family):
            return ()
        known = self.family.features
        return tuple(
            f for f in self.options if re.fullmatch(r"-m[\w.-]+", f) and f[2:] not in known
        )

    @property
    def spec(self) -> str:
        """As the `cpu` setting spells it."""
        if self.family is None or self.level is None:
            return "off"
        return "+".join([self.level, *self.family.extras(self.level, self.feature_set)])
