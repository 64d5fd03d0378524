"""Resolving for --cmake-args, when neither the compiler nor the project's languages are known."""

from .. import resolver
from ..base.build import Build
from ..base.system import System
from ..resolver.decide import refuse_warnings
from ..resolver.facts import MLU
from ..resolver.plan import Plan
from ..settings.values import Settings
from .cmake_args import ABOUT_OUR_LIST


def resolve(settings: Settings, system: System) -> Plan:
    """Under `strict`, having no GPU is left for CMake to refuse: the project may need none."""
    build = Build(chooses_cxx_later=True)
    request = resolver.parse_request(settings, build, system)
    facts = resolver.look(request, build, system, resolver.EVERYTHING - {MLU})
    plan = resolver.decide(request._replace(strict=False), facts)
    if request.strict:
        asks_for_gpu = any(asked.implies_use for asked in request.gpus.values())
        refuse_warnings([n for n in plan.notes if asks_for_gpu or n.code not in ABOUT_OUR_LIST])
    return plan
