"""The one reader of audio files."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av
import numpy as np

from workbench.arrays import Floats
from workbench.audio import containers
from workbench.audio.limits import LOUDEST, check_limits
from workbench.audio.track import StoredTrack
from workbench.errors import WorkbenchError

SUFFIXES = frozenset(
    {".wav", ".wave", ".bwf", ".rf64", ".w64", ".flac", ".aif", ".aiff", ".aifc", ".sph", ".nist", ".au"}
    | {".caf", ".wv", ".ape", ".mp3", ".mp2", ".ogg", ".oga", ".opus", ".spx", ".m4a", ".m4b", ".aac"}
    | {".amr", ".awb", ".3ga", ".wma", ".ac3", ".dss", ".mka", ".weba"}
    | {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".3gp", ".avi", ".wmv", ".flv", ".mpg", ".mts", ".m2ts"}
)
STRETCH_SAMPLES = 1 << 19  # over all channels: 5 s of 48 kHz stereo, decoded in a few hundredths of a second
JITTER_S, LONGEST_GAP_S = 0.25, 600.0  # a jump in the time stamps outside these is the clock's fault
LONGEST_VORBIS_PACKET = 8192
DECODER_OPTIONS = {
    "flac": {"err_detect": "crccheck+explode"},  # or a damaged frame is a burst of noise
    "vorbis": {"flags2": "+skip_manual"},  # FFmpeg trims a short file wrongly, so both ends are trimmed here
}


class AudioFile:
    """Opening reads the header alone. `track` then has the length that it claims, until `decode` ends.

    The claim may be a guess, or 0 where the file makes none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []  # what had to be repaired, as sentences that name the file
        self._lost = self._invalid = 0
        self._box = containers.open_container(path, self.warnings)
        try:
            self._stream = stream = self._choose_stream()
            self._claimed = containers.claimed_frames(stream)
            check_limits(str(path), stream.rate, stream.channels, self._claimed)
            self.subtype = containers.subtype(stream)  # soundfile's name of the sample format; None if lossy
            self.track = StoredTrack(stream.rate, stream.channels, self._claimed)
        except WorkbenchError:
            self.close()
            raise

    def decode(self) -> Iterator[Floats]:
        """Fill `track` from its start, yielding each stretch once it is stored."""
        track, done = self.track, 0
        exact = self._stream.duration and self._box.format.name not in containers.GUESSED_LENGTH
        codec = self._stream.codec_context.name
        pauses = codec.startswith("amr")  # it sends no sound while nobody speaks
        with self:
            for samples in self._stretches():
                check_limits(str(self.path), track.rate, track.channels, done + len(samples))
                track.write(done, self._repaired(samples))
                done += len(samples)
                yield samples
        padded = codec == "vorbis" and exact and 0 < done - self._claimed < LONGEST_VORBIS_PACKET
        track.frames = self._claimed if padded else done
        if not done:
            raise WorkbenchError(f"{self.path} is empty.")
        if self._lost >= done and not pauses:
            raise WorkbenchError(f"{self.path} is damaged: none of its sound can be decoded.")
        if self._lost and not pauses:
            self._warn(f"has gaps or damage; {self._lost / track.rate:.2f} s were filled with silence")
        if self._invalid:
            self._warn(f"has {self._invalid} NaN, infinite or absurd samples, which were set to zero")
        if exact and self._claimed - done > JITTER_S * track.rate:
            self._warn(
                f"ends after {track.duration:.1f} s of the {self._claimed / track.rate:.1f} s it claims"
            )

    def close(self) -> None:
        """Let go of a file that will not be decoded."""
        self._box.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _choose_stream(self) -> av.AudioStream:
        streams = self._box.streams.audio
        usable = [each for each in streams if each.codec_context and each.rate and each.channels]
        if not usable:
            raise WorkbenchError(f"{self.path} has no sound{' that can be decoded' * bool(streams)}.")
        chosen = max(usable, key=lambda each: av.stream.Disposition.default in each.disposition)
        if len(streams) > 1:
            self._warn(f"has {len(streams)} sound tracks; number {streams.index(chosen) + 1} was read")
        for each in self._box.streams:
            if each is not chosen:
                each.discard = av.stream.Discard.all
        chosen.codec_context.options = dict(DECODER_OPTIONS.get(chosen.codec_context.name, {}))
        return chosen

    def _stretches(self) -> Iterator[Floats]:
        parts: list[Floats] = []
        size = 0
        for part in self._parts():
            parts.append(part)
            size += len(part)
            if size >= STRETCH_SAMPLES:
                yield np.concatenate(parts).reshape(-1, self.track.channels)
                parts, size = [], 0
        if size:
            yield np.concatenate(parts).reshape(-1, self.track.channels)

    def _parts(self) -> Iterator[Floats]:
        """Interleaved samples at the track's rate and layout, whatever the stream changes to."""
        rate, channels, layout = self.track.rate, self.track.channels, self._stream.layout
        converter, form = av.AudioResampler(), None

        def convert(frame: av.AudioFrame | None) -> Iterator[Floats]:
            for each in converter.resample(frame):
                yield np.frombuffer(each.planes[0], np.float32, each.samples * channels)  # type: ignore[call-overload]

        for frame in self._frames():
            if isinstance(frame, int):
                self._lost += frame
                for start in range(0, frame, rate):
                    yield np.zeros(min(rate, frame - start) * channels, np.float32)
                continue
            if form != (form := (frame.sample_rate, frame.layout, frame.format.name)):
                yield from convert(None)
                alike = frame.layout.nb_channels == channels
                converter = av.AudioResampler("flt", frame.layout if alike else layout, rate)
                if frame.sample_rate != rate or not alike:
                    self._warn(f"changes its rate or channels; all of it was read as {rate} Hz {layout.name}")
            frame.pts = None
            yield from convert(frame)
        yield from convert(None)

    def _frames(self) -> Iterator[av.AudioFrame | int]:
        """Decoded frames, and the lengths lost between them, so that later sound keeps its time."""
        rate = self.track.rate
        tick = float(self._stream.time_base or 0) * rate
        jitter = 0 if self._box.format.name == "flac" else JITTER_S * rate
        expected, priming = math.inf, self._stream.codec_context.name == "vorbis"
        for packet in self._packets():
            start = expected if packet.pts is None else packet.pts * tick
            if jitter + 0.5 < start - expected < LONGEST_GAP_S * rate:
                yield round(start - expected)
            length = (packet.duration or 0) * tick
            try:
                frames = self._stream.codec_context.decode(packet)
            except av.FFmpegError:
                yield min(round(length), rate)
            else:
                if priming and frames:
                    frames, priming = frames[1:], False
                yield from frames
                length = length or sum(frame.samples * rate / frame.sample_rate for frame in frames)
            expected = start + length

    def _packets(self) -> Iterator[av.Packet]:
        """Past any damage that the container can recover from."""
        failures = 0
        while failures < 100:
            try:
                for packet in self._box.demux(self._stream):
                    failures = 0
                    yield packet
                return
            except av.FFmpegError:
                failures += 1
                self._warn("is damaged; what could be read was kept")

    def _repaired(self, samples: Floats) -> Floats:
        if not -LOUDEST < samples.min() <= samples.max() < LOUDEST:
            invalid = ~(np.abs(samples) < LOUDEST)
            self._invalid += int(np.count_nonzero(invalid))
            samples[invalid] = 0
        return samples

    def _warn(self, text: str) -> None:
        if (sentence := f"{self.path} {text}.") not in self.warnings:
            self.warnings.append(sentence)


def load(path: Path) -> AudioFile:
    """The file, fully decoded."""
    file = AudioFile(path)
    for _ in file.decode():
        pass
    return file
