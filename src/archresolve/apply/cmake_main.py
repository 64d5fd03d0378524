"""The command that the CMake module runs: `QUERY_FILE REPLY_FILE`."""

import os
from collections.abc import Sequence

from .. import resolver
from ..base.notes import Note, ResolveError, error, note, warning
from ..base.system import System
from ..cpu import compiler, guard
from ..cuda import messages
from ..cuda.parse import parse_targets
from ..cuda.plan import CudaPlan
from ..cuda.request import parse_limits
from ..cuda.toolkit_search import ToolkitSearch
from ..resolver.decide import refuse_warnings
from ..resolver.purpose import compiler_family
from ..resolver.request import Request
from ..settings.pyproject import nearest_pyproject
from ..settings.table import SETTINGS
from ..settings.values import Mode, Rank, Settings, SettingValue
from . import cmake_format
from .cmake_query import Query
from .cmake_reply import Reply


def main(query_file: str, reply_file: str) -> int:
    under_pip = False
    try:
        with open(query_file, encoding="utf-8", errors="surrogateescape") as file:
            query = cmake_format.read(file.read(), Query)
        under_pip = query.under_pip
        reply, notes = _TOPICS[query.topic](query, System())
    except ResolveError as failure:
        reply, notes = Reply(), failure.notes
    except KeyboardInterrupt:
        return 130
    except Exception as crash:  # CMake could only guess at the meaning of a traceback
        reply, notes = Reply(), [_internal_error(crash, query_file)]
    with open(reply_file, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(cmake_format.script(reply.with_notes(notes, under_pip=under_pip)))
    return 0


def _internal_error(crash: Exception, query_file: str) -> Note:
    import traceback

    place = traceback.extract_tb(crash.__traceback__)[-1]
    message = f"archresolve failed with {crash!r}, at {place.filename}:{place.lineno}"
    return error("internal-error", message, f"report this, with the file {query_file}")


def _plan(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    settings, build = query.settings(system.env), query.build()
    request = resolver.parse_request(settings, build, system)
    facts = resolver.look(request, build, system, query.parts)
    plan = resolver.decide(request, facts)
    cuda = request.gpus["cuda"]
    reply = Reply().with_plan(plan)
    from_cmakes_list = bool(cuda.chosen_by) and cuda.chosen_by.rank in (
        Rank.BUILD_VARIABLE,
        Rank.CMAKE_ARGUMENT,
    )
    # CMAKE_CUDA_ARCHITECTURES=OFF leaves the flags alone, and the project may still use CUDA.
    if cuda.mode is Mode.OFF and from_cmakes_list:
        reply = reply._replace(
            cuda_found=bool(ToolkitSearch(cuda.nvcc, build.gpu("cuda"), system).first())
        )
    more = _vanished(query.earlier_environment, settings)
    cpu_overrides = _user_overrides(request, request.cpu.mode, request.cpu.chosen_by, "machine")
    if query.users_architectures and not from_cmakes_list and "cuda" in query.parts:
        more += _outranked(query.users_architectures, request)
    if query.own_targets or query.own_extra_targets or query.own_cpu_flags:
        from ..flags import hard_coded

        more += hard_coded.check_targets(query.own_targets, plan, cuda.limits)
        hard_coded.refuse_unbuildable(query.own_extra_targets, plan)
        more += hard_coded.check_cpu_flags(
            query.own_cpu_flags, plan, request, facts, system, overridden=cpu_overrides
        )
    if request.strict:
        refuse_warnings(more)
    files = [value.text for value in request.machines if os.path.isfile(value.text)]
    reply = reply._replace(
        cuda_user_overrides=_user_overrides(request, cuda.mode, cuda.chosen_by, "gpu", "machine"),
        cpu_user_overrides=cpu_overrides,
        cpu_adopted=request.cpu.mode is Mode.FLAGS,
        guard=request.guard,
        environment=sorted({v.origin for v in settings.values if v.rank is Rank.ENVIRONMENT}),
        inputs=[*files, *filter(None, [nearest_pyproject(query.source_dir)])],
    )
    return reply, (*plan.notes, *more)


def _user_overrides(
    request: Request, mode: Mode, chosen_by: SettingValue | None, *hardware: str
) -> bool:
    """Whether the user chose, so that even the project's own list or -march is overridden."""
    if chosen_by and chosen_by.rank.is_users and mode not in (Mode.AUTO, Mode.OFF):
        return True
    return any(value.rank.is_users for name in hardware for value in request.settings.every(name))


def _outranked(listed: str, request: Request) -> list[Note]:
    """A setting from an earlier configure is easily forgotten."""
    winners = (g for g in request.settings.values if g.setting in ("cuda", "gpu", "machine"))
    winner = next(winners)
    if winner.rank is Rank.PARENT_PROJECT:
        return []
    message = f"CMAKE_CUDA_ARCHITECTURES={listed} is not used, since {winner} outranks it"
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


def _sources(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    toolkit = ToolkitSearch(None, query.build().gpu("cuda"), system).first()
    limits = parse_limits(Settings(query.argument_values()))
    listed = SettingValue(
        "cuda", query.target_architectures, Rank.BUILD_VARIABLE, "CUDA_ARCHITECTURES"
    )
    of_target = listed.parse(parse_targets)
    targets = CudaPlan(of_target, "", toolkit).within(limits)
    notes = []
    if toolkit and (beyond := limits.feature_beyond(toolkit)):
        feature, _ = beyond
        if any(feature.is_in(target.capability) for target in of_target):
            message = f"the {feature.name} sources are left out, since {toolkit} cannot build them"
            fix = messages.install(feature.first_release, or_newer=True)
            notes.append(warning("toolkit-lacks-feature", message, fix))
    return Reply(cuda_architectures=targets.architectures, cuda_sms=targets.sms), notes


def _guard(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    request = resolver.parse_request(Settings([]), query.build(), system)
    cxx = compiler.find(query.cxx, None, system)
    flags: Sequence[str] = ()
    if cxx and not cxx.is_msvc:
        flags = guard.GUARD_FLAGS.get(compiler_family(request.cpu, cxx), ())
    return Reply(guard_table=guard.render(), guard_flags=flags), ()


_TOPICS = {"plan": _plan, "sources": _sources, "guard": _guard}
