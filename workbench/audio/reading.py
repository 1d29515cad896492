"""The one reader of audio files."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from workbench.arrays import Floats
from workbench.audio.track import StoredTrack
from workbench.errors import WorkbenchError
from workbench.files import reason

SUFFIXES = frozenset(
    {".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".amr", ".aif", ".aiff", ".sph"}
    | {".mp4", ".mov", ".mkv", ".webm"}
)


class AudioFile:
    """Opening reads the header alone. `track` then has the length that it claims, until `decode` ends."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []  # what had to be repaired, as sentences that name the file
        try:
            self._box = av.open(str(path.absolute()), metadata_errors="ignore")
        except OSError as error:
            raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error
        except av.FFmpegError as error:
            raise WorkbenchError(f"{path} is not an audio file.") from error
        if not self._box.streams.audio:
            raise WorkbenchError(f"{path} has no sound.")
        self._stream = self._box.streams.audio[0]
        self.subtype: str | None = "PCM_16"  # soundfile's name of the sample format; None if lossy
        claimed = (self._box.duration or 0) * self._stream.rate // av.time_base
        self.track = StoredTrack(self._stream.rate, self._stream.channels, claimed)

    def decode(self) -> Iterator[Floats]:
        """Fill `track` from its start, yielding each stretch once it is stored."""
        to_float, done = av.AudioResampler(format="flt"), 0
        with self._box:
            for frame in self._box.decode(self._stream):
                for converted in to_float.resample(frame):
                    samples = np.asarray(converted.to_ndarray(), np.float32).reshape(-1, self.track.channels)
                    self.track.write(done, samples)
                    done += len(samples)
                    yield samples
        self.track.frames = done
        if not done:
            raise WorkbenchError(f"{self.path} is empty.")


def load(path: Path) -> AudioFile:
    """The file, fully decoded."""
    file = AudioFile(path)
    for _ in file.decode():
        pass
    return file
