"""M-SD's pitch track beside Praat's, on the FDA sentences: python -m tests.benchmarks.pitch CORPUS"""

import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr

import workbench
from workbench.dsp.pitch_track import PitchTrack

RATE = 8000
STEP_S = 0.015  # of the laryngograph's values
CONDITIONS = {"clean": None, "white, 0 dB": ("white", 0), "babble, 5 dB": ("babble", 5)}


def ours(samples):
    return workbench.enhance(samples, RATE, "m-sd").pitch


def praat(samples):
    import parselmouth

    found = parselmouth.Sound(samples.astype(float), RATE).to_pitch(pitch_floor=70, pitch_ceiling=400)
    return PitchTrack(found.xs(), found.selected_array["frequency"].astype(np.float32))


def sentences(corpus, condition):
    """(samples, true pitch), with the noise at an SNR over the whole sentence."""
    random = np.random.default_rng(0)
    noise = soundfile.read(corpus / "noisex" / f"{condition[0]}.flac")[0] if condition else None
    for path in sorted((corpus / "fda").glob("*.flac")):
        samples = soxr.resample(*soundfile.read(path), RATE)
        if condition:
            cut = noise[random.integers(len(noise) - len(samples)) :][: len(samples)]
            samples += cut * np.sqrt(np.mean(samples**2) / np.mean(cut**2) / 10 ** (condition[1] / 10))
        yield samples.astype(np.float32), np.loadtxt(path.with_suffix(".f0"))


def frame_error(tracker, examples):
    """The percentage of frames with the wrong voicing, or a pitch more than 20 % off."""
    wrong = []
    for samples, truth in examples:
        found = np.nan_to_num(tracker(samples).at(np.arange(len(truth)) * STEP_S))
        wrong.append(np.abs(found - truth) > 0.2 * truth)
    return 100 * np.concatenate(wrong).mean()


def table(corpus):
    lines = [f"| | {' | '.join(CONDITIONS)} |", "|---" * (len(CONDITIONS) + 1) + "|"]
    for name, tracker in (("M-SD", ours), ("Praat", praat)):
        errors = [frame_error(tracker, sentences(corpus, each)) for each in CONDITIONS.values()]
        lines.append(f"| {name} | {' | '.join(f'{error:.1f} %' for error in errors)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(table(Path(sys.argv[1])))
