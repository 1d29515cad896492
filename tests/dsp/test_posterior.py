import numpy as np
import pytest
from numpy import float32 as f32
from scipy import special

from workbench.dsp.posterior import amplitude_gain, log_amplitude_gain, posterior, prior_snr

NUS = np.geomspace(1e-6, 1e7, 400, dtype=np.float32)


@pytest.mark.parametrize(
    ("y", "mean", "speech", "noise", "expected"),
    [
        (1 + 1j, 1.5 + 0.5j, 0.3, 1, (1.553807, 3.869094, 0.418224)),
        (2, -1 + 1j, 4, 0.5, (1.738440, 35.893392, 0.066568)),
        (0.3j, 0, 0.1, 1, (0.268299, 0.916559, 1.570796)),
        (3 - 1j, 2.5 - 2j, 0.2, 2, (3.196136, 76.440144, -0.643501)),
    ],
)
def test_amplitude_likelihood_ratio_and_phase(y, mean, speech, noise, expected):
    re, im, absence = posterior(
        *map(f32, (y.real, y.imag, mean.real, mean.imag, speech / noise, noise)), False
    )
    np.testing.assert_allclose((np.hypot(re, im), 1 / absence, np.arctan2(im, re)), expected, rtol=1e-4)


def test_the_amplitude_is_that_of_the_bessel_functions():
    nu = NUS.astype(float)
    exact = np.sqrt(np.pi) / 2 * ((1 + nu) * special.i0e(nu / 2) + nu * special.i1e(nu / 2))
    np.testing.assert_allclose([amplitude_gain(each) for each in NUS] * np.sqrt(NUS), exact, rtol=5e-5)


def test_the_log_amplitude_is_that_of_the_exponential_integral():
    exact = np.sqrt(NUS * np.exp(special.exp1(NUS.astype(float))))
    np.testing.assert_allclose([log_amplitude_gain(each) for each in NUS] * np.sqrt(NUS), exact, rtol=5e-5)


@pytest.mark.parametrize(("observed", "expected"), [(6, 0.9 * 1.5 + 0.1 * 2), (1, 0.9 * 1.5)])
def test_the_prior_snr_is_decision_directed(observed, expected):
    assert prior_snr(*map(f32, (3, observed, 2, 0.9, 0.01))) == pytest.approx(expected)
