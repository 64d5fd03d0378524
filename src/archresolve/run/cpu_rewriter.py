"""The CPU flags of each call, as far as its compiler has confirmed them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, ResolveError, note, warning
from ..base.system import System
from ..cpu import compiler
from ..cpu.flags import Flags
from ..cpu.model import Compiler
from ..flags.call import Call
from ..flags.cpu.calls import options_of
from ..flags.cpu.hardware import NAME, CpuRules
from ..flags.protocol import EditedCall
from ..settings.values import Mode
from . import nvcc
from .channel import Started
from .programs import Program
from .rewriter import Rewrite, system_for


class _Confirmed(NamedTuple):
    flags: tuple[str, ...] | None  # None: this compiler's flags are left alone
    notes: Sequence[Note] = ()


class CpuRewriter:
    def __init__(self, rules: CpuRules, mode: Mode, system: System) -> None:
        self._rules, self._goal, self._mode, self._system = rules, rules.goal, mode, system
        self._confirmed: dict[tuple[str, ...], _Confirmed] = {}

    def takes(self, call: Call) -> bool:
        return True

    def rewrite(self, call: Call, program: Program, started: Started) -> Rewrite:
        if not self._goal.changes_calls or not options_of(call).is_for(self._goal.family):
            return Rewrite(EditedCall(call), self._rules)
        flags, notes = self._confirmed_for(call, program, started)
        if flags is None:
            return Rewrite(EditedCall(call), notes=notes)
        confirmed = self._rules._replace(goal=self._goal._replace(flags=flags))
        return Rewrite(confirmed.rewrite_call(call), self._rules, notes)

    def _confirmed_for(self, call: Call, program: Program, started: Started) -> _Confirmed:
        if program.is_nvcc:
            path = nvcc.host_compiler(call, started)
            if path is None:
                return _Confirmed(None)  # nvcc will say so
            program = Program(path, 1, is_nvcc=False)
        target: Sequence[str] = ()
        for option in call.options:
            if option.value_of(("--target", "-target")):
                target = option.words
        key = (program.identity, *target)
        if key not in self._confirmed:
            system = system_for(started, self._system)
            self._confirmed[key] = self._confirm((program.path, *target), system)
        return self._confirmed[key]

    def _confirm(self, command: tuple[str, ...], system: System) -> _Confirmed:
        goal, subject = self._goal, (NAME, " ".join(command))
        try:
            found = compiler.identify(command, system)._replace(language="c")
            if found.family != goal.family.name:
                message = f"{found} builds for {found.family}, so its flags are left alone"
                fix = f"none needed, unless it should build for {goal}"
                return _Confirmed(None, [note("cpu-family-mismatch", message, fix).about(*subject)])
            flags = self._flags_for(found, system)
        except ResolveError as failure:
            message = f"{failure.notes[0].message}\nIts flags are left alone."
            unreached = warning("choice-not-reached", message, "use another compiler")
            return _Confirmed(None, [unreached.about(*subject)])
        dropped = goal.family.ordered(goal.features - flags.features)
        if not dropped:
            return _Confirmed(flags.options)
        message = f"{found} or its assembler cannot use {', '.join(dropped)}; building without"
        report = warning if self._mode is Mode.EXPLICIT else note
        lack = report("cpu-features-dropped", message, "use a newer compiler")
        return _Confirmed(flags.options, [lack.about(*subject)])

    def _flags_for(self, found: Compiler, system: System) -> Flags:
        goal = self._goal
        if self._mode is Mode.FLAGS:
            try:
                compiler.features_of(found, goal.family, goal.flags, "CXXFLAGS", system)
                return Flags(goal.family.level_of(goal.features), goal.features, goal.flags)
            except ResolveError:  # it lacks that name, and may still have the features
                pass
        tuning = tuple(flag for flag in goal.flags if flag.startswith("-mtune="))
        native = compiler.Native(tuning, goal.compiler_specific)
        return compiler.try_flags(goal.features, goal.family, [found], native, system)
