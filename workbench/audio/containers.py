"""Opening a file with FFmpeg, and what its header says."""

from pathlib import Path

import av
from av.container import InputContainer

from workbench.errors import WorkbenchError

# Only formats that hold their own sound: a playlist would have FFmpeg open other files and addresses.
FORMATS = (
    "wav,w64,flac,mp3,ogg,mov,aac,amr,aiff,nistsphere,au,caf,asf,wv,ape,ac3,eac3,dss,matroska,avi,flv,"
    "mpeg,mpegts,mxf"
)
GUESSED_LENGTH = {"mp3", "aac", "amr", "ac3", "eac3", "asf", "mpeg", "mpegts"}
MEASURED_LENGTH = {"ogg", "caf", "w64"}  # that of what is left, however much was cut off
FEWEST_BYTES_A_SECOND = 10  # less than the best compressed silence takes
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


def open_container(path: Path, unfinished: bool) -> InputContainer:
    """The local file of exactly that name, whatever its extension. An `unfinished` WAV is read to its end."""
    options = {"protocol_whitelist": "file", "format_whitelist": FORMATS}
    if unfinished:
        options["ignore_length"] = "1"
    try:
        return av.open(f"file:{path.absolute()}", container_options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise WorkbenchError(f"{path} is not an audio file, or its header is damaged.") from error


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
