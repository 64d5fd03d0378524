"""The command that the CMake module runs: `QUESTION_FILE ANSWER_FILE`.

The answer is a script that sets variables, among them the text of any notes and errors.
"""

import os
from collections.abc import Sequence

from .. import resolver
from ..base.notes import Note, ResolveError, note, warning
from ..base.system import System
from ..cpu.request import OwnFlags
from ..cuda import messages
from ..cuda.parse import parse_targets
from ..cuda.plan import CudaPlan
from ..cuda.request import parse_limits
from ..cuda.toolchain import Toolkits
from ..output import cmake
from ..resolver.request import Request
from ..resolver.survey import Survey
from ..settings.pyproject import nearest_pyproject
from ..settings.table import SETTINGS
from ..settings.values import Rank, Settings, SettingValue
from .cmake_query import Question

_Result = tuple[cmake.Values, Sequence[Note]]
_CMAKES_LIST = "CMAKE_CUDA_ARCHITECTURES"


def main(question_file: str, answer_file: str) -> int:
    with open(question_file, encoding="utf-8", errors="surrogateescape") as file:
        question = Question(file.read())
    topics = {"plan": _plan, "sources": _sources, "guard": _guard}
    try:
        values, notes = topics[question["topic"]](question, System())
    except ResolveError as error:
        values, notes = {}, error.notes
    except KeyboardInterrupt:
        return 130
    messages = cmake.note_values(notes, under_pip=bool(question["under_pip"]))
    with open(answer_file, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(cmake.script({**values, **messages}))
    return 0


def _plan(question: Question, system: System) -> _Result:
    settings, parts = question.settings(system), question.items("parts")
    survey = Survey(settings, question.build, system)
    request, toolkits = survey.request, survey.toolkits
    # CMAKE_CUDA_ARCHITECTURES=OFF leaves the flags alone, and the project may still use CUDA.
    given = request.cuda.chosen_by
    hands_off = request.cuda.choice == "off" and given and given.origin == _CMAKES_LIST
    if question["optional"] and request.cuda.choice != "off" and toolkits.first is None:
        parts = tuple(part for part in parts if part != "cuda")
    plan = resolver.plan_for(survey, parts)

    environment = sorted({g.origin for g in settings.values if g.rank is Rank.ENVIRONMENT})
    more = _vanished(question.items("earlier_environment"), settings)
    cpu_insists = _insists(request, request.cpu.chosen_by, "machine")
    if (
        question["architectures"]
        and not (given and given.origin == _CMAKES_LIST)
        and "cuda" in parts
    ):
        more += _outranked(question["architectures"], request)
    if question.under("own_"):
        from ..flags import hard_coded

        more += hard_coded.check_targets(question.under("own_targets:"), plan, request.cuda.limits)
        hard_coded.refuse_unbuildable(question.under("own_extra_targets:"), plan)
        own_flags = question.under("own_cpu_flags:")
        more += hard_coded.check_cpu_flags(own_flags, plan, survey, overridden=cpu_insists)
    if request.strict:
        resolver.refuse_warnings(more)
    files = [given.text for given in request.machines if os.path.isfile(given.text)]
    values: cmake.Values = {
        "cuda_found": bool(plan.cuda or (hands_off and toolkits.first)),
        "cuda_insists": _insists(request, given, "gpu", "machine"),
        "cpu_insists": cpu_insists,
        "cpu_adopted": isinstance(request.cpu.choice, OwnFlags),
        "guard": request.guard,
        "environment": environment,
        "inputs": [*files, *filter(None, [nearest_pyproject(question["source_dir"])])],
    }
    return {**cmake.plan_values(plan), **values}, (*plan.notes, *more)


def _insists(request: Request, given: SettingValue | None, *hardware: str) -> bool:
    """Whether the person chose, so that even the project's own list or -march gives way."""
    chose = given and given.rank.is_users and given.text.lower() not in ("auto", "off")
    named = (g for name in hardware for g in request.settings.every(name))
    return bool(chose) or any(g.rank.is_users for g in named)


def _outranked(listed: str, request: Request) -> list[Note]:
    """A setting from an earlier configure is easily forgotten."""
    winners = (g for g in request.settings.values if g.setting in ("cuda", "gpu", "machine"))
    winner = next(winners)
    if winner.rank is Rank.PARENT_PROJECT:
        return []
    message = f"{_CMAKES_LIST}={listed} is not used, since {winner} outranks it"
    return [note("outranked", message, "remove that setting; for a -D, pass -U and its name")]


def _vanished(earlier: Sequence[str], settings: Settings) -> list[Note]:
    """`make` may configure again from a shell that lacks the variables."""
    now = {SETTINGS[g.setting].variable for g in settings.values if g.rank.is_users}
    return [
        warning(
            "setting-vanished",
            f"{name} was set when this folder was last configured, and now it is not",
            f"to keep a setting with the build folder, pass -D{name}=VALUE",
        )
        for name in earlier
        if name not in now
    ]


def _sources(question: Question, system: System) -> _Result:
    toolkit = Toolkits(None, question.build, system).first
    limits = parse_limits(Settings(question.arguments))
    listed = question["target_architectures"]
    whole = SettingValue("cuda", listed, Rank.BUILD_VARIABLE, "CUDA_ARCHITECTURES").parse(
        parse_targets
    )
    targets = CudaPlan(whole, "", toolkit).within(limits)
    notes = []
    if toolkit and (beyond := limits.feature_beyond(toolkit)):
        feature = beyond[0]
        if any(feature.is_in(target.capability) for target in whole):
            message = f"the {feature.name} sources are left out, since {toolkit} cannot build them"
            fix = messages.install(feature.first_release, or_newer=True)
            notes.append(warning("toolkit-lacks-feature", message, fix))
    return {"cuda_architectures": targets.architectures, "cuda_sms": targets.sms}, notes


def _guard(question: Question, system: System) -> _Result:
    from ..cpu import guard
    from ..cpu.flags import GUARD_FLAGS

    survey = Survey(Settings([]), question.build, system)
    suits = survey.compiler and not survey.compiler.is_msvc
    flags = GUARD_FLAGS.get(survey.compiler_family, ()) if suits else ()
    return {"table": guard.render(), "flags": flags}, ()
