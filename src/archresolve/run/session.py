"""One `run`: answering each compiler that starts, and keeping what there is to say."""

import os
import tempfile
import threading
from collections.abc import Sequence
from functools import partial

from ..base.environment import RUN_SOCKET, Environment
from ..base.notes import Note, internal_error, warning
from ..base.system import System
from ..cuda.parse import known_targets
from ..flags import call_rules, gpu_options, indirect
from ..flags.call import Call
from ..flags.call_rules import Edited
from ..flags.line import Line
from ..resolver import provisional
from ..settings import for_cmake
from . import channel, origins, programs
from .channel import PASS, Started, Verdict
from .command import Resolved
from .goals import ForGpu, Goals
from .programs import Program
from .summary import Compiled, Files, Seen

_BEHIND_SCCACHE = warning(
    "choice-not-reached",
    "sccache starts the compiler where its line cannot be changed, so the flags are the project's",
    "build without sccache, or with ccache",
)


class Session:
    def __init__(self, resolved: Resolved, system: System) -> None:
        self.seen = Seen()
        self._resolved, self._system = resolved, system
        self._request = for_cmake.encode(resolved.plan.settings)
        self._goals = Goals(resolved, system)
        self._separable: dict[str, list[str]] = {}  # each such object's options for its targets
        self._lock = threading.Lock()

    def on_configure(self, warnings: Sequence[Note]) -> None:
        with self._lock:
            self.seen.has_configured = True
            self.seen.notes += warnings

    def on_start(self, started: Started) -> Verdict:
        with self._lock:
            try:
                return self._verdict(started)
            except Exception as crash:  # to go on would build what was not announced
                fault = internal_error(crash, "the command: " + " ".join(started.words)[:400])
                self.seen.notes.append(fault)
                return channel.stop([fault])

    def finish(self) -> Seen:
        """All that was seen so far. A job in the background may yet start a compiler."""
        with self._lock:
            seen, self.seen = self.seen, Seen()
        for files in [files for files in seen.files if origins.were_removed(*files)]:
            del seen.files[files]
            seen.has_probed = True
        return seen

    def _verdict(self, started: Started) -> Verdict:
        program = programs.compiler_of(started)
        if program is None:
            return self._for_other_program(started)
        env = Environment({name: v for name, v in started.env.items() if name != RUN_SOCKET})
        written = Call.of(started.words[program.first_option :], is_nvcc=program.is_nvcc)
        old = indirect.in_full(written, started.env, partial(_read, started, self._system))
        self.seen.has_called_nvcc |= program.is_nvcc
        unchanged = channel.start(started.words, env)
        if old.is_question:
            return unchanged
        if origins.is_settled_by_cmake(old, started, self._request, self._system):
            self._keep(old, started, Compiled())
            return unchanged
        if programs.is_behind_sccache(started, self._system):
            self.seen.notes.append(_BEHIND_SCCACHE)
            self._keep(old, started, Compiled())
            return unchanged

        for_gpu = self._goals.for_gpu(program, old, started) if program.is_nvcc else ForGpu()
        if old.is_for_hip:
            for_gpu = self._goals.for_hip(program, started)
        if for_gpu.errors:
            self.seen.notes += for_gpu.errors
            return channel.stop(for_gpu.errors)
        new = self._rewritten(program, old, started, for_gpu)
        if new == old:
            return unchanged
        words, variables = indirect.put_back(written, old, new, partial(_write, started))
        return channel.start([*started.words[: program.first_option], *words], env | variables)

    def _for_other_program(self, started: Started) -> Verdict:
        if not programs.is_ccache_for_a_wrapper(started) or "CCACHE_DISABLE" in started.env:
            return PASS
        call = Call.of(started.words[1:], is_nvcc=False)
        if origins.is_settled_by_cmake(call, started, self._request, self._system):
            return PASS
        # It would hash one line, and keep the object of another.
        return channel.start(started.words, {**started.env, "CCACHE_DISABLE": "1"})

    def _rewritten(self, program: Program, call: Call, started: Started, for_gpu: ForGpu) -> Call:
        host = self._new_host_compiler(call, started, for_gpu)
        if host:
            call = call.with_first(["-ccbin", host])
        on_gpu = self._on_gpu(call, started, for_gpu)
        on_cpu, cpu, notes = Edited(on_gpu.call), self._resolved.cpu_goal, list(for_gpu.notes)
        if cpu and call_rules.has_cpu_work(cpu) and call.cpu.is_for(cpu.family):
            cpu, said = self._goals.for_cpu(program, call, started, cpu)
            notes += said
        if cpu:
            defaults = " ".join(self._resolved.plan.cpu.replaces).split()
            on_cpu = call_rules.for_cpu(on_gpu.call, cpu, defaults)
        if on_gpu.rejection:
            self.seen.rejections.append(on_gpu.rejection)
        self.seen.has_found_no_gpu |= any(each.code == "no-gpu" for each in notes)
        if not on_gpu.uses_ours:
            notes = [each for each in notes if each.code not in provisional.ABOUT_OUR_LIST]
        compiled = Compiled(
            changes=tuple(
                filter(None, [on_gpu.change, on_cpu.change, host and f"added -ccbin {host}"])
            ),
            notes=(*notes, *on_gpu.notes),
            has_cpu_goal=cpu is not None,
            uses_our_cpu=on_cpu.uses_ours,
            gpu_goal=for_gpu.goal,
            hip_goal=for_gpu.hip_goal,
            toolkit=for_gpu.plan.toolkit if for_gpu.plan else None,
        )
        if not on_gpu.rejection:
            self._keep(on_cpu.call, started, compiled)
        return on_cpu.call

    def _new_host_compiler(self, call: Call, started: Started, for_gpu: ForGpu) -> str:
        """nvcc does not read CUDAHOSTCXX, which the plan took to be in force."""
        if not call.is_nvcc or call.host_compiler or started.env.get("NVCC_CCBIN"):
            return ""
        switched = for_gpu.plan.host_compiler if for_gpu.plan else ""
        return switched or self._system.env.chosen("CUDAHOSTCXX")

    def _on_gpu(self, call: Call, started: Started, for_gpu: ForGpu) -> Edited:
        if for_gpu.hip and for_gpu.hip_goal:
            return call_rules.for_hip(call, for_gpu.hip_goal, for_gpu.hip)
        plan, goal = for_gpu.plan, for_gpu.goal
        if not (plan and plan.toolkit and goal):
            return Edited(call)
        paths = (_path(started, name) for name in call.inputs)
        linked = {tuple(self._separable[path]) for path in paths if path in self._separable}
        if len(linked) == 1 and not call.sources and not gpu_options.is_lto(call.gpu_flags):
            return Edited(call_rules.with_targets(call, linked.pop()))
        torch_list = self._system.env.chosen("TORCH_CUDA_ARCH_LIST").replace(";", " ").split()
        if torch_list and not goal.is_chosen:
            own = known_targets(word.removesuffix("+PTX") for word in torch_list)
            if own and {t.name for t in own} == {t.name for t in call.gpu.targets}:
                return Edited(call)  # the user's choice, by way of torch
        return call_rules.for_gpu(call, goal, plan.toolkit)

    def _keep(self, call: Call, started: Started, compiled: Compiled) -> None:
        if call.is_nvcc and call.output and gpu_options.is_separable(call.gpu_flags):
            named = (option for option in call.options if option.names_targets)
            self._separable[_path(started, call.output)] = [w for o in named for w in o.words]
        if origins.is_probe(call, started):
            self.seen.has_probed = True
            return
        if not call.writes_code:
            return
        self.seen.has_torch_extension |= call.is_torch_extension
        for name, language in call.sources:
            if language == "CUDA" and not call.is_nvcc:
                language = "CXX"  # clang's targets are neither changed nor spoken of
            flags = f"{call.cpu_flags} {call.gpu_flags if language == 'CUDA' else call.hip_flags}"
            line = Line("", _path(started, name), language, flags)
            output = _path(started, call.output) if call.output else ""
            self.seen.files[Files(line.source, output, started.folder)] = line, compiled


def _read(started: Started, system: System, name: str) -> str | None:
    path = _path(started, name)  # what is under /dev and /proc differs for each process
    return None if path.startswith(("/dev/", "/proc/")) else system.read_words(path)


def _write(started: Started, text: str) -> str:
    """A response file that lasts as long as the socket beside it."""
    folder = os.path.dirname(started.env[RUN_SOCKET])
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".rsp", delete=False) as file:
        file.write(os.fsencode(text))
    return file.name


def _path(started: Started, name: str) -> str:
    return os.path.normpath(os.path.join(started.folder, name))
