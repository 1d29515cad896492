"""Every measure's values in one section of a recording, of which only the scored band is held in memory."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.audio.resampling import resampled
from workbench.audio.track import MonoTrack, Track
from workbench.dsp.jit import kernel
from workbench.measures import BY_PESQ, Unavailable, frames, pesq, stoi

HIGHEST_RATE = 16_000  # only SNR and SI-SDR see what lies above this rate's band
_BY_WIDEST_PESQ = set(BY_PESQ) - {"pesq_raw"}
_BY_FRAME = {"seg_snr", "fw_seg_snr", "llr", "is", "wss", "sdn", "sdu", "csig", "cbak", "covl"}
_CHUNK_SAMPLES = 1 << 17


@dataclass
class Findings:
    """Of one track in one section."""

    products: Doubles  # of the clean signal s and the error e: s·s, s·e, e·e
    values: list[dict[str, Doubles]] = field(default_factory=list)  # for each channel, by measure
    without_pesq: str = ""  # the reason


class Section:
    """The reference is analysed once, for all the tracks that are held against it."""

    def __init__(self, reference: Track, start: int, stop: int, names: Collection[str]) -> None:
        self._reference, self._mean = reference, MonoTrack(reference)
        self._start, self._stop, self._names = start, stop, set(names)
        self._rate = min(reference.rate, HIGHEST_RATE)
        self._analysed: dict[tuple[Track, int], list[_Clean | None]] = {}

    def findings(self, track: Track) -> Findings:
        """Channel against channel where the counts agree, else each against the reference's mean."""
        reference = self._reference if self._reference.channels in (1, track.channels) else self._mean
        count = 1 if self._is_mono(track) and self._is_mono(reference) else track.channels
        pairs = zip(self._chunks(reference, count), self._chunks(track, count), strict=True)
        alike = (
            (np.tile(ours, count) if ours.shape != theirs.shape else ours, theirs) for ours, theirs in pairs
        )
        found = Findings(np.sum([_products(ours.ravel(), theirs.ravel()) for ours, theirs in alike], axis=0))
        if self._names <= {"snr", "si_sdr"} or not np.isfinite(found.products).all():
            return found
        if (key := (reference, min(count, reference.channels))) not in self._analysed:
            self._analysed[key] = [
                _Clean(band, self._rate, self._names) if band.any() else None for band in self._bands(*key)
            ]
        for channel, band in enumerate(self._bands(track, count)):
            if clean := self._analysed[key][channel % key[1]]:
                found.values.append(clean.compare(band))
                try:
                    found.values[-1] |= {} if found.without_pesq else clean.pesq(band)
                except Unavailable as reason:
                    found.without_pesq = str(reason)
        return found

    def _is_mono(self, track: Track) -> bool:
        chunks = self._chunks(track, track.channels)
        return track.channels == 1 or all((chunk == chunk[:, :1]).all() for chunk in chunks)

    def _chunks(self, track: Track, channels: int) -> Iterator[Floats]:
        chunks = track.chunks(self._start, self._stop, _CHUNK_SAMPLES // channels)
        return (np.ascontiguousarray(chunk[:, :channels]) for chunk in chunks)

    def _bands(self, track: Track, channels: int) -> Floats:
        """(channels, frames), at the rate of the scored band."""
        bands = np.empty((channels, (self._stop - self._start) * self._rate // track.rate + 1), np.float32)
        done = 0
        for chunk in resampled(self._chunks(track, channels), track.rate, self._rate, channels):
            bands[:, done : done + len(chunk)] = chunk.T
            done += len(chunk)
        return bands[:, :done]


class _Clean:
    """One channel of the reference, with what the named measures need of it."""

    def __init__(self, samples: Floats, rate: int, names: set[str]) -> None:
        self._samples, self._rate, self._names = samples, rate, names
        self._frames = frames.Reference(samples, rate) if names & _BY_FRAME else None
        self._stoi = stoi.Reference(samples, rate) if "stoi" in names else None

    def compare(self, processed: Floats) -> dict[str, Doubles]:
        found = self._frames.compare(processed) if self._frames else {}
        return found | ({"stoi": self._stoi.segment_values(processed)} if self._stoi else {})

    def pesq(self, processed: Floats) -> dict[str, Doubles]:
        """The raw score is always narrow-band, so only below 16 kHz does one run give both."""
        run, wide = (
            cache(partial(pesq.piece_values, self._samples, processed, self._rate)),
            self._rate >= pesq.WIDE,
        )
        found = {"pesq": run(wide)} if self._names & _BY_WIDEST_PESQ else {}
        if "pesq_raw" in self._names or (found and not wide):
            found["pesq_raw"] = pesq.raw(run(False))
        return found


@kernel
def _products(clean: Floats, processed: Floats) -> tuple[float, float, float]:
    ss = se = ee = 0.0
    for n in range(len(clean)):
        s, e = np.float64(clean[n]), np.float64(processed[n] - clean[n])
        ss, se, ee = ss + s * s, se + s * e, ee + e * e
    return ss, se, ee
