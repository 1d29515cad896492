"""Sound that is read a stretch at a time, so that an hour costs no more memory than a minute."""

import itertools
import tempfile
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from platformdirs import user_cache_path

from workbench.arrays import Floats
from workbench.errors import WorkbenchError
from workbench.files import reason

_serials = itertools.count()


class Track(ABC):
    """Float32 samples, (frames, channels). Any thread may read a track."""

    def __init__(self, rate: int, channels: int, frames: int) -> None:
        self.rate, self.channels, self.frames = rate, channels, frames
        self._serial = next(_serials)

    @property
    def duration(self) -> float:
        return self.frames / self.rate

    def read(self, start: int = 0, stop: int | None = None) -> Floats:
        """A new array of exactly stop − start frames; zeros outside the track, and where it is not ready."""
        stop = self.frames if stop is None else stop
        samples = np.zeros((stop - start, self.channels), np.float32)
        self.read_into(start, samples)
        return samples

    def read_into(self, start: int, samples: Floats) -> None:
        """`read`, into zeros that are there already."""
        first, last = max(start, 0), min(start + len(samples), self.frames)
        if first < last:
            self._fill(first, samples[first - start : last - start])

    def chunks(self, start: int = 0, stop: int | None = None, size: int = 1 << 16) -> Iterator[Floats]:
        stop = self.frames if stop is None else stop
        return (self.read(first, min(first + size, stop)) for first in range(start, stop, size))

    def missing(self, start: int, stop: int) -> int:
        """How many frames of a stretch have yet to be decoded or computed."""
        return 0

    @property
    def key(self) -> Hashable:
        """Equal for tracks with the same samples; a cache may hold it without keeping the track alive."""
        return self._serial

    @abstractmethod
    def _fill(self, start: int, samples: Floats) -> None: ...


class ArrayTrack(Track):
    """Samples in memory, (frames,) or (frames, channels). Signed integers are scaled to ±1."""

    def __init__(self, samples: Floats, rate: int) -> None:
        self._samples = samples[:, None] if samples.ndim == 1 else samples
        super().__init__(rate, self._samples.shape[1], len(samples))

    def _fill(self, start: int, samples: Floats) -> None:
        samples[:] = given = self._samples[start : start + len(samples)]
        if given.dtype.kind == "i" and given.itemsize <= 4:  # Python's own integers have no full scale
            samples /= 2.0 ** (8 * given.itemsize - 1)


class StoredTrack(Track):
    """Samples in a nameless file, which the system frees however the program ends.

    It lies in the cache folder, because the temporary folder may be RAM. Stretches arrive in any order."""

    def __init__(self, rate: int, channels: int, frames: int) -> None:
        super().__init__(rate, channels, frames)
        self._lock = threading.Lock()
        self._written: tuple[tuple[int, int], ...] = ()
        self._folder = user_cache_path("speech-workbench", appauthor=False)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
        except OSError as error:
            raise self._failure(error) from error
        weakref.finalize(self, self._file.close)

    def write(self, start: int, samples: Floats) -> None:
        """Store a stretch, once. The track grows if it has to."""
        data = np.ascontiguousarray(samples, np.float32).reshape(-1).view(np.uint8).data
        with self._lock:
            try:
                self._file.seek(start * self.channels * 4)
                while data:
                    data = data[self._file.write(data) :]
            except OSError as error:
                raise self._failure(error) from error
            stop = start + len(samples)
            self.frames = max(self.frames, stop)
            joined = next((first for first, last in self._written if last == start), start)
            self._written = (*(span for span in self._written if span[1] != start), (joined, stop))

    def missing(self, start: int, stop: int) -> int:
        start, stop = max(start, 0), min(stop, self.frames)
        if self._written == ((0, self.frames),):
            return 0
        present = sum(max(0, min(stop, last) - max(start, first)) for first, last in self._written)
        return max(0, stop - start) - present

    def mapped(self) -> Floats:
        """An array that shows what is written later too, and takes memory only where it is read."""
        with self._lock:
            self._file.truncate(self.frames * self.channels * 4)
            return np.asarray(np.memmap(self._file, np.float32, "r", shape=(self.frames, self.channels)))

    def _fill(self, start: int, samples: Floats) -> None:
        with self._lock:
            self._file.seek(start * self.channels * 4)
            self._file.readinto(samples.data)

    def _failure(self, error: OSError) -> WorkbenchError:
        return WorkbenchError(f"Cannot keep working audio in {self._folder}: {reason(error)}.")


class MixedTrack(Track):
    """A weighted sum of tracks of one rate and length, worked out as it is read."""

    def __init__(self, *terms: tuple[float, Track]) -> None:
        first = terms[0][1]
        super().__init__(first.rate, max(track.channels for _, track in terms), first.frames)
        self._terms = terms

    def missing(self, start: int, stop: int) -> int:
        return max(track.missing(start, stop) for _, track in self._terms)

    @property
    def key(self) -> Hashable:
        return tuple((weight, track.key) for weight, track in self._terms)

    def _fill(self, start: int, samples: Floats) -> None:
        for weight, track in self._terms:
            if weight:
                term = track.read(start, start + len(samples))
                samples += term if weight == 1 else np.multiply(term, weight, out=term)


class MonoTrack(Track):
    """The mean of a track's channels."""

    def __init__(self, track: Track) -> None:
        super().__init__(track.rate, 1, track.frames)
        self._track = track

    def _fill(self, start: int, samples: Floats) -> None:
        done = 0
        for chunk in self._track.chunks(start, start + len(samples)):  # never all channels of a long stretch
            samples[done : done + len(chunk), 0] = sum(chunk.T) / self._track.channels
            done += len(chunk)


def stored(chunks: Iterable[Floats], rate: int, channels: int) -> StoredTrack:
    track = StoredTrack(rate, channels, 0)
    for chunk in chunks:
        track.write(track.frames, chunk)
    return track


def ahead(chunks: Iterator[Floats]) -> Iterator[Floats]:
    """The same chunks, each made by another thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, chunks, None)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(next, chunks, None)
            yield chunk
