"""Judging everything that one name stands for. Nothing is ever run or imported."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..notes import Note, error
from ..progress import Progress
from . import elf, fatbin, gpu, inputs
from .alternatives import mark_optional
from .elf import Elf
from .fatbin import Container
from .span import Damaged, Span
from .verdict import NO_DECODER, Destination, Finding, Grade, Judged


class Examined(NamedTuple):
    name: str
    files: list[Judged]
    errors: list[Note]  # the files that could not be read

    @property
    def grade(self) -> Grade:
        grades = (Grade.NOTHING_FOUND if file.optional else file.grade for file in self.files)
        return max(grades, default=Grade.NOT_JUDGED)


def examine(name: str, destination: Destination) -> Examined:
    files: list[Judged] = []
    errors: list[Note] = []
    with inputs.binaries_in(name) as items, Progress(sum(item.size for item in items)) as progress:
        for item in items:
            progress.step(item.name, item.size)
            try:
                with item.open() as data:
                    files.append(judge(item.name, data, destination))
            except Damaged as reason:
                errors += inputs.damaged(item.name, reason).notes
    if any(f.evidence == NO_DECODER for file in files for f in file.findings):
        message = "judging x86-64 code needs the iced-x86 package, from the `check` extra"
        errors.append(error("missing-package", message, "python3 -m pip install iced-x86"))
    return Examined(name, mark_optional(files), errors)


def judge(name: str, data: Span, destination: Destination) -> Judged:
    head = data.head(8)
    if head.startswith(fatbin.MAGIC):
        return _device_code(Judged(name, ()), list(fatbin.containers(data)), [], destination)
    if head.startswith(inputs.ARCHIVE):
        members = (m for m in inputs.archive_members(data) if m.head(4) == elf.MAGIC)
        objects = [Elf(member) for member in members if elf.is_readable(member)]
        found = _containers(objects, ".nv_fatbin") + _containers(objects, "__nv_relfatbin")
        return _device_code(
            _unjudged(name, "it is not linked yet", destination), found, [], destination
        )
    if foreign := inputs.foreign_format(data):
        return Judged(
            name, (Finding("file", "any target", Grade.NOT_JUDGED, "none", f"it is {foreign}"),)
        )
    if not elf.is_readable(data):
        return _unjudged(name, "it is a 32-bit or big-endian file", destination)
    file = Elf(data)
    judged = _identity(name, file)
    if destination.processor:
        from . import cpu

        judged = judged._replace(findings=(cpu.judge(file, destination.processor),))
    loaded, relocatable = _containers([file], ".nv_fatbin"), _containers([file], "__nv_relfatbin")
    if file.kind == elf.OBJECT:
        loaded, relocatable = loaded + relocatable, []
    return _device_code(judged, loaded, relocatable, destination)


def _unjudged(name: str, why: str, destination: Destination) -> Judged:
    processor = destination.processor
    return Judged(name, (processor.not_judged(why),) if processor else ())


def _identity(name: str, file: Elf) -> Judged:
    exported = {s.name for s in file.symbols if s.address and s.is_function and s.is_strong}
    exported -= {"_init", "_fini"}
    is_program = file.kind == elf.EXECUTABLE or (
        file.segment(elf.INTERPRETER) and ".so" not in name
    )
    is_extension = any(symbol.startswith("PyInit_") for symbol in exported)
    role = "program" if is_program else "extension" if is_extension else "library"
    digest = 0 if is_program else zlib.crc32(" ".join(sorted(exported)).encode())
    return Judged(name, (), role=role, needed=tuple(file.needed), exports=digest)


def _containers(files: Iterable[Elf], section: str) -> list[Container]:
    return [c for file in files for data in file.contents(section) for c in fatbin.containers(data)]


def _device_code(
    judged: Judged,
    loaded: Sequence[Container],
    relocatable: Sequence[Container],
    destination: Destination,
) -> Judged:
    found = filter(None, (gpu.judge(loaded, relocatable, seat) for seat in destination.seats))
    versions = [e.ptx_version for c in (*loaded, *relocatable) for e in c.entries if e.ptx_version]
    return judged._replace(
        findings=(*found, *judged.findings),
        targets=_names(loaded),
        relocatable_targets=_names(relocatable),
        ptx_version="{}.{}".format(*max(versions)) if versions else None,
    )


def _names(containers: Sequence[Container]) -> tuple[str, ...]:
    entries = {entry for container in containers for entry in container.entries}
    return tuple(
        dict.fromkeys(map(str, sorted(entries, key=lambda e: (e.kind != "sm", e.kind, e.target))))
    )
