"""The commands that CMake runs: `QUERY REPLY`, `audit RECORD`, `variants JOB`, `workflow WORDS`."""

from collections.abc import Sequence

from ..base.notes import Note, ResolveError, internal_error
from ..base.system import System
from ..cmake_driver import format as cmake_format
from ..cmake_driver.query import Query
from ..cmake_driver.reply import Reply, as_messages
from ..resolver.decide import refuse_warnings
from ..settings.table import is_on


def main(first: str, *rest: str) -> int:
    try:
        if first == "workflow":
            from ..run.workflow import from_script

            return from_script(rest)
        if first == "variants":
            return _link_variants(*rest)
        return _audit(*rest) if first == "audit" else _exchange(first, *rest)
    except KeyboardInterrupt:
        return 130


def _exchange(query_file: str, reply_file: str) -> int:
    under_pip, system = False, System()
    try:
        with open(query_file, encoding="utf-8", errors="surrogateescape") as file:
            query = cmake_format.read(file.read(), Query)
        under_pip = query.under_pip
        if query.keeps_a_copy:
            from ..cmake_driver.keep import keep

            keep(query.binary_dir)
        reply, notes = _reply_to(query, system)
        reply = reply._replace(strict=is_on(query.settings(system.env), "strict"))
        if reply.strict and query.topic == "sources":  # the other topics know what may wait
            refuse_warnings(notes)
    except ResolveError as failure:
        reply, notes = Reply(), failure.notes
    except Exception as crash:  # CMake could only guess at the meaning of a traceback
        reply, notes = Reply(), [internal_error(crash, f"the file {query_file}")]
    _tell_run(notes, system)
    reply = reply._replace(messages=[*as_messages(notes, under_pip=under_pip), *reply.messages])
    with open(reply_file, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(cmake_format.script(reply))
    return 0


def _reply_to(query: Query, system: System) -> tuple[Reply, Sequence[Note]]:
    if query.topic == "early":
        from ..cmake_driver.early import early

        return early(query, system)
    if query.topic == "hip":
        from ..cmake_driver.unedited_hip import before_enabling

        return before_enabling(query, system)
    if query.topic == "hip-package":
        from ..cmake_driver.unedited_hip import before_package

        return before_package(query, system)
    if query.topic == "finish":
        from ..cmake_driver.finish import finish

        return finish(query, system)
    if query.topic == "variants":
        from ..cmake_driver.variant_levels import reply

        return reply(query, system)
    from ..cmake_driver import calls

    topics = {"plan": calls.plan, "sources": calls.sources, "guard": calls.guard_files}
    return topics[query.topic](query, system)


def _link_variants(job_file: str) -> int:
    from ..variants import link

    try:
        with open(job_file, encoding="utf-8", errors="surrogateescape") as file:
            job = cmake_format.read(file.read(), link.Job)
        return link.main(job, System())
    except Exception as crash:
        print(internal_error(crash, f"the file {job_file} and the objects that it names"))
        return 1


def _audit(record_file: str) -> int:
    from ..cmake_driver.audit import audit

    try:
        return audit(record_file, System(), _tell_run)
    except Exception as crash:  # a fault of ours is no reason to stop the build
        print(internal_error(crash, f"the file {record_file}")._replace(severity="warning"))
        return 0


def _tell_run(notes: Sequence[Note], system: System) -> None:
    if system.env.is_under_run:
        from ..run.channel import report_configure

        report_configure(notes, system.env)
