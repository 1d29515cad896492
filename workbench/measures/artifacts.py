"""Finds musical noise and, given the clean speech, lost speech and leftover noise."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.arrays import Flags, Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing, power

MUSICAL, LOST, LEFTOVER = KINDS = range(3)
SPOT = np.dtype(
    [
        ("kind", "u1"),
        ("start_s", "f8"),
        ("stop_s", "f8"),
        ("low_hz", "f4"),
        ("high_hz", "f4"),
        ("seconds", "f8"),  # with `hz`, its worst point
        ("hz", "f4"),
        ("excess_db", "f4"),  # there: over the surroundings if it is musical, or else over the clean speech
        ("weight", "f4"),  # how much loudness is wrong; it ranks the spots of one kind
    ]
)
Spots = NDArray[np.void]

MARGIN_S = 0.16  # what has to be heard on each side of a stretch, to judge its ends
TOP_HZ = 8000.0

# Sizes are (frames, bins), at 16 ms and 31 Hz.
_PEAK, _SURROUNDINGS, _PATCH = (5, 5), (15, 19), (3, 3)
_ISOLATION_DB = 13.0  # of a musical peak over its surroundings, which steady noise all but never reaches
_NEW_DB = 3.0  # more isolated than in the input, or else it was recorded and not made
_ERROR_DB = 10.0  # from the clean level
_LEAST_LOSS_DB = 15.0  # over the quietest level, for speech to be missed
_UNTOUCHED_DB = 8.0  # noise that is turned down by less is left over
_LEAST_CELLS = 12
_LOUDNESS = 0.3  # Stevens' exponent, on power


def framing_for(rate: int) -> Framing:
    return Framing.timed(rate, 32.0, 0.5, "hann")


def find(
    noisy: Floats,
    processed: Floats,
    rate: int,
    quietest_db: float,
    clean: Floats | None = None,
    margin: int = 0,
) -> Spots:
    """The spots in aligned stretches of one channel, less `margin` samples at each end.

    Nothing under `quietest_db` counts, where a full-scale sine has 0 dB."""
    framing = framing_for(rate)
    bins, scale = framing.bins_below(TOP_HZ), np.float32(4 / framing.window.sum() ** 2)
    before, after = (power(framing.analyse(each), bins) * scale for each in (noisy, processed))
    speech = None if clean is None else power(framing.analyse(clean), bins) * scale
    judged = np.zeros(after.shape, bool)
    # Frames at the very ends see a mirrored signal, and the outermost bins are real: both peak by chance.
    judged[max(1, margin // framing.hop) : min(len(after) - 2, -((margin - len(noisy)) // framing.hop)), 1:-1] = 1
    quietest = _ratio(quietest_db)
    found = [_musical(before, after, speech, judged & (after > quietest), framing)]
    if speech is not None:
        before, after, speech = (_mean(each, _PATCH) + TINY for each in (before, after, speech))
        lost = (speech > after * _ratio(_ERROR_DB)) & (speech > quietest * _ratio(_LEAST_LOSS_DB))
        left = (after > speech * _ratio(_ERROR_DB)) & (after > quietest) & (after * _ratio(_UNTOUCHED_DB) > before)
        found += [_regions(kind, mask & judged, after, speech, framing) for kind, mask in ((LOST, lost), (LEFTOVER, left))]
    return np.concatenate(found)


def _ratio(db: float) -> np.float32:
    return np.float32(10 ** (db / 10))


def _mean(powers: Floats, size: tuple[int, int]) -> Floats:
    return np.maximum(scipy.ndimage.uniform_filter(powers, size), 0)


def _around(powers: Floats, frames: Any, bins: Any, size: tuple[int, int]) -> Floats:
    """The cells centred on each of some places: (places, *size)."""
    padded = np.pad(powers, [(each // 2,) * 2 for each in size], "reflect")
    return np.lib.stride_tricks.sliding_window_view(padded, size)[frames, bins]


def _musical(before: Floats, after: Floats, speech: Floats | None, judged: Flags, framing: Framing) -> Spots:
    """Peaks that are too short and too alone to be speech, and that the method made so."""
    frames, bins = np.nonzero(judged & (after == scipy.ndimage.maximum_filter(after, _PEAK)))
    ring = np.pad(np.zeros(_PEAK, bool), [((a - b) // 2,) * 2 for a, b in zip(_SURROUNDINGS, _PEAK, strict=True)], constant_values=True)
    was, now = (
        each[frames, bins] / (_around(each, frames, bins, _SURROUNDINGS)[:, ring].mean(axis=1) + TINY)
        for each in (before, after)
    )
    musical = (now > _ratio(_ISOLATION_DB)) & (now > was * _ratio(_NEW_DB))
    if speech is not None:
        musical &= after[frames, bins] > speech[frames, bins] * _ratio(_ERROR_DB)
    frames, bins, now = frames[musical], bins[musical], now[musical]
    weights = after[frames, bins] ** _LOUDNESS * (1 - now**-_LOUDNESS)
    reach = np.array(_PEAK) / 2
    box = frames - reach[0], frames + reach[0], bins - reach[1], bins + reach[1]
    return _spots(MUSICAL, box, frames, bins, now, weights, framing)


def _regions(kind: int, mask: Flags, after: Floats, speech: Floats, framing: Framing) -> Spots:
    """The connected parts of a mask that are large enough."""
    labels, count = scipy.ndimage.label(mask)
    frames, bins = np.nonzero(mask)
    owners = labels[frames, bins] - 1
    errors = np.abs(after[mask] ** _LOUDNESS - speech[mask] ** _LOUDNESS)
    sizes, weights = np.bincount(owners, minlength=count), np.bincount(owners, errors, count)
    large = np.flatnonzero(sizes >= _LEAST_CELLS)
    worst = np.lexsort((errors, owners))[np.cumsum(sizes)[large] - 1]
    extents = scipy.ndimage.find_objects(labels)
    edges = [[edge for side in extents[each] for edge in (side.start, side.stop)] for each in large]
    at = frames[worst], bins[worst]
    return _spots(kind, np.reshape(edges, (-1, 4)).T - 0.5, *at, after[at] / speech[at], weights[large], framing)


def _spots(kind: int, box: Any, frames: Any, bins: Any, ratios: Any, weights: Any, framing: Framing) -> Spots:
    spots = np.zeros(len(frames), SPOT)
    spots["kind"], spots["excess_db"], spots["weight"] = kind, 10 * np.log10(ratios), weights
    for name, values in (("start_s", box[0]), ("stop_s", box[1]), ("seconds", frames)):
        spots[name] = values * framing.hop_s
    for name, values in (("low_hz", box[2]), ("high_hz", box[3]), ("hz", bins)):
        spots[name] = values * framing.bin_hz
    return spots


def worst_first(spots: Spots) -> Spots:
    """The kinds have no common measure of harm, so they take turns, each from its worst spot down."""
    spots = spots[np.lexsort((-spots["weight"], spots["kind"]))]
    places = np.arange(len(spots)) - np.searchsorted(spots["kind"], spots["kind"])
    return spots[np.argsort(places, kind="stable")]
