"""Finds musical noise and, given the clean speech, lost speech and leftover noise."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.arrays import Flags, Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing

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
_PEAK, _FADE, _SURROUNDINGS, _MASKERS, _PATCH = (5, 5), (9, 5), (15, 19), (3, 65), (3, 3)
_ISOLATION_DB = 14.0  # of a musical peak over the noise around it, which steady noise all but never reaches
_FADE_DB = 6.0  # within 48 ms each way
_CHANCE_DB = 9.5  # over the input's noise: what noise reaches by chance; a higher peak was recorded
_MASKING_DB = 15.0  # this much more sound within 1 kHz hides a peak
_ERROR_DB = 10.0  # from the clean level
_LEAST_LOSS_DB = 15.0  # over the quietest level, for speech to be missed
_UNTOUCHED_DB = 8.0  # noise that is turned down by less is left over
_RIDGE_DB = 4.0
_LEAST_CELLS = 9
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
    before, after = (framing.powers(each, bins) * scale for each in (noisy, processed))
    speech = None if clean is None else framing.powers(clean, bins) * scale
    # Frames at the very ends see a mirrored signal, and the outermost bins are real: both peak by chance.
    first, stop = max(1, margin // framing.hop), min(len(after) - 2, framing.count(len(noisy) - margin) - 1)
    judged, quietest = np.zeros(after.shape, bool), _ratio(quietest_db)
    judged[first:stop, 1:-1] = True
    musical = _musical(before, after, speech, judged & (after > quietest), framing)
    if speech is None:
        return musical
    lost, left = judged & _ridges(speech), judged & ~_covered(musical, after.shape, framing)
    before, after, speech = (_mean(each, _PATCH) + TINY for each in (before, after, speech))
    lost &= (speech > after * _ratio(_ERROR_DB)) & (speech > quietest * _ratio(_LEAST_LOSS_DB))
    left &= (after > speech * _ratio(_ERROR_DB)) & (after > quietest)
    left &= after * _ratio(_UNTOUCHED_DB) > before
    regions = (_regions(*each, after, speech, framing) for each in ((LOST, lost), (LEFTOVER, left)))
    return np.concatenate([musical, *regions])


def _covered(peaks: Spots, shape: tuple[int, ...], framing: Framing) -> Flags:
    """The cells of musical peaks, which are not to be counted again."""
    centres = np.zeros(shape, bool)
    frames, bins = np.rint([peaks["seconds"] / framing.hop_s, peaks["hz"] / framing.bin_hz]).astype(int)
    centres[frames, bins] = True
    return scipy.ndimage.maximum_filter(centres, _PEAK)


def _ratio(db: float) -> np.float32:
    return np.float32(10 ** (db / 10))


def _mean(powers: Floats, size: tuple[int, int]) -> Floats:
    return np.maximum(scipy.ndimage.uniform_filter(powers, size), 0)


def _ridges(speech: Floats) -> Flags:
    """The harmonics without the dips between them, which would join one lost harmonic to the next."""
    steady = _mean(speech, (_PATCH[0], 1))
    return steady * _ratio(_RIDGE_DB) > scipy.ndimage.maximum_filter(steady, (1, _PEAK[1]))


def _around(powers: Floats, frames: Any, bins: Any, size: tuple[int, int]) -> Floats:
    """The cells centred on each of some places: (places, *size)."""
    padded = np.pad(powers, [(each // 2,) * 2 for each in size], "reflect")
    return np.lib.stride_tricks.sliding_window_view(padded, size)[frames, bins]


def _background(powers: Floats, frames: Any, bins: Any) -> Floats:
    """The mean power of the noise around some places, by its median, which nearby speech hardly moves."""
    cells = _around(powers, frames, bins, _SURROUNDINGS).reshape(-1, np.prod(_SURROUNDINGS))
    return np.median(cells, axis=1) / np.log(2) + TINY


def _musical(before: Floats, after: Floats, speech: Floats | None, judged: Flags, framing: Framing) -> Spots:
    """Short peaks that stand alone in the output, where the input had nothing that noise would not have."""
    frames, bins = np.nonzero(judged & (after == scipy.ndimage.maximum_filter(after, _PEAK)))
    peaks = after[frames, bins]
    short = peaks > _around(after, frames, bins, _FADE)[:, [0, 1, -2, -1]].max(axis=(1, 2)) * _ratio(_FADE_DB)
    frames, bins, peaks = frames[short], bins[short], peaks[short]
    isolation = peaks / _background(after, frames, bins)
    musical = isolation > _ratio(_ISOLATION_DB)
    musical &= before[frames, bins] < _background(before, frames, bins) * _ratio(_CHANCE_DB)
    musical &= peaks * _ratio(_MASKING_DB) > _around(after, frames, bins, _MASKERS).sum(axis=(1, 2))
    if speech is not None:
        musical &= peaks > speech[frames, bins] * _ratio(_ERROR_DB)
    weights = peaks**_LOUDNESS * (1 - isolation**-_LOUDNESS)
    box = frames - _PEAK[0] / 2, frames + _PEAK[0] / 2, bins - _PEAK[1] / 2, bins + _PEAK[1] / 2
    return _spots(MUSICAL, box, frames, bins, isolation, weights, framing)[musical]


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
    return _spots(
        kind, np.reshape(edges, (-1, 4)).T - 0.5, *at, after[at] / speech[at], weights[large], framing
    )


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
