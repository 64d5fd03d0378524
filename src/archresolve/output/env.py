"""The plan as environment variables, each marked as ours so that it is not taken for a choice."""

import shlex
from collections.abc import Mapping

from ..base.environment import EXPORT_MARK
from ..cuda.plan import CudaPlan
from ..resolver.plan import Plan
from .projects import torch


def cuda_variables(cuda: CudaPlan | None, for_torch: CudaPlan | None) -> dict[str, str]:
    variables = {}
    if cuda:
        variables["CUDAARCHS"] = str(cuda.targets)
        if cuda.toolkit and cuda.toolkit.compiler:
            variables["CUDACXX"] = cuda.toolkit.compiler
        if cuda.host_compiler:
            variables["CUDAHOSTCXX"] = cuda.host_compiler
    if for_torch:
        variables["TORCH_CUDA_ARCH_LIST"] = torch.arch_list(for_torch)
        if for_torch.toolkit and for_torch.toolkit.must_be_announced:
            variables["CUDA_HOME"] = for_torch.toolkit.root
    return variables


def with_marks(variables: Mapping[str, str], env: Mapping[str, str]) -> dict[str, str]:
    """A value that the user set stays theirs, so it is left unmarked."""
    ours = {name: value for name, value in variables.items() if env.get(name) != value}
    return {**variables, **{EXPORT_MARK + name: value for name, value in ours.items()}}


def render(plan: Plan, for_torch: CudaPlan | None, env: Mapping[str, str]) -> str:
    """For `eval` in a POSIX shell. Doing that twice adds nothing."""
    variables = with_marks(cuda_variables(plan.cuda, for_torch), env)
    mark, flags = EXPORT_MARK + "CPU_FLAGS", " ".join(plan.cpu.flags)
    for name in ("CFLAGS", "CXXFLAGS"):
        own = env.get(name, "").replace(env.get(mark, ""), "").strip()
        if flags and flags not in own:
            variables[name], variables[mark] = f"{own} {flags}".strip(), flags
    return "\n".join(f"export {name}={shlex.quote(value)}" for name, value in variables.items())
