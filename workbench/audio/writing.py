"""The one writer of audio files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import soundfile
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.audio.resampling import resampled
from workbench.errors import UsageError, WorkbenchError
from workbench.files import atomic

FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
BLOCK_FRAMES = 1 << 16  # a much longer write crashes the Vorbis encoder
FLUSH_EVERY = 32  # blocks: the disk then works alongside, not afterwards, and its cache stays small
LARGEST_WAV = (1 << 32) - (1 << 16)  # bytes of sound; beyond it, RF64
MOST_CHANNELS = {"FLAC": 8, "MP3": 2}
MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
HIGHEST_OGG_RATE = 192_000
BITS = {"PCM_U8": 8, "PCM_S8": 8, "PCM_16": 16, "PCM_24": 24, "PCM_32": 32, "ULAW": 16, "ALAW": 16}
BYTES = {"PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4, "DOUBLE": 8}
NEAREST = {"PCM_U8": "PCM_S8", "PCM_S8": "PCM_U8", "PCM_32": "PCM_24", "FLOAT": "PCM_24", "DOUBLE": "PCM_24"}
# Vorbis orders surround channels differently from WAV, and players undo that.
VORBIS_ORDER = {
    3: [0, 2, 1],
    5: [0, 2, 1, 3, 4],
    6: [0, 2, 1, 4, 5, 3],
    7: [0, 2, 1, 5, 6, 4, 3],
    8: [0, 2, 1, 6, 7, 4, 5, 3],
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot write {path}: its name must end in {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def write(
    path: Path, chunks: Iterable[Floats], rate: int, channels: int, subtype: str | None, frames: int = 0
) -> list[str]:
    """Write atomically, in the format of the suffix and in `subtype`, or the nearest that the format has.

    A WAV file over 4 GB needs `frames` beforehand. Returns warnings, such as that samples clipped."""
    with written(path, chunks, rate, channels, subtype, frames) as (_, notes):
        return notes


@contextmanager
def written(
    path: Path, chunks: Iterable[Floats], rate: int, channels: int, subtype: str | None, frames: int
) -> Iterator[tuple[Path, list[str]]]:
    """`write`, but the whole file keeps a hidden name, which comes with the notes, until the block ends."""
    kind = format_of(path)
    if channels > MOST_CHANNELS.get(kind, channels):
        limit = f"{kind} holds at most {MOST_CHANNELS[kind]} channels, not {channels}"
        raise WorkbenchError(f"Cannot write {path}: {limit}; use WAV.")
    subtype = _nearest_subtype(kind, subtype)
    frame_bytes = channels * BYTES.get(subtype, 1)
    if kind == "WAV" and frames * frame_bytes > LARGEST_WAV:
        kind = "RF64"
    notes, clipped = [], 0
    blocks = _blocks(chunks, channels)
    if (stored_rate := _nearest_rate(kind, rate)) != rate:
        blocks = resampled(blocks, rate, stored_rate, channels)
        notes.append(f"{path} was resampled to {stored_rate} Hz, as its format does not hold {rate} Hz.")

    with atomic(path) as partial:
        with partial.open("r+b", buffering=0) as raw:
            try:
                with soundfile.SoundFile(
                    raw.fileno(), "w", stored_rate, channels, subtype, format=kind, closefd=False
                ) as file:
                    for count, block in enumerate(blocks, 1):
                        if kind == "WAV" and (file.frames + len(block)) * frame_bytes > LARGEST_WAV:
                            raise WorkbenchError(f"Cannot write {path}: it outgrew WAV's 4 GB; use FLAC.")
                        if subtype not in ("FLOAT", "DOUBLE") and not -1 <= block.min() <= block.max() <= 1:
                            clipped += int(np.count_nonzero(np.abs(block) > 1))
                        file.write(_encoded(block, subtype))
                        if count % FLUSH_EVERY == 0 and hasattr(os, "posix_fadvise"):
                            os.posix_fadvise(raw.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            except soundfile.LibsndfileError as error:
                _check_disk(raw)
                raise WorkbenchError(f"Cannot write {path}: {error.error_string.rstrip('.')}.") from error
            _check_disk(raw)
        if clipped:
            notes.append(f"{clipped} samples clipped in {path}; a float WAV file would keep them.")
        yield partial, notes


def _nearest_subtype(kind: str, subtype: str | None) -> str:
    for candidate in (subtype, NEAREST.get(subtype or "")):
        if candidate and soundfile.check_format(kind, candidate):
            return candidate
    return soundfile.default_subtype(kind)


def _nearest_rate(kind: str, rate: int) -> int:
    if kind == "MP3":
        return next((each for each in MP3_RATES if each >= rate), MP3_RATES[-1])
    return min(rate, HIGHEST_OGG_RATE) if kind == "OGG" else rate


def _blocks(chunks: Iterable[Floats], channels: int) -> Iterator[Floats]:
    for chunk in chunks:
        samples = np.ascontiguousarray(chunk, np.float32).reshape(-1, channels)
        for start in range(0, len(samples), BLOCK_FRAMES):
            yield samples[start : start + BLOCK_FRAMES]


def _encoded(block: Floats, subtype: str) -> NDArray[Any]:
    """Integers are rounded here, on the reader's scale, so that they come back bit for bit."""
    if subtype in ("FLOAT", "DOUBLE"):
        return block
    if subtype == "VORBIS":
        block = block[:, VORBIS_ORDER.get(block.shape[1], slice(None))]
    if subtype not in BITS:
        return np.clip(block, -1, 1)
    bits = BITS[subtype]
    full, width = 2.0 ** (bits - 1), 16 if bits <= 16 else 32
    scaled = np.multiply(block, full, dtype=np.float64 if bits == 32 else np.float32)
    whole = np.rint(scaled, out=scaled).clip(-full, full - 1, out=scaled).astype(f"int{width}")
    return whole << (width - bits) if bits < width else whole


def _check_disk(raw: BinaryIO) -> None:
    """Libsndfile hides why a write failed, and while closing even that it did; one more write tells."""
    size, probe = raw.seek(0, os.SEEK_END), bytes(1 << 13)
    raw.write(probe)
    raw.write(probe)
    raw.truncate(size)
    os.fsync(raw.fileno())
