import math

import numpy as np
import pytest
import scipy.stats
from hypothesis import assume, given
from hypothesis import strategies as st

from workbench.listening.statistics import binomial_test, holm, mean_estimate, paired_test


@pytest.mark.parametrize(("right", "trials", "p"), [(9, 10, 0.0107), (12, 16, 0.0384), (15, 20, 0.0207)])
def test_the_usual_abx_scores_have_their_known_p(right, trials, p):
    assert round(binomial_test(right, trials)[1], 4) == p


@given(st.integers(0, 60), st.integers(0, 60))
def test_the_binomial_test_is_scipys(right, wrong):
    assume(right + wrong)
    estimate, p = binomial_test(right, right + wrong)
    assert p == pytest.approx(scipy.stats.binomtest(right, right + wrong, alternative="greater").pvalue)
    assert (estimate.low, estimate.high) == pytest.approx(
        scipy.stats.binomtest(right, right + wrong).proportion_ci(), abs=1e-9
    )


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=3, max_size=30))
def test_the_paired_test_is_scipys(pairs):
    ours, theirs = np.transpose(pairs)
    assume(np.ptp(ours - theirs))
    estimate, p = paired_test(ours - theirs)
    expected = scipy.stats.ttest_rel(ours, theirs)
    assert (p, estimate.low, estimate.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )
    assert mean_estimate(ours - theirs) == estimate


def test_equal_differences_are_no_infinite_evidence():
    assert paired_test([0, 0, 0])[1] == 1
    assert paired_test([1, 1, 1])[1] == pytest.approx(2 * scipy.stats.t.sf(3, 2))
    assert paired_test([2] * 8)[1] < 0.001


def test_too_few_values_give_no_test_and_no_interval():
    assert math.isnan(paired_test([40, 41])[1])
    assert math.isnan(mean_estimate([40]).low)


def test_holm_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]
