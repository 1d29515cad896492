"""The samples of a plain WAV file, read where they lie."""

import threading
import weakref
from collections.abc import Iterator
from pathlib import Path

import soundfile

from workbench.arrays import Floats
from workbench.audio.track import Track
from workbench.errors import WorkbenchError


class PcmFile(Track):
    """The file stays open for as long as the track lives."""

    def __init__(self, path: Path, promised_s: float) -> None:
        raw = path.open("rb", buffering=0)  # libsndfile cannot open every name
        self.close = weakref.finalize(self, raw.close)
        self._file = file = soundfile.SoundFile(raw.fileno(), closefd=False)
        super().__init__(file.samplerate, file.channels, file.frames)
        self.subtype: str = file.subtype
        self.promised_s, self._path, self._lock = promised_s, path, threading.Lock()

    def stretches(self, samples: int) -> Iterator[Floats]:
        return self.chunks(size=samples // self.channels)

    def _fill(self, start: int, samples: Floats) -> None:
        try:
            with self._lock:
                self._file.seek(start)
                count = len(self._file.read(out=samples))
        except soundfile.LibsndfileError as error:
            raise WorkbenchError(f"Cannot read {self._path}: {error.error_string.rstrip('.')}.") from error
        if count < len(samples):
            raise WorkbenchError(f"{self._path} became shorter while it was being read.")
