"""What a build's flags are to become, and are judged against."""

import json
from enum import Enum
from typing import NamedTuple

from ..base.build import Purpose, RunsOn
from ..cpu.features import Family, Features
from ..cpu.model import FAMILIES
from ..cuda.model import Driver, TargetGpu
from ..cuda.parse import parse_targets
from ..cuda.plan import CudaPlan
from ..cuda.request import CudaRequest
from ..cuda.targets import Capability, CudaTargets
from ..resolver.plan import Plan
from ..resolver.request import Request
from ..settings.values import Mode


class CpuGoal(NamedTuple):
    family: Family
    features: Features
    flags: tuple[str, ...]  # the one that names the level comes first
    is_chosen: bool = False  # by the user; detection is not a choice
    is_native: bool = False  # it has all that this machine has
    is_ceiling: bool = False  # code above it may not run: for a package, or under cpu-max
    keeps_baseline: bool = False  # a distribution's, which gets none of our flags
    compiler_specific: tuple[str, ...] = ()  # of the flags

    def __str__(self) -> str:
        level = self.family.level_of(self.features)
        extras = self.family.extras(level, self.features)
        if len(extras) > 4:
            return f"{level} with {len(extras)} more features"
        return self.family.describe(self.features)

    def dumps(self) -> str:
        _, _, *rest = self
        return json.dumps([self.family.name, sorted(self.features), *rest])

    @classmethod
    def loads(cls, text: str) -> "CpuGoal":
        family, features, flags, *switches, specific = json.loads(text)
        return cls(FAMILIES[family], frozenset(features), tuple(flags), *switches)._replace(
            compiler_specific=tuple(specific)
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
    )


class GpuChoice(Enum):
    """What the user said."""

    NOTHING = "nothing"
    CARDS = "cards"  # by name, in a machine file, or as `native`
    LIST = "list"
    KEYWORD = "keyword"  # portable, all or all-major


class GpuGoal(NamedTuple):
    targets: CudaTargets  # ours; empty if the toolkit serves none of the cards
    cards: tuple[TargetGpu, ...] = ()  # those that the targets serve, where any are known
    choice: GpuChoice = GpuChoice.NOTHING

    @property
    def is_chosen(self) -> bool:
        return self.choice is not GpuChoice.NOTHING

    @property
    def wanted(self) -> tuple[TargetGpu, ...]:
        """The cards that the build is for. An explicit list stands for a card of each number."""
        if self.choice is not GpuChoice.LIST:
            return self.cards
        chips = dict.fromkeys(target.capability for target in self.targets)
        return tuple(TargetGpu(f"sm_{chip.number}", chip, Driver()) for chip in chips)

    def dumps(self) -> str:
        cards = [(card.label, card.capability.number) for card in self.cards]
        return json.dumps([str(self.targets), cards, self.choice.value])

    @classmethod
    def loads(cls, text: str) -> "GpuGoal":
        listed, cards, choice = json.loads(text)
        gpus = tuple(TargetGpu(label, Capability.of(number), Driver()) for label, number in cards)
        return cls(parse_targets(listed) if listed else CudaTargets(), gpus, GpuChoice(choice))


def gpu_goal(request: CudaRequest, purpose: Purpose, cuda: CudaPlan) -> GpuGoal:
    # The plan has already warned of any card that it leaves out.
    served = (gpu for gpu in cuda.gpus if any(t.runs_on(gpu.capability) for t in cuda.targets))
    cards = tuple(dict.fromkeys(gpu._replace(driver=Driver()) for gpu in served))
    if request.mode is Mode.EXPLICIT:
        choice = GpuChoice.LIST
    elif not request.mode.detects:
        choice = GpuChoice.KEYWORD
    elif cards and (request.mode is Mode.NATIVE or request.cards or purpose.is_described):
        choice = GpuChoice.CARDS
    else:
        choice = GpuChoice.NOTHING
    return GpuGoal(cuda.targets, cards, choice)
