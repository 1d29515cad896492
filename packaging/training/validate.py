"""Scores weights on the speakers and noises that training never sees.

python packaging/training/validate.py DATA [WEIGHTS.npz] [--strength 20 30]"""

import argparse
from pathlib import Path

import numpy as np
from mixtures import FRAMES, FRAMING, Mixer
from sounds import Sounds
from synthetic import RATE

from workbench.arrays import Doubles, Floats
from workbench.dsp.prior import estimate_speech
from workbench.dsp.prior_features import prior_framing
from workbench.dsp.prior_network import WEIGHTS_FILE, Network
from workbench.measures.scoring import score

MEASURES = ("pesq", "stoi", "si_sdr")
SNRS_DB = (0, 5, 10, 15)

Pairs = list[tuple[Floats, Floats]]


def mixtures(data: Path, count: int = 60) -> dict[int, Pairs]:
    """Noisy and clean samples by rate, the same on every call."""
    mixer = Mixer(Sounds(data, validation=True), np.random.default_rng(0), pool=3 * count)
    pairs: dict[int, Pairs] = {RATE // 2: [], RATE: []}
    for rate, found in pairs.items():
        while len(found) < count:
            spectra = mixer.mixture(SNRS_DB[len(found) % len(SNRS_DB)], narrow=rate < RATE)
            noisy, clean = (FRAMING.synthesise(each, (FRAMES - 1) * FRAMING.hop) for each in spectra)
            if clean.any():
                found.append((0.05 * noisy[:: RATE // rate], 0.05 * clean[:: RATE // rate]))
    return pairs


def mean_scores(pairs: Pairs, rate: int) -> Doubles:
    scores = [score(clean, processed, rate, MEASURES).values() for processed, clean in pairs]
    return np.nanmean(np.array([[each.value for each in row] for row in scores], float), axis=0)


def report(network: Network, pairs: dict[int, Pairs], strengths_db: list[float]) -> None:
    for rate, cases in pairs.items():
        framing = prior_framing(rate)
        estimates = [
            framing.synthesise(estimate_speech(framing.analyse(noisy), framing, network=network), len(noisy))
            for noisy, _ in cases
        ]
        for strength_db in strengths_db:
            floor = np.float32(10 ** (-strength_db / 20))
            mixed = [(x + floor * (y - x), clean) for x, (y, clean) in zip(estimates, cases, strict=True)]
            means = (
                f"{name} {mean:.3f}" for name, mean in zip(MEASURES, mean_scores(mixed, rate), strict=True)
            )
            print(f"{rate} Hz, strength {strength_db:g} dB:", *means, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("weights", type=Path, nargs="?", default=WEIGHTS_FILE)
    parser.add_argument("--strength", type=float, nargs="+", default=[0, 20, 30, 40, 60])
    arguments = parser.parse_args()
    report(Network(np.load(arguments.weights)), mixtures(arguments.data), arguments.strength)
