"""The E-step of Gannot, Burshtein and Weinstein (1998), by a Kalman smoother: the fast one's reference.

A model is its polynomial followed by its variance, as in `workbench.dsp.ar_em`."""

import numpy as np

from workbench.dsp.jit import kernel


@kernel
def moments(samples, speech, noise):
    """E[x·xᵀ | samples] over the frame, for x the last p + 1 speech samples, and the last q + 1 of noise.

    The backward pass is Bryson and Frazier's, which needs no matrix inverse and so is the cheapest."""
    split, count = len(speech) - 1, len(samples)
    size = split + len(noise) - 1
    step, drive, seen = np.eye(size, k=-1), np.zeros((size, size)), np.zeros(size)
    for first, model in ((0, speech), (split, noise)):
        step[first] = 0
        step[first, first : first + len(model) - 2] = -model[1:-1]
        drive[first, first], seen[first] = model[-1], 1

    mean, covariance, doubled = np.zeros(size), drive.copy(), step.copy()
    for _ in range(12):  # the stationary covariance, over twice as long a past each time
        covariance += doubled @ covariance @ doubled.T
        doubled = doubled @ doubled

    means, covariances = np.empty((count, size)), np.empty((count, size, size))
    carries, surprises, precisions = np.empty((count, size, size)), np.empty(count), np.empty(count)
    for t in range(count):
        means[t], covariances[t] = mean, covariance
        shared = covariance @ seen
        surprises[t], precisions[t] = samples[t] - seen @ mean, 1 / (seen @ shared)
        gain = step @ shared * precisions[t]
        carries[t] = step - np.outer(gain, seen)
        mean = step @ mean + gain * surprises[t]
        covariance = step @ covariance @ carries[t].T + drive

    pull, information, total = np.zeros(size), np.zeros((size, size)), np.zeros((size, size))
    for t in range(count - 1, -1, -1):
        pull = seen * (surprises[t] * precisions[t]) + pull @ carries[t]
        information = np.outer(seen, seen * precisions[t]) + carries[t].T @ information @ carries[t]
        smoothed = means[t] + covariances[t] @ pull
        total += np.outer(smoothed, smoothed) + covariances[t] - covariances[t] @ information @ covariances[t]
    return total[:split, :split] / count, total[split:, split:] / count


def maximise(moment):
    """The M-step, equations (19) to (22) of Kuropatwinski and Kleijn (2014)."""
    polynomial = np.array([1, *-np.linalg.solve(moment[1:, 1:], moment[1:, 0])])
    return np.append(polynomial, polynomial @ moment @ polynomial)


def iterate(samples, speech, noise, iterations):
    for _ in range(iterations):
        speech, noise = map(maximise, moments(samples, speech, noise))
    return speech, noise
