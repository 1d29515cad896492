import itertools

import numpy as np
import pytest
from scipy import integrate, special

from workbench.dsp.gamma_prior import gain_tables, locate, look_up

SNRS = np.float32(list(itertools.product([0.011, 0.3, 2.2, 70], [0.013, 0.9, 5.1, 23, 300])))


def looked_up(table):
    return [look_up(table, *locate(xi, snr)) for xi, snr in SNRS]


def test_a_rayleigh_prior_gives_ephraim_and_malahs_estimator():
    xi, snr = SNRS.T.astype(float)
    wiener = xi / (1 + xi)
    v = wiener * snr
    expected = np.sqrt(np.pi * v) / 2 / snr * ((1 + v) * special.i0e(v / 2) + v * special.i1e(v / 2))
    amplitude, power = gain_tables(2.0, 1.0)
    np.testing.assert_allclose(looked_up(amplitude), expected, rtol=0.03)
    np.testing.assert_allclose(looked_up(power), wiener**2 + wiener / snr, rtol=0.05)


@pytest.mark.parametrize("nu", [0.1, 0.6, 2.0])
def test_the_gamma_prior_matches_adaptive_integration(nu):
    def moment(order, xi, snr):
        beta, heard = np.sqrt(nu * (nu + 1) / xi), np.sqrt(snr)
        peak = max(heard - beta / 2, 0)

        def density(a):
            exponent = beta * (peak - a) + (peak - heard) ** 2 - (a - heard) ** 2
            return a**order * np.exp(exponent) * special.i0e(2 * a * heard)

        return integrate.quad(density, 0, peak + 8, weight="alg", wvar=(nu - 1, 0))[0]

    expected = [moment(1, xi, snr) / moment(0, xi, snr) / np.sqrt(snr) for xi, snr in SNRS.astype(float)]
    np.testing.assert_allclose(looked_up(gain_tables(1.0, nu)[0]), expected, rtol=0.03, atol=0.03)


@pytest.mark.parametrize("value", [0, 1e-30, 1e30, np.inf, np.nan])
def test_any_value_stays_inside_the_table(value):
    at, _, _ = locate(np.float32(value), np.float32(value))
    assert 0 <= at <= len(gain_tables(1.0, 0.6)[0]) - 4
