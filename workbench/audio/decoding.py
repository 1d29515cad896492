"""Decoding with FFmpeg, past damage and changes of format."""

import math
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from workbench.arrays import Floats
from workbench.audio import containers
from workbench.audio.limits import LOUDEST
from workbench.errors import WorkbenchError

JITTER_S, LONGEST_GAP_S = 0.25, 600.0  # a jump in the time stamps outside these is the clock's fault
LONGEST_VORBIS_PACKET = 8192
CONVERTED_AT_ONCE = 1 << 14  # frames; a call for each packet would cost half as much as decoding it
DECODER_OPTIONS = {
    "flac": {"err_detect": "crccheck+explode"},  # or a damaged frame is a burst of noise
    "vorbis": {"flags2": "+skip_manual"},  # FFmpeg trims a short file wrongly, so both ends are trimmed here
}


class Decoder:
    """`frames` is the header's claim until `stretches` ends. `promised_s` is 0 where that is a guess."""

    def __init__(self, path: Path, warn: Callable[[str], None], unfinished: bool, cut: bool) -> None:
        self._path, self._warn, self._lost = path, warn, 0
        self._box = containers.open_container(path, unfinished)
        try:
            self._stream = stream = self._choose_stream()
        except WorkbenchError:
            self.close()
            raise
        self.rate, self.channels, self.subtype = stream.rate, stream.channels, containers.subtype(stream)
        self.frames = containers.claimed_frames(stream)
        if cut and self._box.format.name in containers.MEASURED_LENGTH:
            warn("is cut off: its end is missing")
        stated = cut or (stream.duration and self._box.format.name not in containers.GUESSED_LENGTH)
        self.promised_s = self.frames / self.rate if stated else 0.0

    def stretches(self, samples: int) -> Iterator[Floats]:
        """Each of at least so many samples, but for the last."""
        codec, done = self._stream.codec_context.name, 0
        for stretch in self._joined(samples):
            # Cool Edit's floats have the header that other programs give to padded integers.
            if codec == "pcm_f24le" and stretch.any() and not 1 / LOUDEST < np.abs(stretch).max() < LOUDEST:
                raise WorkbenchError(
                    f"{self._path} pads 24-bit samples to 32 bits, and its header does not say at which end; "
                    "save it with plain 24- or 32-bit samples."
                )
            done += len(stretch)
            yield stretch
        if not (codec == "vorbis" and self.promised_s and 0 < done - self.frames < LONGEST_VORBIS_PACKET):
            self.frames = done
        if self._lost and not codec.startswith("amr"):  # which sends no sound while nobody speaks
            if self._lost >= done:
                raise WorkbenchError(f"{self._path} is damaged: none of its sound can be decoded.")
            self._warn(f"has gaps or damage; {self._lost / self.rate:.2f} s were filled with silence")

    def close(self) -> None:
        self._box.close()

    def _choose_stream(self) -> av.AudioStream:
        streams = self._box.streams.audio
        usable = [each for each in streams if each.codec_context and each.rate and each.channels]
        if not usable:
            raise WorkbenchError(f"{self._path} has no sound{' that can be decoded' * bool(streams)}.")
        chosen = max(usable, key=lambda each: av.stream.Disposition.default in each.disposition)
        if len(streams) > 1:
            self._warn(f"has {len(streams)} sound tracks; number {streams.index(chosen) + 1} was read")
        for each in self._box.streams:
            if each is not chosen:
                each.discard = av.stream.Discard.all
        chosen.codec_context.options = dict(DECODER_OPTIONS.get(chosen.codec_context.name, {}))
        return chosen

    def _joined(self, samples: int) -> Iterator[Floats]:
        parts: list[Floats] = []
        size = 0
        for part in self._parts():
            parts.append(part)
            size += len(part)
            if size >= samples:
                yield np.concatenate(parts).reshape(-1, self.channels)
                parts, size = [], 0
        if size:
            yield np.concatenate(parts).reshape(-1, self.channels)

    def _parts(self) -> Iterator[Floats]:
        """Interleaved samples at the track's rate and layout, whatever the stream changes to."""
        rate, channels, layout = self.rate, self.channels, self._stream.layout
        converter, gathered, form = av.AudioResampler(), av.AudioFifo(), None

        def convert(frame: av.AudioFrame | None) -> Iterator[Floats]:
            for each in converter.resample(frame):
                yield np.frombuffer(each.planes[0], np.float32, each.samples * channels)  # type: ignore[call-overload]

        def drain() -> Iterator[Floats]:
            if gathered.samples:
                yield from convert(gathered.read())

        for frame in self._frames():
            if isinstance(frame, int):
                yield from drain()
                self._lost += frame
                for start in range(0, frame, rate):
                    yield np.zeros(min(rate, frame - start) * channels, np.float32)
                continue
            if form != (form := (frame.sample_rate, frame.layout, frame.format.name)):
                yield from chain(drain(), convert(None))
                gathered, alike = av.AudioFifo(), frame.layout.nb_channels == channels
                converter = av.AudioResampler("flt", frame.layout if alike else layout, rate)
                if frame.sample_rate != rate or not alike:
                    self._warn(f"changes its rate or channels; all of it was read as {rate} Hz {layout.name}")
            frame.pts = None
            gathered.write(frame)
            if gathered.samples >= CONVERTED_AT_ONCE:
                yield from drain()
        yield from chain(drain(), convert(None))

    def _frames(self) -> Iterator[av.AudioFrame | int]:
        """Decoded frames, and the lengths lost between them, so that later sound keeps its time."""
        rate = self.rate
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
