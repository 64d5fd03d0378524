"""Whether loading a file must meet an instruction that the CPU lacks.

Code that runs at load fails if it cannot return without meeting one. A single surviving side of a
branch passes, so run-time dispatch is never blamed, and calls that cannot be followed succeed.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ..binaries.elf import INTERPRETER, Elf
from ..binaries.steps import Decoder, Fault, Flow, Step
from ..cpu.features import Features

_INIT, _INIT_ARRAY, _INIT_ARRAY_SIZE, _PREINIT_ARRAY, _PREINIT_ARRAY_SIZE = 12, 25, 27, 32, 33
_NEVER_RETURN = (
    "abort",
    "__assert_fail",
    "__stack_chk_fail",
    "__cxa_throw",
    "__cxa_rethrow",
    "__cxa_bad_",
    "__cxa_guard_abort",
    "_Unwind_Resume",
    "_ZSt9terminatev",
)
_DEEPEST = 150
_MOST_BLOCKS = 2_000_000  # beyond it everything succeeds, so that a hostile file cannot stall us


class _Outcome(NamedTuple):
    returns: bool
    fault: Fault | None = None  # None with `returns` false: it throws or aborts


_RETURNS, _DEAD_END = _Outcome(True), _Outcome(False)


def first_fault(elf: Elf, features: Features, decoder: Decoder) -> Fault | None:
    """The first instruction beyond ``features`` that loading the file cannot avoid."""
    walk = _Walk(elf, features, decoder)
    for root in walk.roots():
        if fault := walk.function(root, 0).fault:
            return fault
    return None


def _array_slots(elf: Elf, address_tag: int, size_tag: int) -> range:
    """The address of each pointer in an array of initialisers."""
    start = elf.dynamic_value(address_tag)
    return range(start, start + min(elf.dynamic_value(size_tag), len(elf.data)), 8)


class _Walk:
    def __init__(self, elf: Elf, features: Features, decoder: Decoder) -> None:
        self._elf, self._features, self._decoder = elf, features, decoder
        self._outcomes: dict[int, _Outcome] = {}
        self._blocks = 0
        self._slots = [
            *_array_slots(elf, _INIT_ARRAY, _INIT_ARRAY_SIZE),
            *_array_slots(elf, _PREINIT_ARRAY, _PREINIT_ARRAY_SIZE),
        ]
        self._pointers: dict[int, int] = {}  # what the loader writes into initialiser slots
        self._imports: dict[int, int] = {}  # the symbol behind each slot of the GOT
        self._resolvers: list[int] = []
        slots, kinds = set(self._slots), decoder.RELOCATIONS
        for address, kind, symbol, addend in elf.relocations():
            if kind == kinds.relative:
                if address in slots:
                    self._pointers[address] = addend
            elif kind == kinds.irelative:
                self._resolvers.append(addend)
            elif symbol < len(elf.symbols) and kind in kinds.imports:
                self._imports[address] = symbol
            elif symbol < len(elf.symbols) and kind == kinds.absolute and address in slots:
                self._pointers[address] = elf.symbols[symbol].address

    def roots(self) -> Iterator[int]:
        """In the order in which they run."""
        elf = self._elf
        initialisers = (self._pointers.get(slot) or elf.pointer(slot) for slot in self._slots)
        entries = (s.address for s in elf.symbols if s.name.startswith("PyInit_"))
        first = (*self._resolvers, elf.dynamic_value(_INIT))
        return filter(None, itertools.chain(first, initialisers, entries, self._main()))

    def _main(self) -> Iterator[int]:
        if self._elf.segment(INTERPRETER) or not self._elf.dynamic:
            yield self._decoder.main_of(self._elf, self._pointer_at)

    def _pointer_at(self, slot: int) -> int:
        relative = self._decoder.RELOCATIONS.relative
        rows = self._elf.relocations()
        written = (addend for at, kind, _, addend in rows if (at, kind) == (slot, relative))
        return next(written, 0) or self._elf.pointer(slot)

    def function(self, address: int, depth: int) -> _Outcome:
        """Whether the function at ``address`` can return, and if not, the fault that stops it."""
        if address not in self._outcomes:
            if depth > _DEEPEST:
                return _RETURNS
            self._outcomes[address] = _RETURNS  # what a recursive call is taken to do
            self._outcomes[address] = self._search(address, depth)
        return self._outcomes[address]

    def _search(self, start: int, depth: int) -> _Outcome:
        pending, seen, fault = [start], {start}, None
        while pending:
            self._blocks += 1
            if self._blocks > _MOST_BLOCKS:
                return _RETURNS
            ending = self._block(pending.pop(), depth)
            if isinstance(ending, _Outcome):
                if ending.returns:
                    return ending
                fault = fault or ending.fault
            else:
                pending += [address for address in ending if address not in seen]
                seen.update(ending)
        return _Outcome(False, fault)

    def _block(self, address: int, depth: int) -> _Outcome | list[int]:
        """How straight-line code ends, or where it goes on."""
        for step in self._decoder.steps(self._elf, address, self._features):
            if isinstance(step, Fault):
                return _Outcome(False, step)
            if step.flow is Flow.CALL:
                if not (outcome := self._callee(step, depth)).returns:
                    return outcome
            elif step.flow is Flow.BRANCH:
                return [step.target, step.following]
            elif step.flow is Flow.JUMP:
                return [step.target]
            elif step.flow is Flow.TAIL_CALL:
                return self._callee(step, depth)
            else:
                return _DEAD_END if step.flow is Flow.TRAP else _RETURNS
        return _RETURNS

    def _callee(self, step: Step, depth: int) -> _Outcome:
        if step.target:
            return self.function(step.target, depth + 1)
        if step.slot not in self._imports:
            return _RETURNS
        symbol = self._elf.symbols[self._imports[step.slot]]
        if symbol.address and symbol.is_function:
            return self.function(symbol.address, depth + 1)
        throws = symbol.name.startswith("_ZSt") and "__throw_" in symbol.name
        if throws or symbol.name.startswith(_NEVER_RETURN):
            return _DEAD_END
        return _RETURNS
