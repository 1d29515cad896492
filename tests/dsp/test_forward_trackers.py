"""Hendriks' and Martin's trackers, on noise of a known level."""

import numpy as np
import pytest

from tests import signals
from workbench.dsp import noise
from workbench.dsp.framing import Framing, power

pytestmark = pytest.mark.parametrize("tracker", ["hendriks", "martin"])


def error_db(tracker, samples, level=0.02, overlap=0.5):
    """Each frame's mean estimate over the true power."""
    framing = Framing.timed(8000, 32, overlap, "sqrt-hann")
    found = noise.track(tracker, samples, power(framing.analyse(samples)), framing)
    return np.mean(10 * np.log10(found[:, 1:-1] / level**2), axis=1)


@pytest.mark.parametrize(("overlap", "tolerance_db"), [(0.5, 1), (0.75, 1), (0.875, 2.5)])
@pytest.mark.parametrize("level", [1e-9, 0.02, 1e8])
def test_steady_noise_is_found_at_any_level(tracker, level, overlap, tolerance_db):
    assert np.abs(error_db(tracker, signals.noise(6, 8000, level), level, overlap)).max() < tolerance_db


def test_speech_from_the_first_sample_is_not_taken_for_noise(tracker):
    assert np.abs(error_db(tracker, signals.noisy_speech(4, 8000))).max() < 2.5


@pytest.mark.parametrize("step", [0.03, 3, 30])
def test_a_change_of_level_is_followed(tracker, step):
    samples = np.concatenate([signals.noise(3, 8000, 0.02 / step, seed=1), signals.noise(5, 8000)])
    assert np.abs(error_db(tracker, samples)[-90:]).max() < 2


def test_digital_silence_is_passed_over(tracker):
    samples = signals.noise(6, 8000)
    samples[:8050] = samples[24000:32050] = 0
    assert np.abs(error_db(tracker, samples)).max() < 2
