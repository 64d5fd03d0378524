"""The project's limits on targets, and the best target within them for one GPU."""

from collections.abc import Iterable
from typing import NamedTuple

from ..settings.values import SettingValue
from .features import Feature
from .targets import Capability, CudaTarget, CudaTargets, Suffix
from .toolkit import Toolkit


class Limits(NamedTuple):
    """Each limit keeps its source, for messages. All of them hold at once."""

    minimums: tuple[tuple[Capability, SettingValue], ...] = ()
    supported: tuple[tuple[CudaTargets, SettingValue], ...] = ()
    features: tuple[tuple[Feature, SettingValue], ...] = ()

    @property
    def any(self) -> bool:
        return bool(self.minimums or self.supported or self.features)

    def objection(self, target: CudaTarget) -> str | None:
        """The limit that a target breaks."""
        for minimum, given in self.minimums:
            if target.capability < minimum:
                return f"is below the minimum, {given}"
        for targets, given in self.supported:
            if not any(_stands_for(listed, target) for listed in targets):
                return f"is not among the supported targets, {given}"
        for feature, given in self.features:
            if not feature.compiles_for(target):
                return f"lacks {feature.name} (from {given.origin}), which needs {feature.needs}"
        return None

    def allowed(self, targets: Iterable[CudaTarget]) -> list[CudaTarget]:
        return sorted(target for target in targets if not self.objection(target))

    def admits(self, gpu: Capability) -> bool:
        """Whether the card itself is good enough, whatever the toolkit."""
        return all(gpu >= minimum for minimum, _ in self.minimums) and all(
            feature.is_in(gpu) for feature, _ in self.features
        )

    def feature_beyond(self, toolkit: Toolkit) -> tuple[Feature, SettingValue] | None:
        return next((f for f in self.features if toolkit.release < f[0].first_release), None)


def _stands_for(listed: CudaTarget, target: CudaTarget) -> bool:
    # A plain number in a supported list leaves room for the suffix that a feature needs.
    same_chip = listed.capability.is_same_chip(target.capability)
    return same_chip and listed.suffix in (Suffix.PLAIN, target.suffix)


def best_for(gpu: Capability, allowed: Iterable[CudaTarget]) -> CudaTarget | None:
    """The nearest machine code, else the nearest PTX; a suffix only where nothing else is left."""
    nearest_first = sorted(
        allowed, key=lambda t: (t.capability != gpu, -t.capability.number, t.suffix)
    )
    for target in nearest_first:
        if target.machine_code_runs_on(gpu):
            return target
    for target in nearest_first:
        if target.ptx_runs_on(gpu) and target.capability.is_mainstream:
            return target._replace(machine_code=False)
    return None
