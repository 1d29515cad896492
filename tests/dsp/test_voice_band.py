import numpy as np
import pytest

from workbench.dsp.voice_band import BAND_RATE, voice_band

RATES = [8001, 11025, 16000, 22050, 32000, 44100, 48000, 96000, 384000]


def tone(hz, rate):
    return np.cos(2 * np.pi * hz * np.arange(rate // 4) / rate).astype(np.float32)


@pytest.mark.parametrize("rate", RATES)
def test_tones_in_the_band_keep_their_level_and_phase(rate):
    for hz in (50, 1000, 2990):
        band = voice_band(tone(hz, rate), rate)
        np.testing.assert_allclose(band[50:1950], tone(hz, BAND_RATE)[50:1950], atol=0.005)


@pytest.mark.parametrize("rate", RATES[1:])
def test_what_would_fold_into_the_band_is_54_db_down(rate):
    for hz in np.geomspace(5000, rate / 2, 20):
        assert np.abs(voice_band(tone(hz, rate), rate)[50:1950]).max() < 0.002


def test_a_single_sample_gives_one():
    assert voice_band(np.ones(1, np.float32), 48000).shape == (1,)
