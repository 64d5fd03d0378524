"""For archresolve_cuda_sources()."""

from collections.abc import Sequence
from typing import NamedTuple

from ...base.notes import Note, warning
from ...base.system import System
from ...cuda import advice
from ...cuda.limits import Limits
from ...cuda.parse import parse_targets
from ...cuda.plan import CudaPlan
from ...cuda.request import parse_limits
from ...cuda.targets import CudaTargets
from ...cuda.toolkit import Toolkit
from ...cuda.toolkit_search import ToolkitSearch
from ...resolver.decide import refuse_warnings
from ...settings.table import is_on
from ...settings.values import Rank, Settings, SettingValue
from ..context import Context
from ..reply import Answered


class Query(NamedTuple):
    context: Context
    architectures: str  # the target's


class Reply(NamedTuple):
    architectures: Sequence[str]
    sms: Sequence[int]


def answer(query: Query, system: System) -> Answered:
    toolkit = ToolkitSearch(None, query.context.gpus["cuda"], system).first()
    settings = query.context.settings(system.env)
    limits = parse_limits(Settings(v for v in settings.values if v.rank is Rank.CMAKE_ARGUMENT))
    listed = SettingValue("cuda", query.architectures, Rank.BUILD_VARIABLE, "CUDA_ARCHITECTURES")
    of_target = listed.parse(parse_targets)
    targets = CudaPlan(of_target, "", toolkit).within(limits)
    notes = _beyond_the_toolkit(of_target, limits, toolkit) if toolkit else []
    if is_on(settings, "strict"):
        refuse_warnings(notes)
    return Answered(Reply(targets.architectures, targets.sms), notes)


def _beyond_the_toolkit(targets: CudaTargets, limits: Limits, toolkit: Toolkit) -> list[Note]:
    beyond = limits.feature_beyond(toolkit)
    if beyond is None:
        return []
    feature, _ = beyond
    if not any(feature.is_in(target.capability) for target in targets):
        return []
    message = f"the {feature.name} sources are left out, since {toolkit} cannot build them"
    fix = advice.install(feature.first_release, or_newer=True)
    return [warning("toolkit-lacks-feature", message, fix).about(feature.name)]
