"""Scores against a clean reference, at any rate and length and with any number of channels."""

import math
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.audio.track import ArrayTrack, Track
from workbench.errors import WorkbenchError
from workbench.files import reason
from workbench.measures import BY_PESQ, MEASURES, Score, Unavailable, pesq
from workbench.measures.sections import Findings, Section

SECTION_S, SECTION_SAMPLES = 120, 12_000_000  # the most that is scored at once
MOST_THREADS = 2  # on one recording: each holds a section
LLR_LIMIT = 2.0
BEST_SHARE = 0.95
# Hu and Loizou (2008): a constant, and the weights of PESQ, LLR, WSS and segSNR.
COMPOSITES = {
    "csig": (3.093, 0.603, -1.029, -0.009, 0.0),
    "cbak": (1.634, 0.478, 0.0, -0.007, 0.063),
    "covl": (1.594, 0.805, -0.512, -0.007, 0.0),
}
_POOL_BYTES = 1 << 20  # of one measure's values; any more wait on the disk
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
    threads: int = 1,
) -> list[Scores]:
    """Each track's scores, from frame `start` to the end of the shortest. `progress` may raise to cancel."""
    tallies = [_Tally(names, reference.rate) for _ in tracks]
    stop = min(each.frames for each in (reference, *tracks))
    longest = min(SECTION_S * reference.rate, SECTION_SAMPLES // max(each.channels for each in tracks))
    cuts = np.linspace(start, stop, max(0, math.ceil((stop - start) / longest)) + 1).astype(int).tolist()
    spans = list(pairwise(cuts))

    def examine(number: int) -> list[Findings]:
        section, found = Section(reference, *spans[number], names), []
        for index, track in enumerate(tracks):
            progress((number + index / len(tracks)) / len(spans))
            found.append(section.findings(track))
        return found

    pool = ThreadPoolExecutor(min(threads, MOST_THREADS))
    try:
        for found in (pool.map if threads > 1 else map)(examine, range(len(spans))):
            for tally, findings in zip(tallies, found, strict=True):
                tally.add(findings)
        return [tally.scores() for tally in tallies]
    except OSError as error:
        raise WorkbenchError(
            f"Cannot keep the scores in {tempfile.gettempdir()}: {reason(error)}."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


class _Pool:
    """One measure's values in every frame. A median needs them all, but only at the end."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_POOL_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, values: Doubles) -> None:
        self._file.write(values[~np.isnan(values)].astype(np.float32).data)

    def values(self) -> Floats:
        self._file.seek(0)
        return np.frombuffer(self._file.read(), np.float32)


class _Tally:
    """One track's values, gathered over its sections and channels."""

    def __init__(self, names: Collection[str], rate: int) -> None:
        self._names, self._wide = names, rate >= pesq.WIDE
        self._products = np.zeros(3)
        self._pools: dict[str, _Pool] = defaultdict(_Pool)
        self._without_pesq, self._empty = "", True

    def add(self, findings: Findings) -> None:
        self._empty = False
        self._products += findings.products
        self._without_pesq = self._without_pesq or findings.without_pesq
        for channel in findings.values:
            for name, values in channel.items():
                self._pools[name].add(values)

    def scores(self) -> Scores:
        scores = {}
        for name in self._names:
            try:
                scores[name] = Score(float(self._value(name)))
            except Unavailable as why:
                scores[name] = Score(reason=str(why))
        return scores

    def _value(self, name: str) -> float:
        ss, se, ee = self._products
        if self._empty:
            raise Unavailable("There is no sound to score.")
        if not np.isfinite(self._products).all():
            raise Unavailable("The sound holds NaN or infinite samples.")
        if not ss:
            raise Unavailable("The reference is silent.")
        if name in BY_PESQ and self._without_pesq:
            raise Unavailable(self._without_pesq)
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
        return float(self._pooled(name).mean(dtype=float))

    def _pooled(self, name: str) -> Floats:
        values = self._pools[name].values()
        if not len(values):
            raise Unavailable(
                _TOO_LITTLE.get(name, f"{MEASURES[name].title} needs at least 40 ms of speech.")
            )
        return values


def _decibels(signal: float, error: float) -> float:
    return 10 * math.log10(signal / error) if error > 0 else math.inf


def _best_mean(distances: Floats) -> float:
    return float(np.sort(distances)[: round(BEST_SHARE * len(distances))].mean(dtype=float))
