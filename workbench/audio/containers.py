"""Opening a file with FFmpeg, and what its header says."""

import os
import re
import stat
import struct
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

from workbench.errors import WorkbenchError
from workbench.files import reason

# Only formats that hold their own sound: a playlist would have FFmpeg open other files and addresses.
FORMATS = (
    "wav,w64,flac,mp3,ogg,mov,aac,amr,aiff,nistsphere,au,caf,asf,wv,ape,ac3,eac3,dss,matroska,avi,flv,"
    "mpeg,mpegts,mxf"
)
GUESSED_LENGTH = {"mp3", "aac", "amr", "ac3", "eac3", "asf", "mpeg", "mpegts"}
FEWEST_BYTES_A_SECOND = 10  # less than the best compressed silence takes
NEXT_CHUNK_OR_TAG = rb"\0?(ID3|TAG|APET|[\w ]{4}...\0)"
PCM_SUBTYPES = {
    "pcm_u8": "PCM_U8",
    "pcm_s8": "PCM_S8",
    "pcm_s16": "PCM_16",
    "pcm_s24": "PCM_24",
    "pcm_s32": "PCM_32",
    "pcm_f32": "FLOAT",
    "pcm_f64": "DOUBLE",
    "pcm_mulaw": "ULAW",
    "pcm_alaw": "ALAW",
}


def open_container(path: Path, warnings: list[str]) -> InputContainer:
    """The local file of exactly that name, whatever its extension."""
    options = {"protocol_whitelist": "file", "format_whitelist": FORMATS}
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WorkbenchError(f"{path} is {'a folder, ' * path.is_dir()}not a file.")
        if not status.st_size:
            raise WorkbenchError(f"{path} is empty.")
        with path.open("rb") as file:
            if re.match(rb"(RIFF|RF64)....WAVE", file.read(12), re.DOTALL):
                # Long packets decode faster, but the first is searched for a surround stream in disguise.
                packet = min(max(status.st_size // 32, 1 << 12), 1 << 18)
                options |= {"max_size": str(packet), "max_probe_packets": "1", "probesize": "32"}
                if _is_unfinished(file):
                    options["ignore_length"] = "1"
                    warnings.append(f"{path} holds more sound than its header says; all of it was read.")
        return av.open(f"file:{path.absolute()}", container_options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise WorkbenchError(f"{path} is not an audio file, or its header is damaged.") from error
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error


def _is_unfinished(wav: BinaryIO) -> bool:
    """Whether sound follows the stated end, as when a recorder lost power or the size passed 32 bits."""
    long_size = None  # RF64's
    for _ in range(100):
        name, size = struct.unpack("<4sI", wav.read(8).ljust(8, b"\0"))
        start = wav.tell()
        if name == b"ds64":
            long_size = int.from_bytes(wav.read(16)[8:14], "little")
        if name == b"data":
            wav.seek(min(start + (size if long_size is None else long_size), wav.seek(0, os.SEEK_END)))
            rest = wav.read(256)
            return len(rest) == 256 and not re.match(NEXT_CHUNK_OR_TAG, rest, re.DOTALL)
        wav.seek(start + size + size % 2)
    return False


def claimed_frames(stream: av.AudioStream) -> int:
    """The header's length, or 0 where it gives none that the file could hold."""
    box = stream.container
    assert isinstance(box, InputContainer)
    size = box.size or 0
    if "ignore_length" in box.container_options and stream.bit_rate:
        seconds = size * 8 / stream.bit_rate
    elif stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    else:
        seconds = (box.duration or 0) / av.time_base
    return round(seconds * stream.rate) if 0 < seconds * FEWEST_BYTES_A_SECOND < size else 0


def subtype(stream: av.AudioStream) -> str | None:
    """Soundfile's name of the sample format; None if the codec is lossy."""
    context = stream.codec_context
    for prefix, name in PCM_SUBTYPES.items():
        if context.name.startswith(prefix):
            return name
    if not context.codec.lossless:
        return None
    if context.name == "flac" and len(info := context.extradata or b"") >= 14:
        bits = (int.from_bytes(info[12:14], "big") >> 4 & 31) + 1
        return ("PCM_S8", "PCM_16", "PCM_24", "PCM_32")[(bits - 1) // 8]
    return {"u8": "PCM_U8", "s16": "PCM_16", "s32": "PCM_24"}.get(context.format.packed.name, "FLOAT")
