"""One `run`: answering each compiler that starts, and keeping what there is to say."""

import os
import tempfile
import threading
from collections.abc import Sequence
from functools import partial

from ..base.environment import RUN_SOCKET, Environment
from ..base.notes import Note, ResolveError, internal_error, warning
from ..base.system import System
from ..flags import indirect, kinds
from ..flags.call import Call
from ..flags.line import Line, is_gpu_language
from ..settings import for_cmake
from . import channel, origins, programs
from .channel import PASS, Instruction, Started
from .command import Resolved
from .cpu_rewriter import CpuRewriter
from .gpu_rewriter import GpuRewriter
from .nvcc import NvccRewriter
from .rewriter import Rewrite, Rewriter
from .summary import Compiled, Files, Seen

_BEHIND_SCCACHE = warning(
    "choice-not-reached",
    "sccache starts the compiler where its line cannot be changed, so the flags are the project's",
    "build without sccache, or with ccache",
).about("sccache")


class Session:
    def __init__(self, resolved: Resolved, system: System) -> None:
        self.seen = Seen()
        self._system = system
        self._request = for_cmake.encode(resolved.plan.settings)
        self._lock = threading.Lock()
        self._nvcc = NvccRewriter(resolved, system)
        # The first of these that takes a call has it.
        self._for_gpus: list[Rewriter] = [self._nvcc]
        self._for_gpus += (GpuRewriter(gpu, resolved.plan.settings, system) for gpu in kinds.GPUS)
        self._for_cpu: list[Rewriter] = []
        if resolved.cpu_rules:
            self._for_cpu.append(CpuRewriter(resolved.cpu_rules, resolved.request.cpu.mode, system))

    def on_configure(self, warnings: Sequence[Note]) -> None:
        with self._lock:
            self.seen.has_configured = True
            self.seen.notes += warnings

    def on_start(self, started: Started) -> Instruction:
        with self._lock:
            try:
                return self._instruction_for(started)
            except ResolveError as failure:  # such as a machine file that has gone
                self.seen.notes += failure.notes
                return channel.stop(failure.notes)
            except Exception as crash:  # to go on would build what was not announced
                fault = internal_error(crash, "the command: " + " ".join(started.words)[:400])
                self.seen.notes.append(fault)
                return channel.stop([fault])

    def finish(self) -> Seen:
        """All that was seen so far. A job in the background may yet start a compiler."""
        with self._lock:
            seen, self.seen = self.seen, Seen()
        for files in list(seen.compiled):
            if origins.were_removed(*files):
                del seen.compiled[files]
                seen.has_probed = True
        return seen

    def _instruction_for(self, started: Started) -> Instruction:
        program = programs.compiler_of(started)
        if program is None:
            return self._for_other_program(started)
        self.seen.has_called_nvcc |= program.is_nvcc
        env = Environment(started.env)
        env.pop(RUN_SOCKET, None)
        unchanged = channel.start(started.words, env)
        written = Call.of(started.words[program.first_option :], is_nvcc=program.is_nvcc)
        old = indirect.in_full(written, started.env, partial(_read, started, self._system))
        if old.is_question:
            return unchanged
        if self._is_left_alone(old, started):
            self._keep(old, started, [])
            return unchanged

        new, rewrites = old, []
        for rewriter in self._rewriters_of(old):
            rewrite = rewriter.rewrite(new, program, started)
            if rewrite.errors:
                self.seen.notes += rewrite.errors
                return channel.stop(rewrite.errors)
            rewrites.append(rewrite)
            new = rewrite.edited.call
        self._keep(new, started, rewrites)
        if new == old:
            return unchanged
        words, variables = indirect.put_back(written, old, new, partial(_write, started))
        return channel.start([*started.words[: program.first_option], *words], env | variables)

    def _for_other_program(self, started: Started) -> Instruction:
        if not programs.is_ccache_for_a_wrapper(started) or "CCACHE_DISABLE" in started.env:
            return PASS
        call = Call.of(started.words[1:], is_nvcc=False)
        if origins.is_settled_by_cmake(call, started, self._request, self._system):
            return PASS
        # It would hash one line, and keep the object of another.
        return channel.start(started.words, {**started.env, "CCACHE_DISABLE": "1"})

    def _is_left_alone(self, call: Call, started: Started) -> bool:
        if origins.is_settled_by_cmake(call, started, self._request, self._system):
            return True
        if programs.is_behind_sccache(started, self._system):
            self.seen.notes.append(_BEHIND_SCCACHE)
            return True
        return False

    def _rewriters_of(self, call: Call) -> list[Rewriter]:
        """The GPU's comes first, since it may change the compiler that gets the CPU flags."""
        for rewriter in self._for_gpus:
            if rewriter.takes(call):
                return [rewriter, *self._for_cpu]
        return self._for_cpu

    def _keep(self, call: Call, started: Started, rewrites: Sequence[Rewrite]) -> None:
        for rewrite in rewrites:
            self.seen.has_found_no_gpu |= any(each.code == "no-gpu" for each in rewrite.notes)
            if rewrite.edited.rejection:
                self.seen.rejections.append(rewrite.edited.rejection)
                return
        self._nvcc.remember(call, started)
        if origins.is_probe(call, started):
            self.seen.has_probed = True
            return
        if not call.writes_code:
            return
        self.seen.has_torch_extension |= call.is_torch_extension
        output = started.path_of(call.output) if call.output else ""
        for name, language in call.sources:
            if is_gpu_language(language) and not kinds.gpu_of_language(language).takes(call):
                language = "CXX"
            line = Line("", started.path_of(name), language, kinds.flags_of(call, language))
            files = Files(line.source, output, started.folder)
            self.seen.compiled[files] = Compiled(line, rewrites)


def _read(started: Started, system: System, name: str) -> str | None:
    path = started.path_of(name)
    if path.startswith(("/dev/", "/proc/")):  # what is there differs for each process
        return None
    return system.read_words(path)


def _write(started: Started, text: str) -> str:
    """A response file that lasts as long as the socket beside it."""
    folder = os.path.dirname(started.env[RUN_SOCKET])
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".rsp", delete=False) as file:
        file.write(os.fsencode(text))
    return file.name
