import numpy as np
import pytest
from hypothesis import given, strategies
from scipy.signal import lfilter

from tests.signals import decibels, noise, speech
from workbench.dsp.level import active_level_db, matched_gains, streamed_level_db


def by_the_standard(samples, rate):
    """Sample by sample, on thresholds 6 dB apart."""
    keep = np.exp(-1 / (0.03 * rate))
    envelope = lfilter([(1 - keep) ** 2], [1, -2 * keep, keep**2], np.abs(samples))
    thresholds, index = 2.0 ** np.arange(-15, -4), np.arange(len(samples))
    since = [index - np.maximum.accumulate(np.where(envelope >= each, index, -rate)) for each in thresholds]
    levels = 10 * np.log10(np.sum(samples**2) / (np.array(since) <= 0.2 * rate).sum(axis=1))
    return np.interp(-15.9, 20 * np.log10(thresholds) - levels, levels)


@pytest.mark.parametrize("rate", [8000, 44100])
def test_the_level_is_the_standards(rate):
    samples = np.concatenate([speech(1, rate), np.zeros(rate), 0.3 * speech(1, rate), np.zeros(rate)])
    assert active_level_db(samples, rate) == pytest.approx(by_the_standard(samples, rate), abs=0.05)
    assert active_level_db(samples, rate) > decibels(samples) + 2


def test_a_steady_sine_has_its_rms_level():
    assert active_level_db(np.sin(np.arange(80000)), 8000) == pytest.approx(-3.01, abs=0.02)


@given(strategies.floats(-100, 20))
def test_a_gain_moves_the_level_by_itself(gain_db):
    moved = active_level_db(speech() * 10 ** (gain_db / 20), 16000) - active_level_db(speech(), 16000)
    assert moved == pytest.approx(gain_db, abs=0.01)


def test_channels_and_chunks_change_nothing():
    level = active_level_db(speech(), 16000)
    assert active_level_db(np.stack([speech(), -speech()], axis=1), 16000) == pytest.approx(level)
    assert streamed_level_db(np.array_split(speech(), 7), 16000) == pytest.approx(level, abs=0.01)


def test_silence_and_scraps():
    assert active_level_db(np.zeros(0), 8000) == active_level_db(np.zeros((99, 2)), 8000) == -np.inf
    assert active_level_db(np.full(10, 0.1), 8000) == pytest.approx(-20)


def test_a_quiet_clip_with_one_peak_is_matched_without_clipping():
    loud, quiet = 2 * speech(), 0.05 * speech()
    quiet[1000] = 0.9
    gains = matched_gains([loud, quiet], 16000)
    assert active_level_db(gains[0] * loud, 16000) == pytest.approx(
        active_level_db(gains[1] * quiet, 16000), abs=0.01
    )
    assert np.abs(gains[1] * quiet).max() == pytest.approx(0.99)


def test_the_first_sounding_clip_sets_the_level():
    assert matched_gains([np.zeros(9), noise(), noise() / 4], 16000) == pytest.approx([1, 1, 4], rel=1e-3)
    assert matched_gains([np.zeros(9)], 16000) == [1]
