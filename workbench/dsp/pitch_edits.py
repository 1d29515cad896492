"""Corrections of a pitch track, made by hand. Outside their stretches the estimate stays as it is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Doubles, Floats

LOWEST_HZ, HIGHEST_HZ = 30.0, 2000.0
MOST_OCTAVES = 4

Stretch = tuple[float, float]
Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class PitchEdit:
    """It holds for the frames from `start_s` up to, but not including, `stop_s`."""

    channel: int
    start_s: float
    stop_s: float
    drawn: Points | None = None  # rising seconds, and hertz; empty is unvoiced, and None keeps the estimate
    octaves: int = 0

    def during(self, start_s: float, stop_s: float) -> list["PitchEdit"]:
        """The part within a stretch, if there is one."""
        start_s, stop_s = max(start_s, self.start_s), min(stop_s, self.stop_s)
        return [replace(self, start_s=start_s, stop_s=stop_s)] if start_s < stop_s else []


Edits = tuple[PitchEdit, ...]  # in order; those of one channel never overlap


def corrected(edits: Iterable[PitchEdit], times: Doubles, estimate: Floats) -> Floats:
    hz = estimate.copy()
    for edit in edits:
        frames = slice(*times.searchsorted([edit.start_s, edit.stop_s]))
        if frames.start == frames.stop:
            continue
        if edit.drawn is None:
            hz[frames] = estimate[frames]
        else:
            hz[frames] = np.interp(times[frames], *np.transpose(edit.drawn)) if edit.drawn else np.nan
        hz[frames] = (hz[frames] * 2.0**edit.octaves).clip(LOWEST_HZ, HIGHEST_HZ)
    return hz


def replaced(edits: Edits, channel: int, stretch: Stretch, new: Iterable[PitchEdit] = ()) -> Edits:
    """With `new` instead of what the stretch had. Without any, it goes back to the estimate."""
    kept = [edit for edit in new if edit.drawn is not None or edit.octaves]
    for edit in edits:
        if edit.channel == channel:
            kept += edit.during(0, stretch[0]) + edit.during(stretch[1], np.inf)
        else:
            kept.append(edit)
    return tuple(sorted(kept, key=lambda edit: (edit.channel, edit.start_s)))


def redrawn(edits: Edits, channel: int, stretch: Stretch, points: Points) -> Edits:
    return replaced(edits, channel, stretch, [PitchEdit(channel, *stretch, points)])


def shifted(edits: Edits, channel: int, stretch: Stretch, octaves: int) -> Edits:
    """Moves what was drawn and what was estimated alike. Unvoiced frames stay unvoiced."""
    edited = [part for edit in edits if edit.channel == channel for part in edit.during(*stretch)]
    edges = [stretch[0], *(edge for part in edited for edge in (part.start_s, part.stop_s)), stretch[1]]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    parts = edited + [PitchEdit(channel, start, stop) for start, stop in gaps if start < stop]
    moved = (
        replace(part, octaves=max(-MOST_OCTAVES, min(part.octaves + octaves, MOST_OCTAVES)))
        if part.drawn != ()
        else part
        for part in parts
    )
    return replaced(edits, channel, stretch, moved)
