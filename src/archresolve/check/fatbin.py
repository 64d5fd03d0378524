"""NVIDIA's fat binaries. The entry headers are never compressed, so listing needs no toolkit."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from ..cuda.targets import Capability, Suffix, Target
from .reader import Damaged, Span

MAGIC = b"\x50\xed\x55\xba"

_KINDS = {1: "compute", 2: "sm", 8: "lto"}
_LZ4, _ZSTD, _SPECIFIC, _FAMILY = 0x2000, 0x8000, 0x100000, 0x200000
_SMALLEST_HEADER = 64
_LARGEST_STUB, _LARGEST_STUB_SEEN = (
    1 << 16,
    2400,
)  # the smallest cubin with a kernel has 2,950 bytes


class Entry(NamedTuple):
    kind: str  # sm, compute or lto; empty for one that is not known
    target: Target
    ptx_version: tuple[int, int] | None

    def __str__(self) -> str:
        return f"{self.kind or 'unknown'}_{self.target.name}"


class Container(NamedTuple):
    """Normally one for each source file. The driver picks one entry from each."""

    entries: tuple[Entry, ...]
    has_code: bool  # linking adds a container without any, for nvcc's default target


def containers(data: Span) -> Iterator[Container]:
    offset = 0
    while offset < len(data):
        ahead = data.read(offset, min(64, len(data) - offset))
        if padding := len(ahead) - len(ahead.lstrip(b"\0")):
            offset += padding
            continue
        version, header_size, size = data.unpack("<4xHHQ", offset)
        if not ahead.startswith(MAGIC) or header_size < 16:
            raise Damaged(f"its device code has no fat binary header at {offset:,}")
        body = data.part(offset + header_size, size)
        unknown = Container((Entry("", Target(Capability(0, 0)), None),), True)
        yield _container(body) if version == 1 else unknown
        offset += header_size + size


def _container(body: Span) -> Container:
    entries, has_code, offset = [], False, 0
    while offset < len(body):
        fields = body.unpack("<H2xIQI4xHHI8xQ8xQ", offset)
        number, header_size, size, packed_size, minor, major, sm, flags, plain_size = fields
        if header_size < _SMALLEST_HEADER:
            raise Damaged(f"a fat binary entry has a header of {header_size} bytes")
        payload = body.part(offset + header_size, size)
        kind = _KINDS.get(number, "")
        suffix = Suffix.FAMILY if flags & _FAMILY else Suffix.PLAIN
        suffix = Suffix.SPECIFIC if flags & _SPECIFIC else suffix
        target = Target(Capability.of(sm), suffix, machine_code=kind == "sm", ptx=kind != "sm")
        entries.append(Entry(kind, target, (major, minor) if kind == "compute" else None))
        if not has_code:
            packing = flags & (_LZ4 | _ZSTD)
            has_code = _has_code(
                kind, payload, packing, packed_size, plain_size if packing else size
            )
        offset += header_size + size
    return Container(tuple(entries), has_code)


def _has_code(kind: str, payload: Span, packing: int, packed_size: int, size: int) -> bool:
    if kind not in ("sm", "compute") or size > _LARGEST_STUB:
        return True
    try:
        image = (
            _unpacked(payload.read(0, packed_size), packing, size)
            if packing
            else payload.head(size)
        )
    except ImportError:  # without the `check` extra, the size has to tell
        return kind != "sm" or size > _LARGEST_STUB_SEEN
    return any(sign in image for sign in (b"\0.text.", b".entry ", b".func "))


def _unpacked(packed: bytes, packing: int, size: int) -> bytes:
    if packing == _LZ4:
        from lz4.block import LZ4BlockError, decompress

        with contextlib.suppress(LZ4BlockError):
            return bytes(decompress(packed, uncompressed_size=max(size, 1)))
    else:
        from zstandard import ZstdDecompressor, ZstdError

        with contextlib.suppress(ZstdError):
            return bytes(ZstdDecompressor().stream_reader(packed).read(size))
    raise Damaged("its device code does not decompress")
