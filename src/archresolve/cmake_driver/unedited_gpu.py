"""An unedited project's GPU targets: editing them, and saying what was done."""

from collections.abc import Sequence

from ..base.environment import Environment
from ..base.notes import setting, warning
from ..cuda.limits import Limits
from ..cuda.plan import CudaPlan
from ..cuda.targets import CudaTargets
from ..flags import judge
from ..flags.goal import GpuGoal
from ..flags.text import is_true
from . import other_builds
from .gpu_edits import GpuEdits
from .project import Project
from .query import CMakeTarget, Query
from .reply import Said


def apply(
    project: Project,
    targets: Sequence[CMakeTarget],
    query: Query,
    limits: Limits,
    plan: CudaPlan,
    goal: GpuGoal,
    env: Environment,
) -> Said:
    status, cache = [], {entry.name: entry.value for entry in query.cache}
    is_users = query.has_users_gpu_option
    if is_true(cache.get("Torch_DIR", "")):
        in_environment = bool(env.chosen("TORCH_CUDA_ARCH_LIST")) and not goal.is_chosen
        is_users = is_users or in_environment or "TORCH_CUDA_ARCH_LIST" in cache
        if query.torch_list:
            status.append(f"torch gets TORCH_CUDA_ARCH_LIST={query.torch_list}")
    uses_ours, notes = False, []
    if plan.toolkit and query.uses_cuda:
        # An option of the project's that the user set is their choice, so its lists stay.
        edits = GpuEdits(project, GpuGoal(goal.targets) if is_users else goal, plan.toolkit)
        offered = [each.replace(",", ";") for each in query.offered_architectures]
        may_derive = query.has_read_our_list or query.has_our_gpu_option
        edits.apply(targets, [*offered, query.default_architectures], may_derive=may_derive)
        uses_ours, notes = edits.uses_ours, edits.notes

    lines = list(project.built_lines(targets))
    if not env.is_under_run:  # which is yet to rewrite them
        lines += other_builds.findcuda_lines(project)
    main = judge.main_list(lines, goal.wanted)
    if not main or not main[0].gpu:
        return Said([], notes, uses_ours)
    built = main[0].gpu
    for target in built.targets:
        if objection := limits.objection(target):
            message = f"{target} (from {main[0].target}) {objection}"
            notes.append(warning("list-breaks-limit", message, setting("cuda", "native")))
            break
    if is_users:
        why = "from your value of the project's option"
    elif built.targets.sms == goal.targets.sms:
        why = plan.reason
    elif goal.is_chosen:
        why = f"the project's nearest, {plan.reason}"
    else:
        why = "the project's own choice"
    status.append(f"CUDA {built.keyword or CudaTargets(sorted(built.targets))} ({why})")
    return Said(status, notes, uses_ours)
