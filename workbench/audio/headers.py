"""What WAV and MP3 headers promise. FFmpeg does not tell whether the file keeps that promise."""

import os
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

NEXT_CHUNK_OR_TAG = rb"\0?(ID3|TAG|APET|[\w ]{4}...\0)"
MP3_BYTE_COUNT = rb"(?:(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}|VBRI.{6})(.{4})"
INTEGERS, FLOATS, EXTENSIBLE = 1, 3, 0xFFFE
# A writer that does not know the length yet states none, or about the largest that its integers hold.
PLACEHOLDERS, PLACEHOLDER_SLACK = (1 << 31, 1 << 32, 1 << 63, 1 << 64), 1 << 17


@dataclass(frozen=True)
class WavHeader:
    plain: bool  # whether the samples are integers or floats, each in bytes of its own
    unfinished: bool  # whether the sound goes on past its stated end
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
    cut = start + stated > end and all(abs(stated - each) > PLACEHOLDER_SLACK for each in PLACEHOLDERS)
    pace = rate * frame_bytes if plain else bytes_a_second
    promised_s = stated / pace if cut and pace else 0
    return WavHeader(plain and tag in (INTEGERS, FLOATS), unfinished, promised_s)


def is_cut_mp3(file: BinaryIO) -> bool:
    """Whether the first frame counts more bytes than there are. Only then is a length no guess."""
    file.seek(0)
    tag, start = file.read(10), 0
    if tag.startswith(b"ID3"):
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    file.seek(start)
    count = re.search(MP3_BYTE_COUNT, file.read(64), re.DOTALL)
    return count is not None and start + int.from_bytes(count[1], "big") > file.seek(0, os.SEEK_END)
