"""Runs a method over a recording: guides, blocks, channels and threads, written once for every method."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from workbench.arrays import Doubles, Floats, Rows
from workbench.audio.track import ArrayTrack, Track
from workbench.dsp.fastmath import TINY
from workbench.dsp.jit import kernel
from workbench.dsp.pitch_edits import Edits
from workbench.dsp.pitch_track import PitchTrack
from workbench.errors import WorkbenchError
from workbench.methods.base import OPENING_S, Block, Estimate
from workbench.methods.recipe import Recipe

BLOCK_S = 30.0
BLOCK_SAMPLES = 1_500_000  # shortens the blocks above 48 kHz, to bound memory
SHORTEST_NOISE_S = 0.1
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_THREADS = 4  # on one recording: each holds a block's spectra

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Guides:
    """What is known besides the recording. Each overrides the settings' way to find the same thing."""

    noise: Track | None = None  # noise alone
    pitch: Mapping[int, PitchTrack] = field(default_factory=dict)  # by channel
    reference: Track | None = None  # the clean speech, for pitch=clean
    pitch_edits: Edits = ()


@dataclass(frozen=True, eq=False)
class Piece:
    """The finished part of one block."""

    start: int
    audio: Floats  # (frames, channels)
    times: Doubles  # of the rows of the traces and maps
    traces: list[Rows]  # by channel; see `Estimate`
    maps: list[Rows]

    @property
    def stop(self) -> int:
        return self.start + len(self.audio)


class Run:
    """One recipe on one recording. The cuts depend on these alone, so the thread count changes nothing."""

    def __init__(
        self, source: Track, recipe: Recipe, guides: Guides | None = None, out: Floats | None = None
    ) -> None:
        """Given `out`, (frames, channels), the pieces' audio is written there."""
        self.source, self.recipe, self._out = source, recipe, out
        self.guides = guides or Guides()
        self.framing = recipe.settings.framing(source.rate)
        self.warnings: list[str] = []
        self.spans = self._cut()
        self._noise = self._learn_noise()
        self._pitch = self._given_pitch()

    def process(self, span: Span, inspect: bool = False, channel: int | None = None) -> Piece:
        """One of `spans`: every channel, or just the one given. Any thread may call this."""
        hop = self.framing.hop
        margin = round(self.recipe.settings.margin_s / self.framing.hop_s) * hop
        start, stop = max(0, span[0] - margin), min(self.source.frames, span[1] + margin)
        samples = np.ascontiguousarray(self.source.read(start, stop).T)
        channels = range(self.source.channels) if channel is None else [channel]
        done: dict[int, Estimate] = {}
        for each in channels:
            twin = next((other for other in done if np.array_equal(samples[other], samples[each])), None)
            done[each] = self._estimate(samples, each, start, span, inspect) if twin is None else done[twin]
        kept, shape = slice(span[0] - start, span[1] - start), (span[1] - span[0], len(done))
        audio = np.empty(shape, np.float32) if self._out is None else self._out[slice(*span)]
        for column, (each, estimate) in zip(audio.T, done.items(), strict=True):
            mix_back(
                samples[each, kept], estimate.audio[kept], np.float32(self.recipe.settings.floor), column
            )
        rows = slice((span[0] - start) // hop, -((start - span[1]) // hop))
        return Piece(
            span[0],
            audio,
            (start // hop + np.arange(rows.start, rows.stop)) * self.framing.hop_s,
            [{name: values[rows] for name, values in each.traces.items()} for each in done.values()],
            [{name: values[rows] for name, values in each.maps.items()} for each in done.values()],
        )

    def pieces(self, threads: int = CORES, focus: Callable[[], int] = lambda: 0) -> Iterator[Piece]:
        """Every piece, from the frame that `focus` names onwards. Stop iterating to cancel."""
        waiting = list(self.spans)

        def take() -> Span:
            frame = focus()
            return waiting.pop(next((i for i, span in enumerate(waiting) if span[1] > frame), -1))

        threads = min(threads, MOST_THREADS, len(waiting))
        if threads <= 1:
            while waiting:
                yield self.process(take())
            return
        running: deque[Future[Piece]] = deque()
        pool = ThreadPoolExecutor(threads)
        try:
            while waiting or running:
                while waiting and len(running) <= threads:
                    running.append(pool.submit(self.process, take()))
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _cut(self) -> list[Span]:
        frames, hop = self.source.frames, self.framing.hop
        count = -(-frames // min(round(BLOCK_S * self.source.rate), BLOCK_SAMPLES))
        count += count % 2 if count > 1 else 0  # an even number keeps two cores busy to the end
        starts = [frames * index // count // hop * hop for index in range(count)]
        return list(zip(starts, [*starts[1:], frames], strict=False))

    def _estimate(self, channels: Floats, channel: int, start: int, span: Span, inspect: bool) -> Estimate:
        samples, reference = channels[channel], None
        if self.guides.reference and self.recipe.pitch_source == "clean":
            clean = self.guides.reference.read(start, start + len(samples))
            reference = np.ascontiguousarray(clean[:, channel % clean.shape[1]])
        noise = None if self._noise is None else self._noise[channel % len(self._noise)]
        first_frame = start // self.framing.hop
        pitch, edits = self._pitch.get(channel), self.guides.pitch_edits
        if edits:  # identical channels stay identical
            twins = [each for each, other in enumerate(channels) if np.array_equal(other, samples)]
            edits = tuple(edit for edit in edits if edit.channel in twins)
        margins = span[0] - start, start + len(samples) - span[1]
        block = Block(samples, self.framing, first_frame, noise, pitch, reference, inspect, edits, margins)
        return self.recipe.method.module.enhance(block, self.recipe.settings)

    def _learn_noise(self) -> Floats | None:
        """The mean power of the noise alone, (channels, bins)."""
        span = self.recipe.settings.noise_span()
        if self.guides.noise:
            track, start, stop = self.guides.noise, 0, self.guides.noise.frames
        elif span and self.source.frames:
            track = self.source
            opening = getattr(self.recipe.settings, "noise", "") == "opening"
            start = _first_sound(track) if opening else round(span[0] * track.rate)
            stop = min(track.frames, start + round((span[1] - span[0]) * track.rate))
            if opening and start == track.frames:
                return np.full((1, self.framing.bins), TINY)
        else:
            return None
        if stop - start < SHORTEST_NOISE_S * track.rate:
            raise WorkbenchError(
                f"Learning the noise needs at least {SHORTEST_NOISE_S:g} s of it, but the stretch has "
                f"{max(0, stop - start) / track.rate:.3g} s of the {track.duration:.3g} s that are there."
            )
        total, sounding = np.zeros((track.channels, self.framing.bins)), np.zeros((track.channels, 1))
        for chunk in track.chunks(start, stop, BLOCK_SAMPLES):
            for channel, samples in enumerate(chunk.T):
                powers = self.framing.powers(samples)
                total[channel] += powers.sum(axis=0)
                sounding[channel] += np.count_nonzero(powers.any(axis=1))
        if not sounding.any():
            raise WorkbenchError(
                "Learning the noise needs a stretch with noise in it; this one is all zeros."
            )
        if span == (0.0, OPENING_S) and not self.guides.noise and _swells(track.read(start, stop)):
            self.warnings.append("The opening 495 ms seem to hold speech, which is then taken for noise.")
        return np.maximum(total / np.maximum(sounding, 1), TINY).astype(np.float32)

    def _given_pitch(self) -> Mapping[int, PitchTrack]:
        source = self.recipe.pitch_source
        if source == "clean" and not (self.guides.reference or self.guides.pitch):
            raise WorkbenchError("pitch=clean needs the clean reference, and this recording has none.")
        if source is None or source in self.recipe.settings.declarations()["pitch"].choices:
            return self.guides.pitch
        from workbench.audio.pitch_files import read_pitch

        track = PitchTrack(*read_pitch(Path(source)))
        return {**dict.fromkeys(range(self.source.channels), track), **self.guides.pitch}


@kernel
def mix_back(noisy: Floats, estimate: Floats, floor: np.float32, out: Floats) -> None:
    for n in range(len(out)):
        out[n] = noisy[n] if floor == 1 else estimate[n] + floor * (noisy[n] - estimate[n])  # bit for bit


def _first_sound(track: Track) -> int:
    """Editors and codecs put digital silence first, and that says nothing about the noise."""
    position = 0
    for chunk in track.chunks():
        if chunk.any():
            return position + int(chunk.any(axis=1).argmax())
        position += len(chunk)
    return position


def _swells(samples: Floats) -> bool:
    """Whether the loudest tenth stands 6 dB over the quiet ones, as speech does and steady noise does not."""
    levels = np.sort([np.mean(np.square(part)) for part in np.array_split(samples, 10)])
    return bool(levels[-1] > 4 * levels[1])


def run_on_samples(samples: Floats, rate: int, recipe: Recipe, guides: Guides | None = None) -> Floats:
    """The finished audio in the input's shape, on the calling thread: for callers with many short files."""
    run = Run(ArrayTrack(samples, rate), recipe, guides)
    return np.concatenate([piece.audio for piece in run.pieces(threads=1)]).reshape(samples.shape)
