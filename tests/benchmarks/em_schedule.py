"""Fits `em.SCHEDULE`: for each class of estimated frame SNR, the iteration count with the least distortion.

    python -m tests.benchmarks.em_schedule TRAINING

TRAINING holds the folders speech/ and noise/ (files named CLASS-…), and nothing that is scored."""

import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr

from workbench.dsp.level import active_level_db
from workbench.measures import frames
from workbench.methods import em
from workbench.methods.base import Block

RATE, SECONDS, SPEAKERS = 8000, 6, 90
NOISES = ("babble", "cafe", "car", "street", "train", "traffic", "crowd", "bus", "urban")
SNRS_DB = (5, 10, 15, 20, 0)
COUNTS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 40)
GOOD_ENOUGH_DB = 0.02  # the minimum is flat, so take the fewest iterations that come this near it
EDGES_DB = (-5, 0, 5, 10, 15, 20, 25)
# Hz → dB: about the response of the telephone handset (IRS) that the paper's recordings went through.
HANDSET = {0: -70, 50: -52, 100: -32, 200: -12, 300: -6, 400: -2, 600: 0, 3250: 0, 3500: -8, 3650: -70}


def excerpt(path):
    samples, rate = soundfile.read(path, frames=SECONDS * soundfile.info(path).samplerate)
    samples = np.resize(soxr.resample(samples, rate, RATE), SECONDS * RATE)
    gain_db = np.interp(np.fft.rfftfreq(len(samples), 1 / RATE), [*HANDSET], [*HANDSET.values()])
    return np.fft.irfft(np.fft.rfft(samples) * 10 ** (gain_db / 20)).astype(np.float32)


def mixtures(training):
    """(clean, noisy) pairs in the telephone band, as the paper's are."""
    random, voices = np.random.default_rng(0), sorted((training / "speech").iterdir())
    for index, path in enumerate(random.choice(voices, SPEAKERS, replace=False)):
        clean, kind = excerpt(path), NOISES[index % len(NOISES)]
        if kind == "babble":
            noise = sum(voice / voice.std() for voice in map(excerpt, random.choice(voices, 10)))
        else:
            noise = excerpt(random.choice(sorted((training / "noise").glob(f"{kind}-*"))))
        noise_db = active_level_db(clean, RATE) - SNRS_DB[index % len(SNRS_DB)]
        yield clean, clean + noise * np.float32(10 ** (noise_db / 20) / noise.std())


def distortions(clean, noisy):
    """Active frames: their estimated SNR, and SDn and SDu after each of `COUNTS`, (frames, counts, 2)."""
    framing = em.PAPER.framing(RATE)
    truth, active = frames.ar_models(clean, framing, em.PAPER.p), frames.active_frames(clean, framing)
    values = []
    for count in COUNTS:
        done = em.enhance(Block(noisy, framing, inspect=True), em.PAPER.changed(iterations=count))
        values.append(
            frames.spectral_distortion(truth, (done.traces["speech_ar"], done.traces["speech_variance"]))
        )
    snr_db = em.frame_snr_db(done.maps["start"], done.maps["noise"])
    return snr_db[active], np.transpose(values, (2, 0, 1))[active]


def main(training):
    snr_db, values = map(
        np.concatenate, zip(*(distortions(*pair) for pair in mixtures(training)), strict=True)
    )
    classes, schedule, last = np.digitize(snr_db, EDGES_DB), {}, 0
    print("Mean SDn/SDu in dB after", *COUNTS, "iterations")
    for index, edge in enumerate((-np.inf, *EDGES_DB)):
        means = values[classes == index].mean(axis=0)
        harmless = (means <= means[0]).all(axis=1)  # neither distortion may grow
        costs = np.where(harmless, means.sum(axis=1), np.inf)
        best = COUNTS[np.argmax(costs < costs.min() + GOOD_ENOUGH_DB)]
        if best != last:
            schedule[edge] = last = best
        print(
            f"from {edge:4} dB, {np.sum(classes == index):5} frames:", *(f"{n:.2f}/{u:.2f}" for n, u in means)
        )
    print("SCHEDULE =", schedule)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
