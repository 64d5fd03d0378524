"""The commands that CMake runs: `QUERY REPLY`, `audit RECORD` and `workflow ARGUMENTS...`."""

from collections.abc import Sequence

from ..base.notes import Note, ResolveError, error
from ..base.system import System
from . import cmake_format
from .cmake_query import Query
from .cmake_reply import Reply, as_messages


def main(first: str, *rest: str) -> int:
    try:
        if first == "workflow":
            from .workflow import from_script

            return from_script(rest)
        return _audit(*rest) if first == "audit" else _exchange(first, *rest)
    except KeyboardInterrupt:
        return 130


def _exchange(query_file: str, reply_file: str) -> int:
    under_pip = False
    try:
        with open(query_file, encoding="utf-8", errors="surrogateescape") as file:
            query = cmake_format.read(file.read(), Query)
        under_pip = query.under_pip
        if query.keeps_a_copy:
            from .keep import keep

            keep(query.binary_dir)
        reply, notes = _reply_to(query, System())
    except ResolveError as failure:
        reply, notes = Reply(), failure.notes
    except Exception as crash:  # CMake could only guess at the meaning of a traceback
        reply, notes = Reply(), [_internal_error(crash, query_file)]
    reply = reply._replace(messages=[*as_messages(notes, under_pip=under_pip), *reply.messages])
    with open(reply_file, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(cmake_format.script(reply))
    return 0


def _reply_to(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    if query.topic == "early":
        from .cmake_early import early

        return early(query, system)
    if query.topic == "finish":
        from .cmake_finish import finish

        return finish(query, system)
    from . import cmake_calls as calls

    topics = {"plan": calls.plan, "sources": calls.sources, "guard": calls.guard_files}
    return topics[query.topic](query, system)


def _audit(record_file: str) -> int:
    from .audit import audit

    try:
        return audit(record_file, System())
    except Exception as crash:  # a fault of ours is no reason to stop the build
        print(_internal_error(crash, record_file)._replace(severity="warning"))
        return 0


def _internal_error(crash: Exception, file_name: str) -> Note:
    import traceback

    place = traceback.extract_tb(crash.__traceback__)[-1]
    message = f"archresolve failed with {crash!r}, at {place.filename}:{place.lineno}"
    return error("internal-error", message, f"report this, with the file {file_name}")
