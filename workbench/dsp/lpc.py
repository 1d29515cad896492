"""Linear prediction, a row per frame. A model is its polynomial [1, a₁ … a_p] and its driving variance.

All of it is float64: a spectrum that spans 70 dB leaves nothing of float32 in the normal equations."""

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import inlined, kernel


def autocorrelation(frames: Floats | Doubles, order: int) -> Doubles:
    """Σ x[n]·x[n+j] for j = 0 … order: (frames, samples) → (frames, order + 1)."""
    lags = np.empty((len(frames), order + 1))
    _correlate_rows(np.ascontiguousarray(frames, np.float64), lags)
    return lags


def levinson(lags: Doubles) -> tuple[Doubles, Doubles]:
    """Polynomials, (frames, order + 1), and prediction errors, (frames,), on the scale of the lags.

    Every model is stable: see `solve`. Silence gives [1, 0 … 0] and no error."""
    polynomials, errors = np.empty(lags.shape), np.empty(len(lags))
    _solve_rows(np.ascontiguousarray(lags, np.float64), polynomials, errors)
    return polynomials, errors


def envelope(polynomials: Floats | Doubles, variances: Floats | Doubles | float, bins: int) -> Doubles:
    """The power spectra variance/|A|² at `bins` frequencies from 0 to π, both included: (frames, bins)."""
    angles = np.outer(np.arange(polynomials.shape[-1]), np.linspace(0, np.pi, bins))
    response = np.square(polynomials @ np.cos(angles)) + np.square(polynomials @ np.sin(angles))
    return np.asarray(variances, np.float64)[..., None] / response


def line_spectral_frequencies(polynomials: Floats | Doubles) -> Doubles:
    """The angles of the roots of A(z) ± z^−(p+1)·A(1/z) between 0 and π, rising: (frames, order)."""
    order = polynomials.shape[1] - 1
    padded = np.pad(polynomials.astype(np.float64), ((0, 0), (0, 1)))
    even, odd = padded + padded[:, ::-1], padded - padded[:, ::-1]
    if order % 2:
        halves = even, _without_root(_without_root(odd, 1), -1)
    else:
        halves = _without_root(even, -1), _without_root(odd, 1)
    return np.sort(np.hstack([_root_angles(half) for half in halves]), axis=1)


def _without_root(polynomials: Doubles, root: int) -> Doubles:
    """Divided by 1 − root/z, for a root of 1 or −1."""
    signs = root ** np.arange(polynomials.shape[1])
    return (np.cumsum(polynomials * signs, axis=1) * signs)[:, :-1]


def _root_angles(palindromes: Doubles) -> Doubles:
    """On the unit circle these are Chebyshev series in cos ω, whose roots are a matrix's eigenvalues."""
    degree = palindromes.shape[1] // 2
    if degree < 2:
        return np.arccos(np.clip(-palindromes[:, 1 : degree + 1] / 2, -1, 1))
    series = palindromes[:, degree:-1] * np.r_[0.5, np.ones(degree - 1)]
    colleague = np.tile((np.eye(degree, k=1) + np.eye(degree, k=-1)) / 2, (len(series), 1, 1))
    colleague[:, 0, 1] = 1
    colleague[:, -1] -= series / 2
    return np.arccos(np.clip(np.linalg.eigvals(colleague).real, -1, 1))


@inlined
def solve(lags: Doubles, polynomial: Doubles) -> tuple[float, bool]:
    """Levinson's recursion for one frame: the prediction error, and whether it reached the full order.

    It stops at the last stable order, and leaves the higher coefficients zero."""
    polynomial[:] = 0
    polynomial[0], error = 1, lags[0]
    for order in range(1, len(polynomial)):
        mismatch = 0.0
        for j in range(order):
            mismatch += polynomial[np.uintp(j)] * lags[np.uintp(order - j)]
        if not abs(mismatch) < error:
            return error, False
        reflection = -mismatch / error
        for j in range(order // 2 + 1):
            early, late = np.uintp(j), np.uintp(order - j)
            low, high = polynomial[early], polynomial[late]
            polynomial[early], polynomial[late] = low + reflection * high, high + reflection * low
        error += reflection * mismatch
    return error, True


@inlined
def correlate(samples: Doubles, lags: Doubles) -> None:
    """`autocorrelation` of one frame."""
    for j in range(len(lags)):
        total = 0.0
        for n in range(len(samples) - j):
            total += samples[np.uintp(n)] * samples[np.uintp(n + j)]
        lags[j] = total


@kernel
def _correlate_rows(frames: Doubles, lags: Doubles) -> None:
    for m in range(len(frames)):
        correlate(frames[m], lags[m])


@kernel
def _solve_rows(lags: Doubles, polynomials: Doubles, errors: Doubles) -> None:
    for m in range(len(lags)):
        errors[m] = solve(lags[m], polynomials[m])[0]
