"""Judging everything that one name stands for. Nothing is ever run or imported."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import Note, error
from ..cli.progress import Progress
from . import cuda, elf, fatbin, inputs
from .alternatives import mark_optional
from .cuda import DeviceCode
from .elf import Elf
from .fatbin import Container
from .reader import Damaged, Span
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
    if foreign := inputs.foreign_format(data):
        return Judged(
            name, (Finding("file", "any target", Grade.NOT_JUDGED, "none", f"it is {foreign}"),)
        )
    if head.startswith(fatbin.MAGIC):
        judged, code = Judged(name, ()), DeviceCode(list(fatbin.containers(data)))
    elif head.startswith(inputs.ARCHIVE):
        members = (m for m in inputs.archive_members(data) if m.head(4) == elf.MAGIC)
        judged = _unjudged(name, "it is not linked yet", destination)
        code = _device_code([Elf(member) for member in members if elf.is_readable(member)])
    elif elf.is_readable(data):
        file = Elf(data)
        judged, code = _identity(name, file), _device_code([file])
        if destination.processor:
            from . import cpu

            judged = judged._replace(findings=(cpu.judge(file, destination.processor),))
    else:
        return _unjudged(name, "it is a 32-bit or big-endian file", destination)
    found = filter(None, (cuda.judge(code, seat) for seat in destination.seats))
    return judged._replace(
        findings=(*found, *judged.findings),
        targets=_names(code.loaded),
        relocatable_targets=_names(code.relocatable),
        ptx_version=code.ptx_version and "{}.{}".format(*code.ptx_version),
    )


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


def _device_code(files: Sequence[Elf]) -> DeviceCode:
    def contents(section: str) -> list[Span]:
        return [data for file in files for data in file.contents(section)]

    loaded = [c for data in contents(".nv_fatbin") for c in fatbin.containers(data)]
    relocatable = [c for data in contents("__nv_relfatbin") for c in fatbin.containers(data)]
    if all(file.kind == elf.OBJECT for file in files):
        loaded, relocatable = loaded + relocatable, []
    records = b"\0".join(data.head(1 << 20) for data in contents(".archresolve.gated")).split(b"\0")
    gated = [
        frozenset(map(int, re.findall(rb"[0-9]{2,3}", record))) for record in records if record
    ]
    return DeviceCode(loaded, relocatable, gated)


def _names(containers: Sequence[Container]) -> tuple[str, ...]:
    entries = {entry for container in containers for entry in container.entries}
    return tuple(
        dict.fromkeys(map(str, sorted(entries, key=lambda e: (e.kind != "sm", e.kind, e.target))))
    )
