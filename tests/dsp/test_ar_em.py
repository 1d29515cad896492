import numpy as np
import pytest
import scipy.linalg
import scipy.signal

from tests import kalman
from workbench.dsp import ar_em, lpc

SPEECH = np.array([*np.poly(np.array([0.9, 0.9, 0.8, 0.8]) * np.exp([0.5j, -0.5j, 2j, -2j])).real, 1.0])
NOISE = np.array([1, 0.5, 0.6])


def observed(count, length):
    """Frames of the two processes, added."""
    drives = np.random.default_rng(0).standard_normal((2, count, length + 200))
    pairs = zip((SPEECH, NOISE), drives, strict=True)
    return sum(scipy.signal.lfilter([model[-1] ** 0.5], model[:-1], drive) for model, drive in pairs)[:, 200:]


def periodograms(frames):
    return (np.abs(np.fft.rfft(frames)) ** 2 / frames.shape[1]).astype(np.float32)


def spectra(model, like):
    return np.tile(lpc.envelope(model[:-1], model[-1], like.shape[1]), (len(like), 1))


def test_the_kalman_reference_matches_exact_conditioning():
    samples, past = observed(1, 30)[0], 4
    covariances = [
        scipy.linalg.toeplitz(np.fft.irfft(lpc.envelope(model[:-1], model[-1], 2049))[: 30 + past])
        for model in (SPEECH, NOISE)
    ]
    for covariance, found in zip(covariances, kalman.moments(samples, SPEECH, NOISE), strict=True):
        gain = covariance[:, past:] @ np.linalg.inv(sum(covariances)[past:, past:])
        moment = covariance - gain @ covariance[past:] + np.outer(gain @ samples, gain @ samples)
        recent = [t - np.arange(len(found)) for t in range(past, 30 + past)]
        np.testing.assert_allclose(found, np.mean([moment[np.ix_(at, at)] for at in recent], 0), atol=1e-9)


def test_the_fast_iterations_match_the_kalman_ones():
    frames = observed(2, 400) * np.hanning(400) * np.sqrt(8 / 3)
    heard, speech, noise = periodograms(frames), np.array([1, -0.5, 0, 0, 0.1, 3]), np.array([1, 0.1, 2])
    found = ar_em.fit(heard, spectra(speech, heard), spectra(noise, heard), 4, 1, np.full(2, 10))
    for m, frame in enumerate(frames):
        expected = kalman.iterate(frame, speech, noise, 10)
        assert np.abs(expected[0] - speech).max() > 0.3
        np.testing.assert_allclose([*found.speech[m], *found.noise[m]], np.concatenate(expected), atol=0.02)


def test_em_finds_the_true_models_and_their_wiener_gain():
    heard = periodograms(observed(400, 512)).mean(axis=0, keepdims=True)
    found = ar_em.fit(heard, heard / 2, spectra(NOISE, heard) * 1.2, 4, 1, np.array([200]))
    speech, noise = spectra(SPEECH, heard), spectra(NOISE, heard)
    np.testing.assert_allclose(found.speech[0], SPEECH, atol=0.1)
    np.testing.assert_allclose(found.gain, speech / (speech + noise), atol=0.05)


def test_the_likelihood_is_whittles_where_the_grid_is_fine():
    heard = periodograms(observed(3, 1024))
    speech, noise = spectra(SPEECH, heard), spectra(NOISE, heard)
    found = ar_em.fit(heard, speech, noise, 4, 1, np.zeros(3, int))
    expected = -np.trapezoid(np.log(speech + noise) + heard / (speech + noise)) / 1024
    np.testing.assert_allclose(ar_em.log_likelihood(heard, found), expected, rtol=1e-6)


def test_a_frame_is_not_touched_by_the_others_in_its_batch():
    heard, counts = periodograms(observed(70, 128)), np.arange(70) * 5 % 7
    noise = spectra(NOISE, heard)
    together = ar_em.fit(heard, heard, noise, 6, 2, counts)
    np.testing.assert_array_equal(together.iterations, counts)
    for rows in (slice(0, 1), slice(4, 5), slice(69, 70)):
        alone = ar_em.fit(heard[rows], heard[rows], noise[rows], 6, 2, counts[rows])
        np.testing.assert_allclose(together.speech[rows], alone.speech, rtol=1e-8)


@pytest.mark.parametrize("level", [0, 1e-20, 1e18])
def test_a_lone_line_gives_stable_models_at_any_level(level):
    heard = np.zeros((1, 31), np.float32)
    heard[0, 7] = level
    found = ar_em.fit(heard, heard, heard, 48, 32, np.array([200]))
    assert 0 <= found.gain.min() <= found.gain.max() <= 1
    assert np.abs(np.roots(found.speech[0, :-1])).max(initial=0) < 1 + 1e-6


def test_the_guard_keeps_the_last_stable_models():
    heard = periodograms(observed(2, 128))
    impossible = heard.copy()
    impossible[1, 10] = -1e4  # no process has this spectrum, so no stable model fits what the E-step expects
    first, later = (ar_em.fit(impossible, heard, heard, 4, 1, np.full(2, count)) for count in (0, 5))
    assert later.iterations.tolist() == [5, 0]
    np.testing.assert_array_equal(later.speech[1], first.speech[1])
