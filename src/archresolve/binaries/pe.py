"""Finding the sections of a Windows DLL or program."""

from .reader import Damaged, Span

MAGICS = (b"MZ\x90", b"MZx\0")  # from link.exe and GNU ld, and from lld


def contents(data: Span, name: str) -> list[Span]:
    """The bytes of each section of that name, of which the linker keeps eight letters."""
    [header] = data.unpack("<I", 0x3C)
    if data.read(header, 4) != b"PE\0\0":
        raise Damaged("it has no PE header")
    count, optional_size = data.unpack("<2xH12xH", header + 4)
    [wanted] = Span(name.encode()[:8].ljust(8, b"\0")).unpack("<Q", 0)
    rows = data.rows("<QI4xII16x", header + 24 + optional_size, count)
    return [
        data.part(offset, min(size, size_in_file))
        for label, size, size_in_file, offset in rows
        if label == wanted
    ]
