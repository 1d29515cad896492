import numpy as np
import pytest

from tests.signals import noise, noisy_speech, speech
from workbench.dsp.align import delay
from workbench.engine import run_on_samples
from workbench.methods.recipe import Recipe


def shifted(samples, lag):
    return np.pad(samples, (lag, 0)) if lag >= 0 else samples[-lag:]


@pytest.mark.parametrize("lag", [0, 1, -1, 480, -1105, 20000])
def test_the_delay_of_an_inverted_heavily_denoised_copy(lag):
    denoised = run_on_samples(speech() + noise(level=0.1), 16000, Recipe.parse("m-spu:max_reduction_db=60"))
    assert delay(speech(), -0.01 * shifted(denoised, lag), 16000) == lag


@pytest.mark.parametrize("lag", [300, -300])
def test_sound_late_in_a_long_stereo_recording(lag):
    mono = np.concatenate([np.zeros(40 * 8000, np.float32), noisy_speech(rate=8000)])
    assert delay(np.stack([mono, -mono], axis=1), shifted(mono, lag), 8000) == lag


def test_silence_has_no_delay():
    assert delay(speech(), np.zeros(100), 16000) == delay(np.zeros(0), speech(), 16000) == 0
