"""The build step between compiling the levels and linking the target."""

import dataclasses
import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ..base.notes import ResolveError, unmet
from ..base.system import System
from ..binaries import elf_object as elf
from ..binaries.elf_object import ElfObject, Section, Symbol
from ..cpu.guard import VARIANT_CODE
from . import dispatch, functions, variables
from .compiled import MOVE_IT, Compiled, Unsuitable

_PROPERTIES = ".note.gnu.property"
_USUAL_DATA = re.compile(
    r"\.(l?data|l?bss|l?rodata|tdata|tbss|eh_frame|gcc_except_table|init_array|fini_array)(\..*)?"
    # Those of sanitizers, profilers and the like.
    r"|(\.note|\.sframe|\.stapsdt|\.debug_|asan_|xray_|__llvm_|__sancov|__patchable_|__mcount).*"
)


class Level(NamedTuple):
    name: str
    value: tuple[str, ...]  # its objects; configured build folders have this name in their jobs


class Job(NamedTuple):
    """cmake/detail/variants.cmake writes these fields."""

    key: str
    folder: str
    sources: tuple[str, ...]
    levels: tuple[Level, ...]  # the baseline first
    eigen_is_fixed: bool = False


def main(job: Job, system: System) -> int:
    try:
        outputs = _objects(job)
    except Unsuitable as reason:
        name = system.run(["c++filt", reason.symbol]).out.strip() or reason.symbol
        message = f"{reason.source}: {reason.message.format(f'`{name}`')}"
        print(unmet("variant-unsuitable", message, reason.fix), file=sys.stderr)
        return 1
    except ResolveError as failure:
        print(failure, file=sys.stderr)
        return 1
    os.makedirs(job.folder, exist_ok=True)
    for number, output in enumerate(outputs):
        with open(os.path.join(job.folder, f"{job.key}-{number}.o"), "wb") as out:
            out.write(output.to_bytes())
    return 0


def _objects(job: Job) -> list[ElfObject]:
    """The dispatch object, and then the edited ones."""
    by_level = [_read_level(job, level) for level in job.levels]
    sources = list(zip(*by_level, strict=True))
    everything = [compiled for level in by_level for compiled in level]
    for compiled in everything:
        _refuse_what_runs_unasked(compiled)
    stubs = [stub for levels in sources for stub in functions.gate_initialisers(levels)]
    stubs += functions.separate(sources, eigen_is_fixed=job.eigen_is_fixed)
    copies = variables.share(sources)

    first = everything[0].file
    names = [level.name for level in job.levels]
    stub_file = dispatch.build(first.machine, job.key, names, stubs, copies)
    # The linker keeps control-flow protection only if every object says that it has it.
    properties = [section for section in first.sections if section.name == _PROPERTIES]
    for section in properties:
        stub_file.add_section(dataclasses.replace(section))
    for compiled in everything:
        _dissolve_groups(compiled.file)
        # From a static library, whatever takes one of these objects takes the dispatch too.
        compiled.file.add_symbol(Symbol(f"archresolve_slots_{job.key}", other=elf.HIDDEN))
        if compiled.level != names[0]:
            _mark_as_variant(compiled.file, properties)
    return [stub_file, *(compiled.file for compiled in everything)]


def _read_level(job: Job, level: Level) -> list[Compiled]:
    # CMake lists a precompiled header too, and after the sources those that a library passes on.
    paths = [path for path in level.value if not path.endswith((".gch", ".pch"))]
    result = []
    for source, path in zip(job.sources, paths, strict=False):
        with open(path, "rb") as file:
            data = file.read()
        try:
            parsed = ElfObject.parse(data)
            if any(section.name.startswith((".gnu.lto_", ".crel")) for section in parsed.sections):
                raise ValueError("it is compiled for link-time optimisation, or with --crel")
        except ValueError as reason:
            fix = "take -flto out of the source's own options; the rest of the target may keep it"
            raise unmet("variant-unsuitable", f"{source}: {reason}", fix) from None
        result.append(Compiled(parsed, source, level.name, job.key))
    return result


def _refuse_what_runs_unasked(compiled: Compiled) -> None:
    """The loader, or the program itself, would find these in every level."""
    for symbol in compiled.file.symbols:
        home = compiled.file.home_of(symbol)
        if symbol.section <= 0 or symbol.kind == elf.SECTION or symbol.name.startswith("$"):
            continue
        if symbol.kind == elf.IFUNC:
            message = "{} is chosen by the loader, by ifunc or target_clones, for every level"
        elif "@" in symbol.name:
            message = "{} has a symbol version of its own"
        elif (
            home.flags & elf.ALLOC
            and not compiled.is_code(symbol)
            and not _USUAL_DATA.fullmatch(home.name)
        ):
            message = f"{{}} is in the section {home.name}, which would hold it once for each level"
        else:
            continue
        raise Unsuitable(compiled, symbol.name, message, MOVE_IT)


def _dissolve_groups(file: ElfObject) -> None:
    """The linker keeps one group of each name, and would take one level's code for another's."""
    homes = {symbol.section for symbol in file.symbols if symbol.binding > elf.GLOBAL}
    dissolved: set[int] = set()
    for group, members in file.groups():
        has_code = any(file.sections[number].flags & elf.EXECUTE for number in members)
        is_loaded = any(file.sections[number].flags & elf.ALLOC for number in members)
        if has_code or (is_loaded and homes.isdisjoint(members)):
            dissolved.update(members)
            group.name, group.kind, group.data = "", elf.NULL, b""
            group.link = group.info = group.entry_size = 0
    for number in dissolved:
        file.sections[number].flags &= ~elf.IN_GROUP
    for symbol in file.symbols:
        if symbol.section in dissolved and symbol.binding > elf.GLOBAL:
            symbol.binding = elf.WEAK  # outside a group, two unique symbols would clash
        elif symbol.section > 0 and file.home_of(symbol).kind == elf.NULL:
            symbol.section, symbol.kind = elf.ABSOLUTE, 0  # it only named the group


def _mark_as_variant(file: ElfObject, baselines_properties: Sequence[Section]) -> None:
    for section in file.sections:
        if section.flags & elf.EXECUTE:
            section.name = VARIANT_CODE
        elif section.name == _PROPERTIES:  # it may tell the loader to insist on the level
            section.data = b"".join(each.data for each in baselines_properties)
