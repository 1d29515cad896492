"""The one reader of audio files."""

import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from soundfile import LibsndfileError

from workbench.arrays import Floats
from workbench.audio.headers import is_cut, wav_header
from workbench.audio.limits import LOUDEST, check_limits
from workbench.audio.pcm import PcmFile
from workbench.audio.track import StoredTrack, Track
from workbench.errors import WorkbenchError
from workbench.files import reason

if TYPE_CHECKING:
    from workbench.audio.decoding import Decoder

SUFFIXES = frozenset(
    {".wav", ".wave", ".bwf", ".rf64", ".w64", ".flac", ".aif", ".aiff", ".aifc", ".sph", ".nist", ".au"}
    | {".caf", ".wv", ".ape", ".mp3", ".mp2", ".ogg", ".oga", ".opus", ".spx", ".m4a", ".m4b", ".aac"}
    | {".amr", ".awb", ".3ga", ".wma", ".ac3", ".dss", ".mka", ".weba"}
    | {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".3gp", ".avi", ".wmv", ".flv", ".mpg", ".mts", ".m2ts"}
)
STRETCH_SAMPLES = 1 << 19  # over all channels: 5 s of 48 kHz stereo, decoded in a few hundredths of a second
UNCOMPRESSED = (b"FORM", b"riff", b".snd")  # how AIFF, Wave64 and AU files begin
LEAST_MISSING_S = 0.25  # codecs' delays and padding account for less


class AudioFile:
    """Opening reads the header alone. `track` then has the length that it claims, until `decode` ends.

    The claim may be a guess, or 0 where the file makes none. With `in_place`, a WAV file of integers is
    its own track and needs no decoding. That suits a command; the window outlasts changes to its files."""

    def __init__(self, path: Path, in_place: bool = False) -> None:
        self.path = path
        self.warnings: list[str] = []  # what had to be repaired, as sentences that name the file
        self._invalid = 0
        # No method: the decoder keeps it, and a cycle would hold the files open until the next collection.
        self._warn = partial(_warn, self.warnings, path)
        self._source = source = self._open()
        self.subtype = source.subtype  # soundfile's name of the sample format; None if lossy
        self.track: Track
        try:
            check_limits(str(path), source.rate, source.channels, source.frames)
            if in_place and isinstance(source, PcmFile) and source.subtype.startswith("PCM"):
                self.track = source
            else:
                self.track = StoredTrack(source.rate, source.channels, source.frames)
        except WorkbenchError:
            source.close()
            raise

    def decode(self) -> Iterator[Floats]:
        """Fill `track` from its start, yielding each stretch once it is stored."""
        source, track, done = self._source, self.track, 0
        if isinstance(track, StoredTrack):
            with self:
                for samples in source.stretches(STRETCH_SAMPLES):
                    check_limits(str(self.path), track.rate, track.channels, done + len(samples))
                    track.write(done, self._repaired(samples))
                    done += len(samples)
                    yield samples
            track.frames = source.frames
        if not track.frames:
            raise WorkbenchError(f"{self.path} is empty.")
        if self._invalid:
            self._warn(f"has {self._invalid} NaN, infinite or absurd samples, which were set to zero")
        if (missing_s := source.promised_s - track.duration) > LEAST_MISSING_S:
            self._warn(f"is cut off: the last {missing_s:.1f} s of its {source.promised_s:.1f} s are missing")

    def close(self) -> None:
        """Let go of a file that will not be decoded."""
        if self.track is not self._source:
            self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> "PcmFile | Decoder":
        path = self.path
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise WorkbenchError(f"{path} is {'a folder, ' * path.is_dir()}not a file.")
            if not status.st_size:
                raise WorkbenchError(f"{path} is empty.")
            with path.open("rb") as file:
                kind, header, cut = file.read(4), wav_header(file), is_cut(file)
            if header and header.plain and not header.unfinished:
                with suppress(LibsndfileError):  # FFmpeg is more lenient
                    # After a chunk that is too short for its name, libsndfile skips the first samples.
                    if (plain := PcmFile(path, header.promised_s)).frames >= header.frames:
                        return plain
        except OSError as error:
            raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error
        if kind == b"RIFX":  # FFmpeg swaps its bytes, which gives noise
            raise WorkbenchError(f"{path} is a big-endian WAV file that is unfinished or not plain PCM.")
        from workbench.audio.decoding import Decoder  # loading FFmpeg is a tenth of a short run

        try:
            decoder = Decoder(path, self._warn, bool(header and header.unfinished), cut)
        except WorkbenchError:
            if kind in UNCOMPRESSED:  # FFmpeg refuses these if their header was never finalised
                with suppress(LibsndfileError, OSError):
                    if (unfinished := PcmFile(path, 0)).frames:
                        return unfinished
            raise
        if header:
            decoder.promised_s = header.promised_s
        return decoder

    def _repaired(self, samples: Floats) -> Floats:
        if not -LOUDEST < samples.min() <= samples.max() < LOUDEST:
            invalid = ~(np.abs(samples) < LOUDEST)
            self._invalid += int(np.count_nonzero(invalid))
            samples[invalid] = 0
        return samples


def _warn(warnings: list[str], path: Path, text: str) -> None:
    if (sentence := f"{path} {text}.") not in warnings:
        warnings.append(sentence)


def load(path: Path, in_place: bool = False) -> AudioFile:
    """The file, fully decoded."""
    file = AudioFile(path, in_place)
    for _ in file.decode():
        pass
    return file
