"""The GPU architectures of each call, planned again for the compiler that the build uses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build, GpuBuild
from ..base.notes import Note, as_warnings
from ..base.system import System
from ..flags.call import Call
from ..flags.protocol import EditedCall, GpuHardware, GpuRules
from ..resolver.attempt import attempt
from ..settings.values import Settings, SettingValue
from .channel import Started
from .programs import Program
from .rewriter import Rewrite, system_for


class Planned(NamedTuple):
    rules: GpuRules | None = None  # None: the calls are left alone
    notes: Sequence[Note] = ()
    errors: Sequence[Note] = ()

    def with_edit(self, edited: EditedCall) -> Rewrite:
        toolchain = ""
        if self.rules and self.rules.answer.compiler:
            toolchain = f"{self.rules.answer.toolchain} at {self.rules.answer.compiler}"
        return Rewrite(edited, self.rules, self.notes, self.errors, toolchain)


def plan_for(
    hardware: GpuHardware, values: Iterable[SettingValue], gpu_build: GpuBuild, system: System
) -> Planned:
    """A build with lists of its own may work all the same, so only a choice can stop it."""
    build = Build(gpus={hardware.NAME: gpu_build})
    request = resolver.parse_request(Settings(values), build, system)
    tried = attempt(request, build, system, [hardware.NAME])
    if tried.errors and request.chose(hardware.NAME):
        return Planned(errors=tried.errors)
    if tried.errors:
        return Planned(notes=as_warnings(tried.errors))
    # The call may name the device libraries itself, as a compiler's wrapper does.
    notes = [each for each in tried.plan.notes if each.code != "no-device-libraries"]
    return Planned(hardware.rules_for(request, tried.facts, tried.plan), notes)


class GpuRewriter:
    def __init__(
        self, hardware: GpuHardware, values: Sequence[SettingValue], system: System
    ) -> None:
        self._hardware, self._values, self._system = hardware, values, system
        self._planned: dict[str, Planned] = {}

    def takes(self, call: Call) -> bool:
        return self._hardware.takes(call)

    def rewrite(self, call: Call, program: Program, started: Started) -> Rewrite:
        key = program.identity
        if key not in self._planned:
            system = system_for(started, self._system, self._hardware.SEARCH_VARIABLES)
            build = GpuBuild(is_used=True, compiler=program.path)
            self._planned[key] = plan_for(self._hardware, self._values, build, system)
        planned = self._planned[key]
        if planned.rules is None:
            return planned.with_edit(EditedCall(call))
        return planned.with_edit(planned.rules.rewrite_call(call))
