import numpy as np
import pytest
from scipy.signal.windows import dpss

from tests.signals import decibels, noise
from workbench.dsp.framing import Framing
from workbench.dsp.harmonics import add_harmonics, lobes, read_harmonics, thomson
from workbench.dsp.voice_band import voice_band

FRAMINGS = [
    Framing.timed(8000, 30, 0.5, "hamming", 2),
    Framing.timed(16000, 32, 0.5, "sqrt-hann"),
    Framing.timed(44100, 32, 0.75, "hann"),
]
F0, FRAME = 173.0, 11
ORDERS = np.arange(1, 17)


def steady_voice(framing):
    """The samples, and ρ at the centre of FRAME."""
    rho = np.exp(1j * ORDERS**2) / (3 + ORDERS)
    time = np.arange(framing.rate // 2) / framing.rate - FRAME * framing.hop_s
    return 2 * (np.exp(2j * np.pi * F0 * np.outer(time, ORDERS)) @ rho).real.astype(np.float32), rho


def error_db(found, expected):
    return decibels(np.abs(found - expected)) - decibels(np.abs(expected))


def test_one_window_gives_what_three_slepian_tapers_give():
    framing, samples = FRAMINGS[0], noise(1, 8000, level=1)
    tapers, offsets = dpss(241, 2, 3), np.arange(-120, 121)
    waves = np.exp(-2j * np.pi * F0 / 8000 * np.outer(offsets, ORDERS))
    eigenspectra = (tapers * samples[FRAME * 120 + offsets]) @ waves
    expected = tapers.sum(axis=1) @ eigenspectra / np.sum(tapers.sum(axis=1) ** 2)
    assert error_db(thomson(samples, np.full(20, F0, np.float32), framing)[FRAME, :16], expected) < -60


@pytest.mark.parametrize("framing", FRAMINGS)
def test_thomson_finds_a_steady_voice_and_leaves_the_rest_zero(framing):
    samples, rho = steady_voice(framing)
    pitch = np.where(np.arange(20) == FRAME, F0, np.nan).astype(np.float32)
    found = thomson(voice_band(samples, framing.rate), pitch, framing)
    assert error_db(found[FRAME, :16], rho) < -25
    assert np.count_nonzero(found) == 3000 // F0


@pytest.mark.parametrize("framing", FRAMINGS)
def test_the_mean_of_a_steady_voice_is_its_spectrum_and_back(framing):
    samples, rho = steady_voice(framing)
    spectrum, spacing = framing.analyse(samples)[FRAME], np.float32(F0 / framing.bin_hz)
    window_lobes, between_lobes = lobes(framing)
    mean, read = np.zeros_like(spectrum), np.zeros(16, np.complex64)
    add_harmonics(rho.astype(np.complex64), spacing, window_lobes, mean)
    read_harmonics(spectrum, spacing, between_lobes, read)
    assert error_db(mean, spectrum) < -30
    assert error_db(read, rho) < -30
