"""The reply once every target exists: the edits, what to say of them, and the audit's record."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from ... import resolver
from ...base.notes import Note, distinct, note
from ...base.system import System
from ...cpu import compiler
from ...cpu.model import Compiler
from ...resolver.decide import refuse_warnings
from ...resolver.request import Request
from .. import called, findcuda, project_options, remembered, unedited
from ..audit import Record
from ..context import Context
from ..exchange import Words
from ..history import History
from ..outcome import Outcome, judge
from ..project import Project
from ..records import CMakeTarget, Directory, LocatedFlags
from ..remembered import Inputs
from ..reply import Answered
from ..unedited import Applied

_NO_AUDIT = note(
    "no-audit",
    "this generator lists no compile lines, so they are not checked before the build",
    "use Ninja or Makefiles, or run `archresolve check` on the result",
)


class Query(NamedTuple):
    context: Context
    history: History = History()
    can_audit: bool = False
    configs: Words = ()  # of a generator that has several
    directories: tuple[Directory, ...] = ()
    targets: tuple[CMakeTarget, ...] = ()
    flags: tuple[LocatedFlags, ...] = ()


class Reply(NamedTuple):
    edits: Sequence[LocatedFlags]
    audit_record: str  # empty if there is nothing to audit
    # The rest is for the next configure of an unedited project.
    inputs: Inputs
    checked_for: str
    users_flags: str
    cached_flags: str
    option_record: str


def answer(query: Query, system: System) -> Answered:
    context, project = query.context, _project(query, system)
    request = resolver.parse_request(context.settings(system.env), context.build(), system)
    outcome, cxx, checked_for = _apply(project, query, request, system)
    has_lines, notes = _judge(project, outcome, system)
    if request.strict:
        refuse_warnings(notes)

    record = ""
    if has_lines and outcome.expectations and query.can_audit:
        record = _audit_record(project, context, outcome, cxx, notes, strict=request.strict)
    elif has_lines and outcome.expectations:
        notes.append(_NO_AUDIT)
    reply = Reply(
        project.edits(),
        record,
        remembered.inputs_of(request, context),
        checked_for,
        context.users_flags(),
        context.cached_flags(),
        project_options.final_record(query.history.options),
    )
    return Answered(reply, notes, outcome.status)


def _project(query: Query, system: System) -> Project:
    flags = [*query.flags, *findcuda.scripts(query.targets, system)]
    configs = query.configs or (query.context.flags.config,)
    return Project(query.directories, query.targets, flags, query.context.compilers, configs)


def _apply(project: Project, query: Query, request: Request, system: System) -> Applied:
    """To an unedited project's targets, and then to those that its own calls have resolved."""
    context, from_cpu_calls = query.context, called.cpu_flags(project)
    applied = Applied(Outcome())
    if context.is_unedited:
        applied = unedited.apply(project, context, query.history, request, from_cpu_calls, system)
    cxx = applied.cxx
    if cxx is None and from_cpu_calls and context.compilers.cxx:
        cxx = compiler.identify(context.compilers.cxx, system)
    readers = functools.partial(compiler.march_reader, cxx, system=system)
    outcome = called.on_cpu(project, from_cpu_calls, cxx, readers) + called.on_gpus(
        project, readers
    )
    return applied._replace(outcome=outcome + applied.outcome, cxx=cxx)


def _judge(project: Project, outcome: Outcome, system: System) -> tuple[bool, list[Note]]:
    """Whether anything is built, and every note: those so far, and those on the edited lines."""
    lines, unlisted = project.built_lines(project.compiled), findcuda.lines(project)
    notes = list(outcome.notes)
    if not system.env.is_under_run:
        notes += judge(outcome.expectations, [*lines, *unlisted])
    else:  # which is yet to rewrite FindCUDA's lines, and judges them itself
        notes += judge(outcome.expectations, lines)
        notes += findcuda.notes_under_run(unlisted, outcome.expectations)
    return bool(lines or unlisted), distinct(notes)


def _audit_record(
    project: Project,
    context: Context,
    outcome: Outcome,
    cxx: Compiler | None,
    said: Sequence[Note],
    *,
    strict: bool,
) -> str:
    is_object_library = {}
    for target in project.compiled:
        if target.name in project.built:
            is_object_library[target.name] = target.type == "OBJECT_LIBRARY"
    record = Record(
        outcome.expectations,
        cxx,
        context.binary_dir,
        is_object_library,
        findcuda.lines(project),
        [each.key for each in said],
        strict,
        context.under_pip,
    )
    return record.dumps()
