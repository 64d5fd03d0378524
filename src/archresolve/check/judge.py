"""Judging everything that one name stands for. Nothing is ever run or imported."""

import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from ..base.notes import Note, error
from ..binaries import bundle, elf, fatbin, pe
from ..binaries.elf import Elf
from ..binaries.fatbin import Container
from ..binaries.reader import Damaged, Span
from ..hip.targets import HipTargets
from . import cuda, hip, inputs
from .alternatives import mark_optional
from .cuda import DeviceCode
from .verdict import NO_DECODER, Destination, Finding, Grade, Judged

_WINDOWS_ROLES = {".pyd": "extension", ".exe": "program"}


class ProgressDisplay(Protocol):
    def step(self, what: str, size: int, /) -> None: ...


# Given the total in bytes, it opens a display for as long as the work lasts.
ProgressFactory = Callable[[int], AbstractContextManager[ProgressDisplay]]


class Examined(NamedTuple):
    """One file, wheel, folder, distribution or compile_commands.json."""

    name: str
    files: list[Judged]
    errors: list[Note]  # the files that could not be read
    are_sources: bool = False  # the files are those of a compile_commands.json

    @property
    def grade(self) -> Grade:
        """The worst of its files. One that is not known to be loaded does not count against it."""
        grades = [file.grade for file in self.files if not file.optional]
        if any(file.optional for file in self.files):
            grades.append(Grade.NOTHING_FOUND)
        return max(grades, default=Grade.NOT_JUDGED)

    @property
    def is_wholly_judged(self) -> bool:
        grades = (finding.grade for file in self.files for finding in file.findings)
        return Grade.NOT_JUDGED not in (self.grade, *grades)


def examine(name: str, destination: Destination, progress: ProgressFactory) -> Examined:
    """Judges every binary that ``name`` stands for. A damaged one is noted, and the rest go on."""
    if name.endswith(".json"):
        from .compile_commands import judge_file

        return Examined(name, judge_file(name, destination), [], are_sources=True)
    files: list[Judged] = []
    errors: list[Note] = []
    with inputs.binaries_in(name) as items, progress(sum(item.size for item in items)) as display:
        for item in items:
            display.step(item.name, item.size)
            try:
                with item.open() as data:
                    files.append(judge(item.name, data, destination))
            except Damaged as reason:
                errors += inputs.damaged(item.name, reason).notes
    if any(finding.evidence == NO_DECODER for file in files for finding in file.findings):
        assert destination.processor and destination.processor.family
        package = destination.processor.family.decoder.value
        message = f"judging CPU code needs the {package} package, from the `check` extra"
        errors.append(error("missing-package", message, f"python3 -m pip install {package}"))
    return Examined(name, mark_optional(files), errors)


def judge(name: str, data: Span, destination: Destination) -> Judged:
    """One binary's findings, those for the GPUs first. Raises Damaged."""
    head = data.head(8)
    if foreign := inputs.foreign_format(data):
        finding = Finding("file", "any target", Grade.NOT_JUDGED, "none", f"it is {foreign}")
        return Judged(name, (finding,))
    files: list[Elf] = []
    hip_code: list[HipTargets | None] = []
    if head.startswith((bundle.MAGIC[:8], bundle.COMPRESSED)):
        judged, code, hip_code = Judged(name, ()), DeviceCode(), list(bundle.bundles(data))
    elif head.startswith(pe.MAGICS):
        judged = _unjudged(name, "it is a Windows binary", destination)
        judged = judged._replace(role=_WINDOWS_ROLES.get(name[-4:].lower(), "library"))
        loaded, relocatable = (
            [each for part in pe.contents(data, section) for each in fatbin.containers(part)]
            for section in (".nv_fatbin", "__nv_relfatbin")
        )
        code = DeviceCode(loaded, relocatable)
        hip_code = [
            each for part in pe.contents(data, ".hip_fatbin") for each in bundle.bundles(part)
        ]
    elif head.startswith(fatbin.MAGIC):
        judged = Judged(name, ())
        code = DeviceCode(list(fatbin.containers(data)))
    elif head.startswith(inputs.ARCHIVE):
        members = (m for m in inputs.archive_members(data) if m.head(4) == elf.MAGIC)
        judged = _unjudged(name, "it is not linked yet", destination)
        files = [Elf(member) for member in members if elf.is_readable(member)]
        judged = judged._replace(cpu_variants=_variant_levels(files))
        code = _device_code(files)
    elif not elf.is_readable(data):
        return _unjudged(name, "it is a 32-bit or big-endian file", destination)
    elif (file := Elf(data)).family == elf.CUDA:
        judged = Judged(name, ())
        code = DeviceCode([fatbin.of_cubin(file)])
    else:
        judged = _identity(name, file)._replace(cpu_variants=_variant_levels([file]))
        files = [file]
        code = _device_code(files)
        if destination.processor:
            from . import cpu

            judged = judged._replace(findings=(cpu.judge(file, destination.processor),))
    on_gpus = filter(None, (cuda.judge(code, gpu, destination.gpus) for gpu in destination.gpus))
    hip_code += (each for file in files for each in bundle.in_file(file))
    cards = destination.amd_cards
    on_amd = filter(None, (hip.judge(hip_code, card, cards) for card in cards))
    gfx = HipTargets.of(target for targets in hip_code for target in targets or ())
    if version := code.ptx_version:
        judged = judged._replace(ptx_version=f"{version.major}.{version.minor}")
    return judged._replace(
        findings=(*on_gpus, *on_amd, *judged.findings),
        targets=(*_target_names(code.loaded), *map(str, gfx)),
        relocatable_targets=_target_names(code.relocatable),
        is_for_amd_card=bool(cards),
        is_for_nvidia_card=bool(destination.gpus),
    )


def _unjudged(name: str, why: str, destination: Destination) -> Judged:
    if destination.processor is None:
        return Judged(name, ())
    return Judged(name, (destination.processor.not_judged(why),))


def _identity(name: str, file: Elf) -> Judged:
    """The file with no findings yet: its role, what it needs and what it exports."""
    exported = {s.name for s in file.symbols if s.address and s.is_function and s.is_strong}
    exported -= {"_init", "_fini"}
    needed = tuple(file.needed)
    # A library may have an interpreter too, as libc.so.6 does.
    if file.kind == elf.EXECUTABLE or (file.segment(elf.INTERPRETER) and ".so" not in name):
        return Judged(name, (), role="program", needed=needed)
    digest = zlib.crc32(" ".join(sorted(exported)).encode())
    if any(symbol.startswith("PyInit_") for symbol in exported):
        return Judged(name, (), role="extension", needed=needed, exports=digest)
    return Judged(name, (), role="library", needed=needed, exports=digest)


def _variant_levels(files: Sequence[Elf]) -> tuple[str, ...]:
    records = (data.head(1 << 20) for file in files for data in file.contents(".archresolve"))
    listed = re.findall(rb"archresolve-variants:1:([\w.+ -]*)", b"\0".join(records))
    return tuple(dict.fromkeys(b" ".join(listed).decode().split()))


def _device_code(files: Sequence[Elf]) -> DeviceCode:
    def contents(section: str) -> list[Span]:
        return [data for file in files for data in file.contents(section)]

    loaded = [c for data in contents(".nv_fatbin") for c in fatbin.containers(data)]
    relocatable = [c for data in contents("__nv_relfatbin") for c in fatbin.containers(data)]
    if all(file.kind == elf.OBJECT for file in files):  # the device link is still to come
        loaded += relocatable
        relocatable = []
    records = b"\0".join(data.head(1 << 20) for data in contents(".archresolve.gated")).split(b"\0")
    gated = [
        frozenset(map(int, re.findall(rb"[0-9]{2,3}", record))) for record in records if record
    ]
    imports = (s.name for file in files if relocatable for s in file.symbols if not s.address)
    is_linked = not any(name.startswith("__cudaRegisterLinkedBinary") for name in imports)
    return DeviceCode(loaded, relocatable, gated, is_linked)


def _target_names(containers: Sequence[Container]) -> tuple[str, ...]:
    """Each once, machine code first."""
    entries = {entry for container in containers for entry in container.entries}
    ordered = sorted(entries, key=lambda entry: (entry.kind != "sm", entry.kind, entry.target))
    return tuple(dict.fromkeys(map(str, ordered)))
