"""The tests and intervals behind every result. All intervals are 95 %."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

SIGNIFICANCE = 0.05
# On a few whole-number ratings the t-test is only approximate: at 0.05, guessing passes it in up to 6.5 %.
T_SIGNIFICANCE = 0.04
FEWEST_PAIRS = 3


@dataclass(frozen=True)
class Estimate:
    """A mean or a proportion of `count` values; the limits are NaN if they are too few."""

    count: int
    value: float
    low: float = math.nan
    high: float = math.nan


def mean_estimate(values: Sequence[float], least_error: float = 0.0) -> Estimate:
    """Student's interval; `least_error` stands in for the standard error of values that are all the same."""
    count, mean = len(values), float(np.mean(values))
    if count < 2:
        return Estimate(count, mean)
    reach = float(scipy.special.stdtrit(count - 1, 1 - SIGNIFICANCE / 2)) * _error(values, least_error)
    return Estimate(count, mean, mean - reach, mean + reach)


def paired_test(differences: Sequence[float]) -> tuple[Estimate, float]:
    """The mean difference and the two-sided p of the paired t-test; NaN for too few pairs.

    Ratings are whole numbers, so a few differences can agree exactly by chance, which would make t infinite.
    They are then given the spread that they would have if one of them differed by a step."""
    count = len(differences)
    estimate = mean_estimate(differences, 1 / count)
    if count < FEWEST_PAIRS:
        return estimate, math.nan
    t = estimate.value / _error(differences, 1 / count)
    return estimate, float(2 * scipy.special.stdtr(count - 1, -abs(t)))


def binomial_test(right: int, trials: int) -> tuple[Estimate, float]:
    """The share of right answers with its Clopper–Pearson interval, and the exact one-sided p of guessing."""
    inverse, wrong = scipy.special.betaincinv, trials - right
    low = float(inverse(right, wrong + 1, SIGNIFICANCE / 2)) if right else 0.0
    high = float(inverse(right + 1, wrong, 1 - SIGNIFICANCE / 2)) if wrong else 1.0
    return Estimate(trials, right / trials, low, high), float(scipy.special.bdtr(wrong, trials, 0.5))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them stays within the level (Holm, 1979)."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def _error(values: Sequence[float], least_error: float) -> float:
    error = float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return error if error > 1e-9 else least_error
