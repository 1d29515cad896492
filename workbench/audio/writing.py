"""The one writer of audio files."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from workbench.arrays import Floats
from workbench.errors import UsageError
from workbench.files import atomic

FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}


def write(path: Path, chunks: Iterable[Floats], rate: int, channels: int, subtype: str | None) -> list[str]:
    """Write atomically, in the format of the suffix and in `subtype` where that format has it.

    Returns what the user should know, such as that samples clipped."""
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise UsageError(f"Cannot write {path}: its name must end in {', '.join(FORMATS)}.")
    if not (subtype and soundfile.check_format(kind, subtype)):
        subtype = soundfile.default_subtype(kind)
    clipped = 0
    with atomic(path) as partial, soundfile.SoundFile(partial, "w", rate, channels, subtype) as file:
        for chunk in chunks:
            clipped += int(np.count_nonzero(np.abs(chunk) > 1))
            file.write(np.clip(chunk, -1, 1))
    return [f"{clipped} samples clipped in {path}."] if clipped else []
