"""The command that the CMake module runs: `QUESTION_FILE ANSWER_FILE`.

The question has one `key=value` on each line; cmake/detail/ask.cmake writes it. The answer is a
script that sets variables, among them the text of any notes and errors.
"""

import re
from collections.abc import Sequence

from .. import handoff, resolver, sources
from ..build import Build
from ..cpu import select as cpu_select
from ..cuda import advice
from ..cuda.plan import CudaPlan
from ..cuda.request import parse_limits
from ..cuda.spellings import parse_targets, targets_in_flags
from ..cuda.toolkit_search import Toolkits
from ..given import Given, Rank, Settings
from ..notes import Note, ResolveError, warning
from ..output import cmake
from ..plan import Plan
from ..request import parse_request
from ..settings import PREFIX, SETTINGS
from ..system import System

_Result = tuple[cmake.Values, Sequence[Note]]


class _Question:
    def __init__(self, text: str) -> None:
        pairs = (line.partition("=") for line in text.split("\n") if line)
        self._pairs = [(key, value) for key, _, value in pairs if value]

    def __getitem__(self, key: str) -> str:
        return next(iter(self.all(key)), "")

    def all(self, key: str) -> list[str]:
        return [value for name, value in self._pairs if name == key]

    def list(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, self[key].split(";")))

    def under(self, prefix: str) -> Sequence[tuple[str, str]]:
        return [(k.removeprefix(prefix), value) for k, value in self._pairs if k.startswith(prefix)]


def main(question_file: str, answer_file: str) -> int:
    with open(question_file, encoding="utf-8", errors="surrogateescape") as file:
        question = _Question(file.read())
    topics = {"plan": _plan, "sources": _sources, "guard": _guard}
    try:
        values, notes = topics[question["topic"]](question, System())
    except ResolveError as error:
        values, notes = {"bad_input": "TRUE" if error.status == 2 else ""}, error.notes
    except KeyboardInterrupt:
        return 130
    messages = cmake.note_values(notes, under_pip=bool(question["under_pip"]))
    with open(answer_file, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(cmake.script({**values, **messages}))
    return 0


def _build(question: _Question) -> Build:
    return Build(
        uses_cuda=bool(question["uses_cuda"]),
        needs_toolkit=bool(question["needs_toolkit"]),
        cross=bool(question["cross"]),
        universal=len(question.list("osx_architectures")) > 1,
        cxx=question.list("cxx"),
        other_compilers=tuple(tuple(c.split(";")) for c in question.all("other_compiler")),
        cxx_flags=question["cxx_flags"] if question["cxx"] else None,
        cuda_compiler=question["enabled_cuda_compiler"],
        cuda_host=question["cuda_host"],
        cuda_flags=question["cuda_flags"],
        include_dirs=question.list("include_dirs"),
        prefixes=question.list("prefixes"),
    )


def _arguments(question: _Question) -> list[Given]:
    """The project's own arguments, from keys such as `argument:cuda-min:archresolve_cuda(MINIMUM)`."""
    values = []
    for key, value in question.under("argument:"):
        name, _, origin = key.partition(":")
        values += SETTINGS[name].given(value, Rank.CMAKE_ARGUMENT, origin)
    return values


def _settings(question: _Question, system: System, build: Build) -> Settings:
    own = handoff.decode(question["request"]) + _arguments(question)
    defines = {PREFIX + name: value for name, value in question.under(PREFIX)}
    own += sources.from_defines(defines, question["source_dir"])
    for key, setting, rank, origin in (
        ("parent_cuda", "cuda", Rank.PARENT_PROJECT, "the parent project"),
        ("parent_cpu", "cpu", Rank.PARENT_PROJECT, "the parent project"),
        ("architectures", "cuda", Rank.BUILD_VARIABLE, "CMAKE_CUDA_ARCHITECTURES"),
        ("cudaarchs", "cuda", Rank.BUILD_ENVIRONMENT, "CUDAARCHS"),
        ("cuda_compiler", "nvcc", Rank.BUILD_VARIABLE, "CMAKE_CUDA_COMPILER"),
        ("toolkit_root", "nvcc", Rank.BUILD_VARIABLE, "CUDAToolkit_ROOT"),
    ):
        if question[key]:
            own.append(Given(setting, question[key], rank, origin))
    return sources.gather(own, system, build, question["source_dir"])


def _plan(question: _Question, system: System) -> _Result:
    build = _build(question)
    settings = _settings(question, system, build)
    request = parse_request(settings, build, system)
    plan = resolver.resolve(settings, build, system, question.list("parts"))

    def insists(given: Given | None, *hardware: str) -> str:
        """Whether the person chose, so that even the project's own list or -march gives way."""
        chose = given and given.rank.is_personal and given.text.lower() not in ("auto", "off")
        named = any(g.rank.is_personal for name in hardware for g in settings.every(name))
        return "TRUE" if chose or named else ""

    insists_on_cuda = insists(request.cuda.chosen_by, "gpu", "machine")
    more = _hard_coded(question, plan, check_targets=bool(plan.cuda and plan.cuda.toolkit))
    if request.strict:
        resolver.refuse_warnings(more)
    values = {
        "cuda_off": "TRUE" if request.cuda.choice == "off" else "",
        "cuda_insists": insists_on_cuda,
        "cpu_insists": insists(request.cpu.chosen_by, "machine"),
        "cpu_off": "TRUE" if request.cpu.choice == "off" else "",
        "guard": "TRUE" if request.guard else "",
    }
    return {**cmake.plan_values(plan), **values}, (*plan.notes, *more)


def _hard_coded(question: _Question, plan: Plan, *, check_targets: bool) -> list[Note]:
    """What an unedited project fixes by itself stays, but must build and is held against the plan."""
    notes = []
    if check_targets and plan.cuda and plan.cuda.toolkit:
        from ..cuda.decide import seats_of
        from ..cuda.select import coverage

        toolkit, seats = plan.cuda.toolkit, seats_of(plan.fleet.gpus)[0]
        for where, text in question.under("own_targets:"):
            listed = re.fullmatch(r"[0-9][\w;-]*", text)
            targets = parse_targets(text) if listed else targets_in_flags(text.replace(";", " "))
            for target in targets:
                if target.whole not in toolkit.targets:
                    rejected = advice.rejected(target, where, toolkit)
                    fix = "pass --cuda native" if listed else "remove that flag"
                    raise ResolveError(rejected._replace(fix=f"{fix}, or {rejected.fix}"))
            notes += coverage(targets, where, seats) if listed else []
    if plan.cpu.family:
        for where, text in question.under("own_cpu_flags:"):
            notes += cpu_select.strays(text.split(";"), where, plan.cpu.family, plan.cpu.feature_set)
    return list({(note.code, note.severity): note for note in reversed(notes)}.values())


def _sources(question: _Question, system: System) -> _Result:
    toolkit = Toolkits(None, _build(question), system).first
    limits = parse_limits(Settings(_arguments(question)))
    origin = Given("cuda", question["target_architectures"], Rank.BUILD_VARIABLE, "CUDA_ARCHITECTURES")
    targets = CudaPlan(origin.parse(parse_targets), "", toolkit).within(limits)
    notes = []
    if toolkit and (beyond := limits.feature_beyond(toolkit)):
        feature = beyond[0]
        if any(feature.is_in(target.capability) for target in origin.parse(parse_targets)):
            message = f"the {feature.name} sources are left out, since {toolkit} cannot build them"
            fix = advice.install(feature.first_release, or_newer=True)
            notes.append(warning("toolkit-lacks-feature", message, fix))
    return {"cuda_architectures": targets.architectures, "cuda_sms": targets.sms}, notes


def _guard(question: _Question, system: System) -> _Result:
    from ..output import guard_table

    return {"table": guard_table.render()}, ()
