"""The reply that an unedited project gets before it can read a list or test a flag."""

from collections.abc import Sequence

from .. import resolver
from ..base.notes import Note, ResolveError
from ..base.system import System
from ..flags.goal import GpuGoal, cpu_goal, gpu_goal
from ..output.projects import torch
from ..resolver import provisional
from ..resolver.facts import CPU
from ..resolver.plan import Plan
from ..resolver.request import Request
from ..settings.values import Mode, Rank
from . import leniency, project_options, unedited_hip
from .calls import guard_files
from .query import Query
from .reply import Reply

_CMAKES_OWN = (Rank.BUILD_VARIABLE, Rank.BUILD_ENVIRONMENT)


def early(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    """Until CUDA is enabled, an error about it waits. So does one about the CPU, to the end."""
    query = query._replace(uses_cuda=query.uses_cuda or project_options.will_use_cuda(query))
    build = query.build()._replace(has_native=True)  # the CPU flags are only for such projects
    request = resolver.parse_request(query.settings(system.env), build, system)
    try:
        outcome = leniency.resolve(request, build, system, query.parts)
    except ResolveError:
        outcome = leniency.resolve(request, build, system, set(query.parts) - {CPU})
    plan, purpose = outcome.plan, outcome.facts.purpose
    may_go_on = outcome.is_only_about_this_card(request) and not query.projects_list_is_native
    if outcome.gpu_failure and query.cuda_is_required and not may_go_on:
        raise outcome.gpu_failure

    asked = request.gpus["cuda"]
    cpu = cpu_goal(request, purpose, plan)
    gpu = gpu_goal(asked, purpose, plan.cuda) if plan.cuda else None
    projects = project_options.for_each_project(
        query, plan, cpu, gpu, system.env, strict=request.strict
    )
    reply = guard_files(query, system)[0] if request.guard and query.cxx else Reply()
    reply = reply.with_plan(plan)._replace(
        guard=request.guard,
        cuda_is_off=asked.mode is Mode.OFF and asked.chosen_by.rank not in _CMAKES_OWN,
        users_flags=query.flags_of_user(),
        projects=list(projects),
        option_record=project_options.early_record(query),
    )
    if cpu and (cpu.is_chosen or not query.has_users_cpu_option):
        replacement = "" if cpu.keeps_baseline else " ".join(cpu.flags)
        reply = reply._replace(
            replaces_native=True, changes_checks=not cpu.is_native, native_replacement=replacement
        )
    if gpu:
        reply = _with_list(reply, query, request, plan, gpu, system)
    if "requires" in query.parts:  # the first project()
        reply = unedited_hip.with_list(reply, request, build, system)
    about_compilers = (*provisional.SWITCHES, "host-refused", "broken-compiler")
    notes = [note for note in plan.notes if note.code in about_compilers]
    return reply, notes if query.cuda_is_required else []


def _with_list(
    reply: Reply, query: Query, request: Request, plan: Plan, goal: GpuGoal, system: System
) -> Reply:
    asked = request.gpus["cuda"]
    offered = goal.targets.names
    if asked.mode is Mode.EXPLICIT and asked.chosen_by.rank is Rank.BUILD_VARIABLE:
        offered = asked.chosen_by.text  # the project sees the user's own words, as without us
    is_known = (bool(goal.cards) or goal.is_chosen) and not query.has_users_gpu_option
    reply = reply._replace(cuda_offered=offered, cuda_defines_early=is_known)
    if plan.cuda and is_known and (goal.is_chosen or not system.env.chosen("TORCH_CUDA_ARCH_LIST")):
        reply = reply._replace(torch_list=torch.arch_list(plan.cuda))
    return reply
