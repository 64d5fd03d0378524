"""NVIDIA's fat binaries. The entry headers are never compressed, so listing needs no toolkit."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cuda.targets import Capability, Suffix, Target
from .extras import need
from .span import Damaged, Span

MAGIC = b"\x50\xed\x55\xba"

_KINDS = {1: "compute", 2: "sm", 8: "lto"}
_LZ4, _ZSTD, _SPECIFIC, _FAMILY = 0x2000, 0x8000, 0x100000, 0x200000
_SMALLEST_HEADER = 64
_LARGEST_STUB = 1 << 16  # those seen are under 2 kB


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
            is_small = kind in ("sm", "compute") and max(size, plain_size) <= _LARGEST_STUB
            has_code = not is_small or _has_code(_unpacked(payload, flags, packed_size, plain_size))
        offset += header_size + size
    return Container(tuple(entries), has_code)


def _has_code(image: bytes) -> bool:
    return any(sign in image for sign in (b"\0.text.", b".entry ", b".func "))


def _unpacked(payload: Span, flags: int, packed_size: int, plain_size: int) -> bytes:
    if not flags & (_LZ4 | _ZSTD):
        return payload.head(len(payload))
    packed, purpose = payload.read(0, packed_size), "reading compressed device code"
    if flags & _LZ4:
        lz4 = need("lz4.block", purpose)
        try:
            return bytes(lz4.decompress(packed, uncompressed_size=max(plain_size, 1)))
        except lz4.LZ4BlockError as error:
            raise Damaged("its device code does not decompress") from error
    zstandard = need("zstandard", purpose)
    try:
        return bytes(zstandard.ZstdDecompressor().stream_reader(packed).read(_LARGEST_STUB))
    except zstandard.ZstdError as error:
        raise Damaged("its device code does not decompress") from error
