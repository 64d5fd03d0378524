"""The goal for each compiler that a build turns out to call. Each is asked once."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build, GpuBuild
from ..base.notes import Note, ResolveError, note, warning
from ..base.system import System
from ..cpu import compiler
from ..cpu.flags import Flags
from ..cpu.model import Compiler
from ..cuda.plan import CudaPlan
from ..flags.call import Call
from ..flags.goal import CpuGoal, GpuGoal, gpu_goal
from ..flags.hip_rules import HipGoal, chose_hip, hip_goal
from ..hip.plan import HipPlan
from ..settings.values import Mode, Rank, Settings, SettingValue
from . import for_torch
from .channel import Started
from .command import Resolved
from .programs import Program, on_path_of

_ALLOWED_ANYWAY = {"-allow-unsupported-compiler", "--allow-unsupported-compiler"}


class ForCpu(NamedTuple):
    goal: CpuGoal | None  # None: its flags are left alone
    notes: Sequence[Note] = ()


class ForGpu(NamedTuple):
    plan: CudaPlan | None = None
    goal: GpuGoal | None = None  # None: its targets are left alone
    notes: Sequence[Note] = ()
    errors: Sequence[Note] = ()  # why it cannot build what the user chose
    hip: HipPlan | None = None
    hip_goal: HipGoal | None = None


class Goals:
    def __init__(self, resolved: Resolved, system: System) -> None:
        self._resolved, self._system = resolved, system
        self._for_cpu: dict[tuple[str, ...], ForCpu] = {}
        self._for_gpu: dict[tuple[str, ...], ForGpu] = {}

    def for_cpu(self, program: Program, call: Call, started: Started, goal: CpuGoal) -> ForCpu:
        """With the flags that this compiler, or this nvcc's host compiler, has confirmed."""
        if program.is_nvcc:
            path = _host_compiler(call, started)
            if path is None:
                return ForCpu(None)  # nvcc will say so
            program = Program(path, 1, is_nvcc=False)
        target = [str(o).split() for o in call.options if o.value_of(("--target", "-target"))]
        arguments = target[-1] if target else []
        key = (program.identity, *arguments)
        if key not in self._for_cpu:
            command = (program.path, *arguments)
            self._for_cpu[key] = self._confirm(command, goal, self._system_of(started.env))
        return self._for_cpu[key]

    def for_gpu(self, program: Program, call: Call, started: Started) -> ForGpu:
        """The plan again, for the toolkit and the host compiler that the build really uses."""
        host = call.host_compiler and (_host_compiler(call, started) or "")
        torch = (
            for_torch.release_of(self._resolved.for_torch.torch) if call.is_torch_extension else ""
        )
        key = (program.identity, host, torch)
        if key not in self._for_gpu:
            origin = "CC" if call.host_compiler == started.env.get("CC") else "-ccbin"
            flags = " ".join(_ALLOWED_ANYWAY.intersection(call.words))
            build = GpuBuild(is_used=True, host=host, flags=flags, torch_release=torch)
            build = build._replace(host_origin=origin) if host else build
            self._for_gpu[key] = self._plan(program.path, build, self._system_of(started.env))
        return self._for_gpu[key]

    def for_hip(self, program: Program, started: Started) -> ForGpu:
        """The plan again, for the clang that the build really uses."""
        key = (program.identity,)
        if key not in self._for_gpu:
            self._for_gpu[key] = self._hip_plan(program.path, self._system_of(started.env))
        return self._for_gpu[key]

    def _hip_plan(self, clang: str, system: System) -> ForGpu:
        build = Build(gpus={"hip": GpuBuild(is_used=True, compiler=clang)})
        settings = Settings(self._resolved.plan.settings)
        request = resolver.parse_request(settings, build, system)._replace(strict=False)
        try:
            plan = resolver.decide(request, resolver.look(request, build, system, ["hip"]))
        except ResolveError as failure:
            if chose_hip(request):
                return ForGpu(errors=failure.notes)
            return ForGpu(notes=[each._replace(severity="warning") for each in failure.notes])
        # The line may name the device libraries itself, as hipcc's does.
        notes = [each for each in plan.notes if each.code != "no-device-libraries"]
        return ForGpu(notes=notes, hip=plan.hip, hip_goal=plan.hip and hip_goal(request, plan.hip))

    def _system_of(self, env: Mapping[str, str]) -> System:
        """The request is that of `run`, but a compiler may need the build's own search paths."""
        paths = {
            name: env[name] for name in ("PATH", "LD_LIBRARY_PATH", "ROCM_PATH") if name in env
        }
        return System({**self._system.env, **paths})

    def _confirm(self, command: tuple[str, ...], goal: CpuGoal, system: System) -> ForCpu:
        try:
            found = compiler.identify(command, system)._replace(language="c")
            if found.family != goal.family.name:
                message = f"{found} builds for {found.family}, so its flags are left alone"
                fix = f"none needed, unless it should build for {goal}"
                return ForCpu(None, [note("cpu-family-mismatch", message, fix)])
            flags = self._flags_for(found, goal, system)
        except ResolveError as failure:
            message = f"{failure.notes[0].message}\nIts flags are left alone."
            return ForCpu(None, [warning("choice-not-reached", message, "use another compiler")])
        notes = []
        if dropped := goal.family.ordered(goal.features - flags.features):
            message = f"{found} or its assembler cannot use {', '.join(dropped)}; building without"
            report = warning if self._resolved.request.cpu.mode is Mode.EXPLICIT else note
            notes.append(report("cpu-features-dropped", message, "use a newer compiler"))
        return ForCpu(goal._replace(flags=flags.options), notes)

    def _flags_for(self, found: Compiler, goal: CpuGoal, system: System) -> Flags:
        if self._resolved.request.cpu.mode is Mode.FLAGS:
            try:
                compiler.features_of(found, goal.family, goal.flags, "CXXFLAGS", system)
                return Flags(goal.family.level_of(goal.features), goal.features, goal.flags)
            except ResolveError:  # it lacks that name, and may still have the features
                pass
        tuning = tuple(flag for flag in goal.flags if flag.startswith("-mtune="))
        native = compiler.Native(tuning, goal.compiler_specific)
        return compiler.try_flags(goal.features, goal.family, [found], native, system)

    def _plan(self, nvcc: str, gpu_build: GpuBuild, system: System) -> ForGpu:
        others = [value for value in self._resolved.plan.settings if value.setting != "nvcc"]
        settings = Settings([*others, SettingValue("nvcc", nvcc, Rank.BUILD_VARIABLE, "the build")])
        build = Build(gpus={"cuda": gpu_build})
        request = resolver.parse_request(settings, build, system)._replace(strict=False)
        asked = request.gpus["cuda"]
        if asked.mode is Mode.OFF:
            return ForGpu()
        try:
            facts = resolver.look(request, build, system, ["cuda"])
            plan = resolver.decide(request, facts)
        except ResolveError as failure:
            if asked.mode is not Mode.AUTO or asked.cards or request.machines:
                return ForGpu(errors=failure.notes)
            return ForGpu(notes=[each._replace(severity="warning") for each in failure.notes])
        if plan.cuda is None:
            return ForGpu(notes=plan.notes)
        notes = [*plan.notes, *self._if_not_the_named(plan.cuda)]
        return ForGpu(plan.cuda, gpu_goal(asked, facts.purpose, plan.cuda), notes)

    def _if_not_the_named(self, called: CudaPlan) -> list[Note]:
        named, wanted = self._resolved.request.gpus["cuda"].nvcc, self._resolved.plan.cuda
        if not (named and wanted and wanted.toolkit and called.toolkit):
            return []
        if wanted.toolkit.release == called.toolkit.release or named.rank is Rank.BUILD_ENVIRONMENT:
            return []
        message = f"the build calls {called.toolkit} at {called.toolkit.compiler}, and not {named}"
        fix = "name the toolkit in the project's own variable, such as NVCC or CUDA_PATH"
        return [warning("choice-not-reached", message, fix)]


def _host_compiler(call: Call, started: Started) -> str | None:
    named = call.host_compiler or started.env.get("NVCC_CCBIN") or "gcc"
    return on_path_of(started, named) or on_path_of(started, os.path.join(named, "gcc"))
