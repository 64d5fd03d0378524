"""What archresolve knows of one project."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...cpu.plan import CpuPlan
from ...cuda.plan import CudaPlan
from ...hip.plan import HipPlan
from ...resolver.plan import Plan

Options = Mapping[str, str]


class Spelling(NamedTuple):
    """Options for the versions of a project that have a line which matches, in one of its files."""

    options: Options
    file: str = ""  # from the folder of its project(); empty for any version
    pattern: str = ""  # as CMake reads a regular expression


class Choice(NamedTuple):
    """How a project chooses for one kind of hardware."""

    hardware: str
    group: str
    switch: str = ""
    environment: str = ""
    spellings: Sequence[Spelling] = ()  # for the plan; the first that suits the project counts
    has_too_many: bool = False  # the plan has more architectures than the project takes
    hides_cmakes_list: bool = False


class Entry(NamedTuple):
    """A group is a regular expression for every option by which a user could make that choice."""

    name: str  # in its project()
    cuda: Callable[[CudaPlan], Options | Sequence[Spelling]] | None = None
    cuda_group: str = ""
    cuda_switch: str = ""  # the option that turns CUDA on; empty if it cannot be read that early
    cuda_environment: str = ""  # a variable of the group that is read from the environment
    takes_one_architecture: bool = False
    prefers_cmakes_list: bool = False  # to its own option, and misreads it; so it is shown none
    hip: Callable[[HipPlan], Options] | None = None
    hip_group: str = ""
    hip_switch: str = ""
    cpu: Callable[[CpuPlan], Options] | None = None
    cpu_group: str = ""
    detects_cpu: bool = True  # left alone, it builds for this machine

    def choices(self, plan: Plan | None = None) -> Iterator[Choice]:
        """One for each kind of hardware that it has options for, with their values for a plan."""
        if self.cuda:
            choice = Choice("cuda", self.cuda_group, self.cuda_switch, self.cuda_environment)
            if plan and plan.cuda:
                has_too_many = self.takes_one_architecture and len(plan.cuda.sms) > 1
                choice = choice._replace(
                    spellings=_spellings(self.cuda(plan.cuda)),
                    has_too_many=has_too_many,
                    hides_cmakes_list=self.prefers_cmakes_list,
                )
            yield choice
        if self.hip:
            choice = Choice("hip", self.hip_group, self.hip_switch)
            if plan and plan.hip:
                choice = choice._replace(spellings=_spellings(self.hip(plan.hip)))
            yield choice
        if self.cpu:
            choice = Choice("cpu", self.cpu_group)
            if plan and plan.cpu.family:
                choice = choice._replace(spellings=_spellings(self.cpu(plan.cpu)))
            yield choice


def _spellings(given: Options | Sequence[Spelling]) -> Sequence[Spelling]:
    if not isinstance(given, Mapping):
        return given
    return [Spelling(given)] if given else []


def plain_numbers(cuda: CudaPlan) -> str:
    """With no suffix and no -real, for a project that does sums with them."""
    return ";".join(map(str, cuda.targets.sms))


def as_cmake_list(cuda: CudaPlan) -> Options:
    """For a project that reads CMake's own variable."""
    return {"CMAKE_CUDA_ARCHITECTURES": cuda.targets.names}


def first_fitting(needs_of: Mapping[str, str], cpu: CpuPlan) -> str:
    """The first of a project's levels whose features the plan has. Empty if there is none."""
    for name, needs in needs_of.items():
        if cpu.feature_set.issuperset(needs.split()):
            return name
    return ""


def on_or_off(is_on: bool) -> str:
    return "ON" if is_on else "OFF"
