"""What headers promise. FFmpeg does not tell whether the file keeps that promise."""

import math
import os
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

NEXT_CHUNK_OR_TAG = rb"\0?(ID3|TAG|APET|[\w ]{4}...\0)"
MP3_BYTE_COUNT = rb"(?:(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}|VBRI.{6})(.{4})"
MATROSKA_BYTE_COUNT = rb"\x18\x53\x80\x67\x01(?!\xff{7})(.{7})"  # all ones: not known yet
LONGEST_OGG_PAGE = 1 << 16
INTEGERS, FLOATS, EXTENSIBLE = 1, 3, 0xFFFE
# A writer that does not know the length yet states none, or about the largest that its integers hold.
PLACEHOLDERS, PLACEHOLDER_SLACK = (1 << 31, 1 << 32, 1 << 63, 1 << 64), 1 << 17


@dataclass(frozen=True)
class WavHeader:
    plain: bool  # whether the samples are integers or floats, each in bytes of its own
    unfinished: bool  # whether the sound goes on past its stated end
    frames: int  # of plain samples, as far as the file holds them
    promised_s: float  # 0 unless the file is cut off


def wav_header(file: BinaryIO) -> WavHeader | None:
    """None if this is no WAV file, or none with a format followed by sound."""
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    if not (kind := re.match(rb"(RIFF|RIFX|RF64)....WAVE", file.read(12), re.DOTALL)):
        return None
    order = ">" if kind[1] == b"RIFX" else "<"
    chunks: dict[bytes, bytes] = {}
    for _ in range(100):
        name, stated = struct.unpack(f"{order}4sI", file.read(8).ljust(8, b"\0"))
        start = file.tell()
        if name == b"data":
            break
        chunks[name] = file.read(min(stated, 64))
        file.seek(start + stated + stated % 2)
    if name != b"data" or len(form := chunks.get(b"fmt ", b"")) < 16:
        return None
    if b"ds64" in chunks:
        stated = int.from_bytes(chunks[b"ds64"][8:16], "little")
    tag, channels, rate, bytes_a_second, frame_bytes, bits = struct.unpack_from(f"{order}HHIIHH", form)
    if tag == EXTENSIBLE:
        tag = int.from_bytes(form[24:26], "little")
    plain = len(form) in (16, 18, 40) and 8 * frame_bytes == channels * bits > 0
    file.seek(min(start + stated, end))
    rest = file.read(256)
    least = 256 if stated else 1  # a few stray bytes after the sound are no more of it
    unfinished = len(rest) >= least and not re.match(NEXT_CHUNK_OR_TAG, rest, re.DOTALL)
    counted = stated / frame_bytes if plain else int.from_bytes(chunks.get(b"fact", b"")[:4], "little")
    # The bytes a second come last, because some encoders misstate them.
    seconds = counted / rate if counted and rate else stated / (bytes_a_second or math.inf)
    return WavHeader(
        plain=plain and tag in (INTEGERS, FLOATS),
        unfinished=unfinished,
        frames=min(stated, end - start) // frame_bytes if plain else 0,
        promised_s=seconds if start + stated > end and not _is_placeholder(stated) else 0,
    )


def is_cut(file: BinaryIO) -> bool:
    """Whether an Ogg, CAF, Wave64, Matroska or MP3 file counts more bytes than it has."""
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(64)
    if head.startswith(b"OggS"):
        stated = _ogg_end(file, end)
    elif head.startswith(b"caff"):
        stated = _caf_end(file)
    elif head.startswith(b"riff"):
        stated = int.from_bytes(head[16:24], "little")
    elif count := re.search(MATROSKA_BYTE_COUNT, head, re.DOTALL):
        stated = count.end() + int.from_bytes(count[1], "big")
    else:
        stated = _mp3_end(file, head)
    return stated > end and not _is_placeholder(stated)


def _is_placeholder(size: int) -> bool:
    return any(abs(size - each) <= PLACEHOLDER_SLACK for each in PLACEHOLDERS)


def _ogg_end(file: BinaryIO, end: int) -> int:
    """Of the last page. Its end-of-stream flag proves nothing, as a recorded stream has none."""
    file.seek(max(0, end - LONGEST_OGG_PAGE))
    page = file.read().rpartition(b"OggS\0")[2]
    segments = sum(page[21:22])
    return end - len(page) + 22 + segments + sum(page[22 : 22 + segments])


def _caf_end(file: BinaryIO) -> int:
    """Of the sound, which follows a few short chunks."""
    position = 8
    for _ in range(100):
        file.seek(position)
        name, size = struct.unpack(">4sQ", file.read(12).ljust(12, b"\0"))
        position += 12 + size
        if name == b"data" or size >> 32:
            break
    return position


def _mp3_end(file: BinaryIO, head: bytes) -> int:
    """As the first frame counts it, or 0."""
    start = 0
    if head.startswith(b"ID3"):
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))
    file.seek(start)
    count = re.search(MP3_BYTE_COUNT, file.read(64), re.DOTALL)
    return start + int.from_bytes(count[1], "big") if count else 0
