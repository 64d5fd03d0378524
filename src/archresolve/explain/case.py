"""The machine and toolkit that a log is about: from the settings, the log itself, or here."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import resolver
from ..base.build import Build
from ..base.notes import InputError, Note, ResolveError, some
from ..base.system import System
from ..cuda import advice
from ..cuda.decide import gpus_to_serve
from ..cuda.model import TargetGpu
from ..cuda.releases import Release
from ..cuda.targets import Targets
from ..cuda.toolkit import Toolkit
from ..machines import files
from ..resolver.facts import DEVICES, Facts
from ..resolver.request import Request
from ..settings.values import Rank, Settings, SettingValue
from .log import Log

_ORIGIN = "the log"


class Advice(NamedTuple):
    cause: str
    fix: str


class Case(NamedTuple):
    log: Log
    request: Request
    facts: Facts
    system: System
    gpus: Sequence[TargetGpu]
    targets: Targets  # the resolver's answer for those cards, if it has one
    notes: Sequence[Note]

    @property
    def toolkit(self) -> Toolkit | None:
        """The one that a build would use if left alone."""
        toolchains = self.facts.gpus["cuda"].toolchains
        return toolchains.first if toolchains else None

    @property
    def cards(self) -> str:
        return some(gpu.label for gpu in self.gpus)

    def note(self, *codes: str) -> Note | None:
        return next((each for each in self.notes if each.code in codes), None)

    def install(self, release: Release | None, *, or_newer: bool) -> str:
        """The advice to install a toolkit, with whatever the driver then needs."""
        return advice.revised(advice.install(release, or_newer=or_newer), None, self.gpus)

    def rebuild(self, options: str = "") -> str:
        """The advice to build for the cards, or with those options."""
        numbers = sorted({gpu.capability for gpu in self.gpus})
        options = options or " ".join(f"--gpu {number}" for number in numbers) or "--gpu NAME"
        fix = f"clean the build, and put `archresolve run {options} --` before its commands"
        if obstacle := self.note("toolkit-too-new", "toolkit-too-old", "driver-too-old"):
            return f"{obstacle.fix}; then {fix}"
        return fix


def case_of(log: Log, settings: Settings, system: System) -> Case:
    values = list(settings.values)
    # A named card stands beside a machine only if their sources rank the same.
    named = settings.winner("gpu")
    if not settings.winner("machine") and (machine := files.found_in(log.about_the_machine())):
        values.append(
            SettingValue("machine", machine, named.rank if named else Rank.OPTION, _ORIGIN)
        )
    nvcc = settings.winner("nvcc")
    if (nvcc is None or nvcc.rank > Rank.ENVIRONMENT) and (release := log.toolkit()):
        values.append(SettingValue("nvcc", str(release), Rank.OPTION, _ORIGIN))
    # A list in the environment may be the very cause, so the plan is made for the cards alone.
    kept = Settings(value for value in values if value.setting not in ("cuda", "strict"))
    build = Build(cxx_flags="")
    request = resolver.parse_request(kept, build, system)
    facts, targets = None, Targets()
    try:
        facts = resolver.look(request, build, system, ["cuda", DEVICES])
        plan = resolver.decide(request, facts)
        notes: Sequence[Note] = plan.notes
        if plan.cuda and plan.cuda.is_for_cards:
            targets = plan.cuda.targets
    except InputError:
        raise
    except ResolveError as failure:
        facts = facts or resolver.look(request, build, system, [DEVICES])
        notes = failure.notes
    gpus, _ = gpus_to_serve(request.gpus["cuda"], facts.fleet.devices("cuda"))
    return Case(log, request, facts, system, gpus, targets, notes)
