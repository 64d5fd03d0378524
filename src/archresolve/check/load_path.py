"""Whether loading a file must meet an instruction that the CPU lacks.

Code that runs at load fails if it cannot return without meeting one. A single surviving side of a
branch passes, so run-time dispatch is never blamed, and calls that cannot be followed succeed.
"""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import iced_x86 as iced

from ..cpu.features import Features
from .elf import INTERPRETER, Elf
from .instructions import decode, needs, spell

_FLOW = iced.FlowControl
_INIT, _INIT_ARRAY, _INIT_ARRAY_SIZE, _PREINIT_ARRAY, _PREINIT_ARRAY_SIZE = 12, 25, 27, 32, 33
_ABSOLUTE, _GLOB_DAT, _JUMP_SLOT, _RELATIVE, _IRELATIVE = 1, 6, 7, 8, 37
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
_BLOCK = 256
_DEEPEST = 150
_MOST_BLOCKS = 2_000_000  # beyond it everything succeeds, so that a hostile file cannot stall us


class Fault(NamedTuple):
    address: int
    instruction: str
    missing: Features


class _Outcome(NamedTuple):
    returns: bool
    fault: Fault | None = None  # None with `returns` false: it throws or aborts


_RETURNS, _DEAD_END = _Outcome(True), _Outcome(False)


def first_fault(elf: Elf, features: Features) -> Fault | None:
    """The first instruction beyond ``features`` that loading the file cannot avoid."""
    walk = _Walk(elf, features)
    for root in walk.roots():
        if fault := walk.function(root, 0).fault:
            return fault
    return None


def _array_slots(elf: Elf, address_tag: int, size_tag: int) -> range:
    """The address of each pointer in an array of initialisers."""
    start = elf.dynamic_value(address_tag)
    return range(start, start + min(elf.dynamic_value(size_tag), len(elf.data)), 8)


class _Walk:
    def __init__(self, elf: Elf, features: Features) -> None:
        self._elf, self._features = elf, features
        self._outcomes: dict[int, _Outcome] = {}
        self._blocks = 0
        self._slots = [
            *_array_slots(elf, _INIT_ARRAY, _INIT_ARRAY_SIZE),
            *_array_slots(elf, _PREINIT_ARRAY, _PREINIT_ARRAY_SIZE),
        ]
        self._pointers: dict[int, int] = {}  # what the loader writes into initialiser slots
        self._imports: dict[int, int] = {}  # the symbol behind each slot of the GOT
        self._resolvers: list[int] = []
        slots = set(self._slots)
        for address, kind, symbol, addend in elf.relocations():
            if kind == _RELATIVE:
                if address in slots:
                    self._pointers[address] = addend
            elif kind == _IRELATIVE:
                self._resolvers.append(addend)
            elif symbol < len(elf.symbols) and kind in (_GLOB_DAT, _JUMP_SLOT):
                self._imports[address] = symbol
            elif symbol < len(elf.symbols) and kind == _ABSOLUTE and address in slots:
                self._pointers[address] = elf.symbols[symbol].address

    def roots(self) -> Iterator[int]:
        """In the order in which they run."""
        elf = self._elf
        initialisers = (self._pointers.get(slot) or elf.pointer(slot) for slot in self._slots)
        entries = (s.address for s in elf.symbols if s.name.startswith("PyInit_"))
        first = (*self._resolvers, elf.dynamic_value(_INIT))
        return filter(None, itertools.chain(first, initialisers, entries, self._main()))

    def _main(self) -> Iterator[int]:
        """A program's _start passes `main` to the C library as its first argument."""
        if self._elf.segment(INTERPRETER) is None and self._elf.dynamic:
            return
        for instruction in decode(self._elf, self._elf.entry, 64):
            if instruction.flow_control != _FLOW.NEXT:
                return
            if instruction.op0_register in (iced.Register.RDI, iced.Register.EDI):
                if instruction.mnemonic == iced.Mnemonic.LEA:
                    yield instruction.memory_displacement
                elif instruction.code in (iced.Code.MOV_RM64_IMM32, iced.Code.MOV_R32_IMM32):
                    yield instruction.immediate(1)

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
        following = None
        for instruction in decode(self._elf, address, _BLOCK):
            if missing := needs(instruction) - self._features:
                return _Outcome(False, Fault(instruction.ip, spell(instruction), missing))
            flow, following = instruction.flow_control, instruction.next_ip
            if flow in (_FLOW.CALL, _FLOW.INDIRECT_CALL):
                if not (outcome := self._callee(instruction, depth)).returns:
                    return outcome
            elif flow == _FLOW.CONDITIONAL_BRANCH:
                return [instruction.near_branch_target, following]
            elif flow == _FLOW.UNCONDITIONAL_BRANCH:
                return [instruction.near_branch_target]
            elif flow == _FLOW.INDIRECT_BRANCH:
                return self._callee(instruction, depth)
            elif flow == _FLOW.EXCEPTION and not instruction.is_invalid:  # ud2
                return _DEAD_END
            elif flow != _FLOW.NEXT:
                return _RETURNS
        if following:
            return [following]
        return _RETURNS

    def _callee(self, instruction: Any, depth: int) -> _Outcome:
        if instruction.is_call_near:
            return self.function(instruction.near_branch_target, depth + 1)
        if not instruction.is_ip_rel_memory_operand:
            return _RETURNS
        slot = instruction.ip_rel_memory_address
        if slot not in self._imports:
            return _RETURNS
        symbol = self._elf.symbols[self._imports[slot]]
        if symbol.address and symbol.is_function:
            return self.function(symbol.address, depth + 1)
        throws = symbol.name.startswith("_ZSt") and "__throw_" in symbol.name
        if throws or symbol.name.startswith(_NEVER_RETURN):
            return _DEAD_END
        return _RETURNS
