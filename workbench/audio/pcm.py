"""The samples of a plain WAV file, read where they lie."""

import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from workbench.arrays import Floats
from workbench.audio.headers import WavHeader
from workbench.audio.track import Track
from workbench.errors import WorkbenchError
from workbench.files import reason

ENCODINGS = {  # soundfile's name of each, and numpy's
    (1, 8): ("PCM_U8", "u1"),
    (1, 16): ("PCM_16", "<i2"),
    (1, 24): ("PCM_24", "<i4"),
    (1, 32): ("PCM_32", "<i4"),
    (3, 32): ("FLOAT", "<f4"),
    (3, 64): ("DOUBLE", "<f8"),
}
_FRAMES_AT_ONCE = 1 << 16  # so that their bytes stay in the processor's cache


class PcmFile(Track):
    """It takes over `file`, which stays open for as long as the track lives."""

    def __init__(self, path: Path, file: BinaryIO, header: WavHeader) -> None:
        assert header.encoding
        self.subtype, self._type = ENCODINGS[header.encoding]
        self._width = header.encoding[1] // 8
        super().__init__(header.rate, header.channels, header.size // (self._width * header.channels))
        self.promised_s = header.promised_s
        self._path, self._file, self._start, self._lock = path, file, header.start, threading.Lock()
        self.close = weakref.finalize(self, file.close)

    def stretches(self, samples: int) -> Iterator[Floats]:
        return self.chunks(size=samples // self.channels)

    def _fill(self, start: int, samples: Floats) -> None:
        for first in range(0, len(samples), _FRAMES_AT_ONCE):
            self._convert(start + first, samples[first : first + _FRAMES_AT_ONCE])

    def _convert(self, start: int, samples: Floats) -> None:
        width, spare = self._width, int(self._width == 3)  # three bytes are read as the top of four
        data = np.empty(spare + samples.size * width, np.uint8)
        try:
            with self._lock:
                self._file.seek(self._start + start * self.channels * width)
                count = self._file.readinto(data[spare:].data)  # type: ignore[attr-defined]
        except OSError as error:
            raise WorkbenchError(f"Cannot read {self._path}: {reason(error)}.") from error
        if spare + count < len(data):
            raise WorkbenchError(f"{self._path} became shorter while it was being read.")
        values = np.ndarray(samples.shape, self._type, data, strides=(width * self.channels, width))
        with np.errstate(over="ignore", invalid="ignore"):  # the reader repairs what comes of it
            samples[:] = values >> 8 if spare else values
        if width == 1:
            samples -= 128
        if values.dtype.kind != "f":
            samples *= 2.0 ** (1 - 8 * width)
