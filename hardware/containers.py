"""Tell from a video's own declared lengths whether the file was cut short.

Its frame count can't tell: that is an estimate in some formats, and too high in any trimmed film.
"""

from pathlib import Path
from typing import BinaryIO

MATROSKA = b"\x1a\x45\xdf\xa3"
MAX_BOXES = 100_000


def is_cut_short(path: Path) -> bool:
    """Return True if an MP4, MOV, AVI, MKV or WebM file promises more bytes than it has."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(8)
        if start[4:] == b"ftyp":
            return _mp4_length(file, size) > size
        if start[:4] == b"RIFF":
            length = int.from_bytes(start[4:], "little")
            return size - 8 < length < 0xFFFFFFFF
        if start[:4] == MATROSKA:
            return _matroska_length(file) > size
    return False


def _mp4_length(file: BinaryIO, size: int) -> int:
    end = 0
    for _ in range(MAX_BOXES):
        file.seek(end)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        if length < 8 or not header[4:8].isalnum():  # the end, or a phone's trailer that is no box
            break
        end += length
        if end >= size:
            break
    return end


def _matroska_length(file: BinaryIO) -> int:
    """The file is two elements, a header and a segment, each a 4-byte id and a length of 1 to 8 bytes."""
    end = 0
    for _ in range(2):
        file.seek(end + 4)
        field = file.read(8).ljust(8, b"\0")
        width = min(8, 9 - field[0].bit_length())
        unknown = (1 << 7 * width) - 1  # all ones: written live, with no length
        length = int.from_bytes(field[:width]) & unknown
        if length == unknown:
            return 0
        end += 4 + width + length
    return end
