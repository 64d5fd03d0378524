"""What a build's CPU flags are to become, and are judged against."""

from typing import NamedTuple

from ...base.build import Purpose, RunsOn
from ...base.fields import required, words
from ...cpu.features import Family, Features
from ...cpu.model import FAMILIES
from ...resolver.plan import Plan
from ...resolver.request import Request
from ...settings.values import Mode


class CpuGoal(NamedTuple):
    family: Family
    features: Features
    flags: tuple[str, ...]  # the one that names the level comes first
    is_chosen: bool = False  # by the user; detection is not a choice
    is_native: bool = False  # it has all that this machine has
    is_ceiling: bool = False  # code above it may not run: for a package, or under cpu-max
    keeps_baseline: bool = False  # a distribution's, which gets none of our flags
    compiler_specific: tuple[str, ...] = ()  # of the flags
    exported: tuple[str, ...] = ()  # flags from a tool such as conda; they go the way of `native`
    is_open: bool = False  # the project keeps its own flags, and no machine is aimed at

    def __str__(self) -> str:
        return self.in_words(self.features)

    @property
    def machines(self) -> str:
        if self.is_native:
            return "this machine's CPU"
        return self.any_cpu_with(self.features)

    def in_words(self, features: Features) -> str:
        family = self.family
        level = family.level_of(features)
        extras = family.extras(level, features)
        implied: set[str] = set()
        for name in extras:
            implied |= family.with_needs([name]) - {name}
        highest = [name for name in extras if name not in implied]
        if len(highest) <= 4:
            return "+".join([level, *highest])
        return f"{level} with {len(extras)} more features"

    def any_cpu_with(self, features: Features) -> str:
        words = self.in_words(features)
        return f"any CPU that has {words}" if " " in words else f"any {words} CPU"

    @property
    def changes_calls(self) -> bool:
        """In a build for this machine that nobody chose, `native` is right as it is."""
        return self.is_chosen or not self.is_native

    def to_data(self) -> dict[str, object]:
        return {
            "family": self.family.name,
            "features": sorted(self.features),
            "flags": self.flags,
            "is_chosen": self.is_chosen,
            "is_native": self.is_native,
            "is_ceiling": self.is_ceiling,
            "keeps_baseline": self.keeps_baseline,
            "is_open": self.is_open,
        }

    @classmethod
    def from_data(cls, data: object) -> "CpuGoal":
        return cls(
            FAMILIES[required(data, "family", str)],
            frozenset(words(data, "features")),
            words(data, "flags"),
            is_chosen=required(data, "is_chosen", bool),
            is_native=required(data, "is_native", bool),
            is_ceiling=required(data, "is_ceiling", bool),
            keeps_baseline=required(data, "keeps_baseline", bool),
            is_open=required(data, "is_open", bool),
        )


def cpu_goal(request: Request, purpose: Purpose, plan: Plan) -> CpuGoal | None:
    """None where the CPU flags are left alone."""
    cpu = plan.cpu
    if cpu.family is None:
        return None
    is_described = purpose.is_described and any(machine.cpu for machine in plan.fleet.machines)
    is_chosen = request.cpu.mode is not Mode.AUTO or is_described
    is_package = purpose.runs_on in (RunsOn.PACKAGE_USERS, RunsOn.DISTRIBUTION_USERS)
    return CpuGoal(
        cpu.family,
        cpu.feature_set,
        cpu.options,
        is_chosen,
        cpu.is_native,
        is_ceiling=is_package or bool(request.cpu.maximums),
        keeps_baseline=purpose.runs_on is RunsOn.DISTRIBUTION_USERS and not is_chosen,
        compiler_specific=cpu.compiler_specific,
        exported=cpu.replaces,
    )
