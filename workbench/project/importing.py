"""Brings another file to a recording's rate, timing and length."""

from pathlib import Path

from workbench.arrays import Floats
from workbench.audio.reading import load
from workbench.audio.resampling import resampled
from workbench.audio.track import MonoTrack, Track, stored
from workbench.dsp.align import delay

_COMPARED_S = 60


class _Shifted(Track):
    def __init__(self, track: Track, offset: int, like: Track) -> None:
        super().__init__(like.rate, like.channels, like.frames)
        self._track, self._offset = track, offset

    def _fill(self, start: int, samples: Floats) -> None:
        part = self._track.read(start + self._offset, start + self._offset + len(samples))
        samples[:] = part if part.shape == samples.shape else part.mean(axis=1, keepdims=True)


def conform(path: Path, like: Track, in_place: bool = False) -> tuple[Track, float, list[str]]:
    """The file's sound in step with `like`, the seconds by which it was late, and any warnings."""
    file = load(path, in_place)
    track = file.track
    if track.rate != like.rate:
        track = stored(
            resampled(track.chunks(), track.rate, like.rate, track.channels), like.rate, track.channels
        )
    ours, theirs = (
        MonoTrack(each).read(0, min(each.frames, _COMPARED_S * like.rate)) for each in (like, track)
    )
    late = delay(ours, theirs, like.rate)
    return _Shifted(track, late, like), late / like.rate, file.warnings
