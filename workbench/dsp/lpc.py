"""Linear prediction, a row per frame. A model is its polynomial [1, a₁ … a_p] and its driving variance.

All of it is float64: a spectrum that spans 70 dB leaves nothing of float32 in the normal equations."""

import numpy as np

from workbench.arrays import Doubles, Flags, Floats
from workbench.dsp.jit import inlined, kernel


def autocorrelation(frames: Floats | Doubles, order: int) -> Doubles:
    """Σ x[n]·x[n+j] for j = 0 … order: (frames, samples) → (frames, order + 1)."""
    lags = np.empty((len(frames), order + 1))
    _correlate(np.ascontiguousarray(frames, np.float64), lags)
    return lags


def levinson(lags: Doubles) -> tuple[Doubles, Doubles]:
    """Polynomials, (frames, order + 1), and prediction errors, (frames,), on the scale of the lags.

    Every model is stable: see `solve`. Silence gives [1, 0 … 0] and no error."""
    polynomials, errors = np.empty(lags.shape[::-1]), np.empty(len(lags))
    solve(np.ascontiguousarray(lags.T, np.float64), polynomials, errors)
    return np.ascontiguousarray(polynomials.T), errors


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
    halves: tuple[Doubles, Doubles]
    if order % 2:
        halves = even, _without_root(_without_root(odd, 1), -1)
    else:
        halves = _without_root(even, -1), _without_root(odd, 1)
    return np.sort(np.hstack([_root_angles(half) for half in halves]), axis=1)


def _without_root(polynomials: Doubles, root: int) -> Doubles:
    """Divided by 1 − root/z, for a root of 1 or −1."""
    signs = float(root) ** np.arange(polynomials.shape[1])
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


@kernel
def solve(lags: Doubles, polynomials: Doubles, errors: Doubles) -> Flags:
    """Levinson's recursion with a column per frame, so that the frames share the processor's vectors.

    A frame stops at its last stable order. The result says which frames reached the full order."""
    frames = len(errors)
    reflections, stable = np.empty(frames), np.ones(frames, np.bool_)
    for m in range(frames):
        polynomials[0, m], errors[m] = 1, lags[0, m]
    for order in range(1, len(polynomials)):
        mismatch = polynomials[order]
        mismatch[:] = 0
        for j in range(order):
            add_products(polynomials[j], lags[order - j], mismatch)
        for m in range(frames):
            stable[m] &= abs(mismatch[m]) < errors[m]
            reflections[m] = -mismatch[m] / errors[m] if stable[m] else 0.0
            errors[m] += reflections[m] * mismatch[m]
            polynomials[order, m] = reflections[m]
        for j in range(1, (order + 1) // 2):
            early, late = polynomials[j], polynomials[order - j]
            for m in range(frames):
                early[m], late[m] = early[m] + reflections[m] * late[m], late[m] + reflections[m] * early[m]
        if order % 2 == 0:
            middle = polynomials[order // 2]
            for m in range(frames):
                middle[m] *= 1 + reflections[m]
    return stable


@inlined
def add_products(first: Doubles, second: Doubles, totals: Doubles) -> None:
    for m in range(len(totals)):
        totals[m] += first[m] * second[m]


@kernel
def _correlate(frames: Doubles, lags: Doubles) -> None:
    for m in range(len(frames)):
        for j in range(lags.shape[1]):
            early, late, total = frames[m], frames[m, j:], 0.0
            for n in range(len(late)):
                total += early[n] * late[n]
            lags[m, j] = total
