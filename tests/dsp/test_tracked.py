import numpy as np
import pytest

from tests.signals import noise, speech
from workbench.dsp.framing import Framing, power
from workbench.dsp.noise import tracked

FRAMING = Framing.timed(16000, 32, 0.5, "sqrt-hann")


def level_db(samples):
    """The tracked level in each frame, over that of `signals.noise`."""
    found = tracked.track(samples, power(FRAMING.analyse(samples)), FRAMING)
    return 10 * np.log10(found[:, 1:100] / 0.02**2).mean(axis=1)


def test_noise_is_found_under_speech_from_the_first_frame():
    assert np.abs(level_db(speech() + noise())).max() < 2


@pytest.mark.parametrize("direction", [1, -1])
def test_a_step_in_the_noise_is_followed_either_way(direction):
    levels = level_db(np.concatenate([noise(), 10 * noise(4, seed=1)])[::direction])[::direction]
    assert levels[:60].mean() == pytest.approx(0, abs=2)
    assert levels[-60:].mean() == pytest.approx(20, abs=2)
