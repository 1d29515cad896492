import numpy as np
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

from tests.signals import noise
from workbench.dsp import fastmath
from workbench.dsp.framing import WINDOWS, Framing, power


@given(
    st.sampled_from([8000, 11025, 44100]),
    st.floats(10, 100),
    st.floats(0.5, 0.875),
    st.sampled_from(list(WINDOWS)),
    st.integers(1, 4),
    st.integers(1, 6000),
)
def test_synthesis_undoes_analysis(rate, frame_ms, overlap, shape, padding, length):
    framing = Framing.timed(rate, frame_ms, overlap, shape, padding)
    samples = noise(level=1)[:length]
    np.testing.assert_allclose(framing.synthesise(framing.analyse(samples), length), samples, atol=1e-4)


def test_spectra_are_scipys_with_the_phase_at_the_centre():
    framing = Framing.timed(8000, 30, 0.5, "hamming", 2)
    assert (framing.length, framing.hop, framing.size) == (240, 120, 480)
    window = scipy.signal.get_window("hamming", 240)
    reference = scipy.signal.ShortTimeFFT(window / np.linalg.norm(window), 120, 8000, mfft=480)
    samples = noise(1, 8000, level=1)
    np.testing.assert_allclose(framing.analyse(samples)[2:60], reference.stft(samples).T[2:60], atol=1e-4)


def test_white_noise_has_its_variance_as_power():
    framing = Framing.timed(16000, 32, 0.5, "sqrt-hann")
    assert abs(power(framing.analyse(noise(level=2))).mean() - 4) < 0.1


@given(st.floats(-59, 59, width=32))
def test_exp_and_log_match_numpy(x):
    np.testing.assert_allclose(fastmath.exp(np.float32(x)), np.exp(x), rtol=1e-5)
    np.testing.assert_allclose(fastmath.log(np.float32(np.exp(x))), x, atol=1e-5)


@given(st.floats(0.5, 0.875), st.integers(0, 40_000), st.integers(0, 40_000))
def test_the_wanted_samples_are_those_of_a_whole_synthesis(overlap, start, stop):
    framing, samples = Framing.timed(8000, 32, overlap, "sqrt-hann"), noise(5, 8000, level=1)
    part = framing.synthesise(framing.analyse(samples), len(samples), slice(start, stop))
    np.testing.assert_allclose(part[start:stop], samples[start:stop], atol=1e-4)


@given(st.integers(1, 300_000), st.sampled_from([None, 1, 100, 10_000]))
def test_powers_need_not_keep_the_spectra(length, bins):
    framing, samples = Framing.timed(16000, 32, 0.5, "hann"), noise(19, 16000)[:length]
    expected = np.square(np.abs(framing.analyse(samples)))[:, :bins]
    np.testing.assert_allclose(framing.powers(samples, bins), expected, rtol=1e-4, atol=1e-12)
