"""Scores against a clean reference, at any rate and length and with any number of channels."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np
import soxr

from workbench.arrays import Doubles, Floats
from workbench.audio.track import ArrayTrack, Track
from workbench.measures import BY_PESQ, MEASURES, Score, Unavailable, frames, pesq, stoi

HIGHEST_RATE = 16_000  # only SNR and SI-SDR see what lies above this rate's band
SECTION_S, SECTION_SAMPLES = 120, 12_000_000  # the most that is in memory at once
LLR_LIMIT = 2.0
BEST_SHARE = 0.95
# Hu and Loizou (2008): a constant, and the weights of PESQ, LLR, WSS and segSNR.
COMPOSITES = {
    "csig": (3.093, 0.603, -1.029, -0.009, 0.0),
    "cbak": (1.634, 0.478, 0.0, -0.007, 0.063),
    "covl": (1.594, 0.805, -0.512, -0.007, 0.0),
}
_BY_FRAME = {"seg_snr", "fw_seg_snr", "llr", "is", "wss", "sdn", "sdu", *COMPOSITES}
_TOO_LITTLE = {
    "stoi": "STOI needs at least 0.4 s of speech.",
    **dict.fromkeys(("pesq", "pesq_raw"), "PESQ finds no speech in the reference."),
}

Scores = dict[str, Score]


def score(clean: Floats, processed: Floats, rate: int, names: Collection[str] = MEASURES) -> Scores:
    """The named measures, for aligned arrays of (frames,) or (frames, channels)."""
    return score_tracks(ArrayTrack(clean, rate), [ArrayTrack(processed, rate)], names)[0]


def score_tracks(
    reference: Track,
    tracks: Sequence[Track],
    names: Collection[str] = MEASURES,
    start: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Scores]:
    """Each track's scores, from frame `start` to the end of the shortest. `progress` may raise to cancel."""
    tallies = [_Tally(names, reference.rate) for _ in tracks]
    stop = min(each.frames for each in (reference, *tracks))
    longest = min(SECTION_S * reference.rate, SECTION_SAMPLES // max(each.channels for each in tracks))
    cuts = np.linspace(start, stop, max(0, math.ceil((stop - start) / longest)) + 1).astype(int).tolist()
    for section, (first, last) in enumerate(pairwise(cuts)):
        clean = reference.read(first, last)
        shared = [_Channel(each, reference.rate) for each in clean.T]
        for index, (track, tally) in enumerate(zip(tracks, tallies, strict=True)):
            progress((section + index / len(tracks)) / (len(cuts) - 1))
            for pair in _channel_pairs(shared, track.read(first, last)):
                tally.add(*pair)
    return [tally.scores() for tally in tallies]


class _Channel:
    def __init__(self, samples: Floats, rate: int) -> None:
        self.samples, self.rate = np.ascontiguousarray(samples), rate
        self.band_rate = min(rate, HIGHEST_RATE)

    @cached_property
    def band(self) -> Floats:
        if self.rate == self.band_rate:
            return self.samples
        return soxr.resample(self.samples, self.rate, self.band_rate)

    @cached_property
    def analysis(self) -> frames.Analysis:
        return frames.Analysis(self.band, self.band_rate)


def _channel_pairs(clean: list[_Channel], processed: Floats) -> Iterator[tuple[_Channel, _Channel]]:
    """Channel against channel where the counts agree, else each against the reference's mean."""
    rate = clean[0].rate
    if len(clean) not in (1, processed.shape[1]):
        clean = [_Channel(np.mean([each.samples for each in clean], axis=0), rate)]
    if (processed == processed[:, :1]).all() and all(
        np.array_equal(each.samples, clean[0].samples) for each in clean[1:]
    ):
        processed = processed[:, :1]
    for index, samples in enumerate(processed.T):
        yield clean[index % len(clean)], _Channel(samples, rate)


class _Tally:
    """One track's values, gathered over its sections and channels."""

    def __init__(self, names: Collection[str], rate: int) -> None:
        self._names, self._wide = names, rate >= pesq.WIDE
        self._products = np.zeros(3)  # of the clean signal s and the error e: s·s, s·e, e·e
        self._values: dict[str, list[Doubles]] = defaultdict(list)
        self._failures: dict[str, str] = {}
        self._empty = True

    def add(self, clean: _Channel, processed: _Channel) -> None:
        self._empty = False
        s, e = clean.samples, processed.samples - clean.samples
        self._products += [np.einsum("n,n", *pair, dtype=float) for pair in ((s, s), (s, e), (e, e))]
        if not (s.any() and np.isfinite(self._products).all()):
            return
        found: dict[str, Doubles] = {}
        if _BY_FRAME.intersection(self._names):
            found |= frames.compare(clean.analysis, processed.analysis)
        if "stoi" in self._names:
            found["stoi"] = stoi.segment_values(clean.band, processed.band, clean.band_rate)
        if set(BY_PESQ).intersection(self._names) and not self._failures:
            try:
                found |= self._pesq(clean, processed)
            except Unavailable as reason:
                self._failures = dict.fromkeys(BY_PESQ, str(reason))
        for name, values in found.items():
            self._values[name].append(values[~np.isnan(values)])

    def _pesq(self, clean: _Channel, processed: _Channel) -> dict[str, Doubles]:
        """The raw score is always narrow-band, so only below 16 kHz does one run give both."""
        run = cache(partial(pesq.piece_values, clean.band, processed.band, clean.band_rate))
        found = {}
        if "pesq_raw" in self._names or not self._wide:
            found["pesq_raw"] = pesq.raw(run(False))
        if {"pesq", *COMPOSITES}.intersection(self._names):
            found["pesq"] = run(self._wide)
        return found

    def scores(self) -> Scores:
        scores = {}
        for name in self._names:
            try:
                scores[name] = Score(float(self._value(name)))
            except Unavailable as reason:
                scores[name] = Score(reason=str(reason))
        return scores

    def _value(self, name: str) -> float:
        ss, se, ee = self._products
        if self._empty:
            raise Unavailable("There is no sound to score.")
        if not np.isfinite(self._products).all():
            raise Unavailable("The sound holds NaN or infinite samples.")
        if not ss:
            raise Unavailable("The reference is silent.")
        if name in self._failures:
            raise Unavailable(self._failures[name])
        match name:
            case "snr":
                return _decibels(ss, ee)
            case "si_sdr":
                if not ss + se:
                    raise Unavailable("SI-SDR needs a sound that holds something of the reference.")
                return _decibels((ss + se) ** 2 / ss, ee - se**2 / ss)
            case "llr":
                return _best_mean(np.minimum(self._pooled(name), LLR_LIMIT))
            case "is" | "wss":
                return _best_mean(self._pooled(name))
            case "sdn" | "sdu":
                return float(np.median(self._pooled(name)))
            case "csig" | "cbak" | "covl":
                quality, llr = self._value("pesq" if self._wide else "pesq_raw"), self._pooled("llr")
                terms = 1, quality, _best_mean(llr), self._value("wss"), self._value("seg_snr")
                return float(np.clip(np.dot(COMPOSITES[name], terms), 1, 5))
        return float(self._pooled(name).mean())

    def _pooled(self, name: str) -> Doubles:
        values = np.concatenate([np.empty(0), *self._values[name]])
        if not len(values):
            raise Unavailable(
                _TOO_LITTLE.get(name, f"{MEASURES[name].title} needs at least 40 ms of speech.")
            )
        return values


def _decibels(signal: float, error: float) -> float:
    return 10 * math.log10(signal / error) if error > 0 else math.inf


def _best_mean(distances: Doubles) -> float:
    return float(np.sort(distances)[: round(BEST_SHARE * len(distances))].mean())
