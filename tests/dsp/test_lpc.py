import numpy as np
import pytest
from scipy.linalg import solve_toeplitz

from tests import signals
from workbench.dsp import lpc

FRAMES = signals.noisy_speech(0.3, 8000).reshape(-1, 240) * np.hanning(240)


def test_autocorrelation_matches_numpy():
    expected = [np.correlate(frame, frame, "full")[239:250] for frame in FRAMES]
    np.testing.assert_allclose(lpc.autocorrelation(FRAMES, 10), expected, atol=1e-12)


@pytest.mark.parametrize("order", [1, 2, 10, 33])
def test_levinson_solves_the_normal_equations(order):
    lags = lpc.autocorrelation(FRAMES, order)
    for row, polynomial, error in zip(lags, *lpc.levinson(lags), strict=True):
        np.testing.assert_allclose(polynomial, [1, *-solve_toeplitz(row[:-1], row[1:])], atol=1e-9)
        assert error == pytest.approx(row @ polynomial)


def test_silence_and_impossible_lags_give_stable_models():
    polynomials, errors = lpc.levinson(np.array([[0.0, 0, 0], [1, 0.5, 2]]))
    np.testing.assert_allclose(polynomials, [[1, 0, 0], [1, -0.5, 0]])
    np.testing.assert_allclose(errors, [0, 0.75])


def test_envelope_is_the_variance_over_the_polynomials_response():
    polynomials, errors = lpc.levinson(lpc.autocorrelation(FRAMES, 10))
    expected = errors[:, None] / np.abs(np.fft.rfft(polynomials, 128)) ** 2
    np.testing.assert_allclose(lpc.envelope(polynomials, errors, 65), expected, rtol=1e-9)


@pytest.mark.parametrize("order", [1, 2, 3, 4, 10, 31])
def test_line_spectral_frequencies_are_the_roots_angles(order):
    polynomials, _ = lpc.levinson(lpc.autocorrelation(FRAMES, order))
    for polynomial, found in zip(polynomials, lpc.line_spectral_frequencies(polynomials), strict=True):
        padded = np.append(polynomial, 0)
        angles = np.angle([*np.roots(padded + padded[::-1]), *np.roots(padded - padded[::-1])])
        np.testing.assert_allclose(found, np.sort(angles[(angles > 1e-6) & (angles < np.pi - 1e-6)]), 1e-6)
