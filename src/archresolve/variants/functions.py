"""Giving each level its own functions and initialisers, behind stubs that have the public names."""

import dataclasses
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..binaries import elf_object as elf
from ..binaries.elf_object import Symbol
from .compiled import ADDRESS, Compiled, Unsuitable, make_private

_CALLS = {elf.X86_64: (4,), elf.AARCH64: (282, 283)}  # the relocations of a call or a jump

# In a mangled name: a vector that is passed by value, and Eigen's types that own their storage.
_VECTOR = re.compile(r"(?<![PRKO])Dv(\d+)_(D[hF]|[a-z])")
_ELEMENT_SIZES = {"f": 4, "i": 4, "j": 4, "s": 2, "t": 2, "Dh": 2, "DF": 2, "c": 1, "a": 1, "h": 1}
_EIGEN_OBJECT = re.compile(r"5Eigen.*?(6Matrix|5Array|6Tensor|10Quaternion|9Transform)I")


class Stub(NamedTuple):
    symbol: Symbol  # its name, binding and visibility
    targets: Sequence[str]  # for each level, the baseline first; empty where it is to do nothing


def gate_initialisers(levels: Sequence[Compiled]) -> Iterator[Stub]:
    """Each stays in its place among the program's, and does nothing unless its level is chosen."""
    for compiled in levels:
        file = compiled.file
        entries = []
        for section, relocations in file.relocations.items():
            if file.sections[section].kind in (elf.INIT_ARRAY, elf.FINI_ARRAY):
                entries += relocations
        for number, entry in enumerate(entries):
            old, target = entry.symbol, entry.symbol.name
            if old.section > 0:
                place = old.section, old.value + entry.addend
                target = compiled.expose(f"archresolve_initialiser_{number}", elf.FUNCTION, *place)
            gate = Symbol(compiled.name_in_file(f"archresolve_gate_{number}"), other=elf.HIDDEN)
            entry.symbol, entry.addend = file.add_symbol(gate), 0
            yield Stub(gate, [target if each is compiled else "" for each in levels])


def separate(sources: Sequence[Sequence[Compiled]], *, eigen_is_fixed: bool) -> list[Stub]:
    """``sources`` has, for each source, its levels with the baseline first."""
    stubs: dict[str, Stub] = {}
    dispatched = []
    for levels in sources:
        found = list(_stubs(levels, eigen_is_fixed))
        dispatched.append({stub.symbol.name for stub in found if len(set(stub.targets)) > 1})
        for stub in found:
            if stub.symbol.binding == elf.GLOBAL or stub.symbol.name not in stubs:
                stubs[stub.symbol.name] = stub
    ordinary = {name for name, stub in stubs.items() if stub.symbol.binding == elf.GLOBAL}
    for level in zip(*sources, strict=True):
        of_level = set(_global_functions(level))
        for compiled, names in zip(level, dispatched, strict=True):
            _make_private(compiled, of_level, names | ordinary)
    return list(stubs.values())


def _global_functions(level: Sequence[Compiled]) -> Iterator[str]:
    for compiled in level:
        for symbol in compiled.functions().values():
            if symbol.binding == elf.GLOBAL:
                yield symbol.name


def _stubs(levels: Sequence[Compiled], eigen_is_fixed: bool) -> Iterator[Stub]:
    baseline, defined = levels[0], [compiled.functions() for compiled in levels]
    for name, symbol in defined[0].items():
        is_inline = baseline.is_inline(symbol)
        lacking, targets = [], []
        for compiled, functions in zip(levels, defined, strict=True):
            if name in functions:
                targets.append(_private_name(compiled, functions[name]))
            else:
                lacking.append(compiled.level)
        if lacking and is_inline:
            continue  # it was inlined there, and any other file that uses it has its own copy
        if lacking:
            message = f"{{}} is defined for the baseline, but not for {lacking[0]}"
            fix = "define it for every level, or make it static"
            raise Unsuitable(baseline, name, message, fix)
        if not is_inline:
            _check_parameters(baseline, name, eigen_is_fixed)
        elif "Dv" in name or ("5Eigen" in name and not eigen_is_fixed):
            targets = [targets[0]] * len(levels)  # it may be given the baseline's layout
        yield Stub(dataclasses.replace(symbol), targets)


def _check_parameters(baseline: Compiled, name: str, eigen_is_fixed: bool) -> None:
    if not name.startswith("_Z"):
        return
    sizes = (int(count) * _ELEMENT_SIZES.get(kind, 8) for count, kind in _VECTOR.findall(name))
    if any(size > 16 for size in sizes):
        message = "{} takes a wide vector by value, and the levels pass those in different places"
        raise Unsuitable(baseline, name, message, "pass a pointer, or make the function static")
    if _EIGEN_OBJECT.search(name) and not eigen_is_fixed:
        message = "{} takes an Eigen type, whose alignment and allocation follow the CPU flags"
        fix = "give the target and its users the definition EIGEN_MAX_ALIGN_BYTES=64"
        raise Unsuitable(baseline, name, message, fix)


def _private_name(compiled: Compiled, symbol: Symbol) -> str:
    if symbol.binding == elf.GLOBAL:
        return compiled.name_in_level(symbol.name)
    return compiled.name_in_file(symbol.name)


def _make_private(
    compiled: Compiled, of_level: Collection[str], dispatched: Collection[str]
) -> None:
    """Calls stay within the level. An address is the stub's, so that it is the same everywhere."""
    file = compiled.file
    own = list(compiled.functions().values())
    called = [s for s in file.symbols if s.section == elf.UNDEFINED and s.name in of_level]
    public = {}
    for symbol in (*own, *called):
        if symbol.name in dispatched:
            public[symbol] = file.add_symbol(Symbol(symbol.name, other=symbol.other))
    # Another file may replace a function that was declared weak.
    replaceable = {s for s in own if s.binding != elf.GLOBAL and not compiled.is_inline(s)}
    for each in compiled.references():
        is_call = each.kind in _CALLS[file.machine]
        if each.symbol in public and (not is_call or each.symbol in replaceable):
            each.symbol = public[each.symbol]
    # With -fno-semantic-interposition, a vtable names a function by its place.
    at = {(symbol.section, symbol.value): public[symbol] for symbol in own if symbol in public}
    for section in {variable.section for variable in compiled.variables().values()}:
        for each in file.relocations.get(section, ()):
            place = each.symbol.section, each.symbol.value + each.addend
            if each.kind == ADDRESS[file.machine] and place in at:
                each.symbol, each.addend = at[place], 0
    for symbol in own:
        make_private(symbol, _private_name(compiled, symbol))
    for symbol in called:
        make_private(symbol, compiled.name_in_level(symbol.name))
