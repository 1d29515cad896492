from collections import Counter

import pytest
import scipy.stats

from tests.listening.panel import on_paper
from workbench.errors import UsageError
from workbench.listening.kinds import ABX, KINDS, MUSHRA, P835, PREFERENCE
from workbench.listening.plan import Design
from workbench.listening.sitting import new_sitting
from workbench.listening.trials import draw_trials


def trials_of(kind, seed=0, identity="one", recordings=4):
    return new_sitting(on_paper(kind, "ABC", recordings, seed), "Ann", identity).trials


def is_even(values, kinds):
    counts = Counter(values)
    return len(counts) == kinds and scipy.stats.chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_repeats_its_order_and_each_listener_has_another(kind):
    assert trials_of(kind) == trials_of(kind)
    assert trials_of(kind) != trials_of(kind, seed=1)
    assert trials_of(kind) != trials_of(kind, identity="two")
    assert len(trials_of(kind)) == on_paper(kind, "ABC", 4).trial_count


@pytest.mark.parametrize("kind", KINDS)
def test_over_200_seeds_orders_and_positions_vary_evenly(kind):
    orders = [trials_of(kind, seed) for seed in range(200)]
    for place in (0, -1):
        assert is_even((trials[place].item for trials in orders), 4)
        for button in range(len(orders[0][0].stimuli)):
            assert is_even((trials[place].stimuli[button] for trials in orders), 6 if kind == MUSHRA else 3)


def test_x_is_a_fair_and_independent_toss():
    tosses = [trial.stimuli[2] == trial.stimuli[0] for seed in range(50) for trial in trials_of(ABX, seed)]
    assert is_even(zip(tosses[::2], tosses[1::2], strict=True), 4)


def test_preference_has_every_pair_in_both_orders():
    asked = Counter((trial.item, *trial.stimuli) for trial in trials_of(PREFERENCE))
    assert set(asked.values()) == {1}
    assert all((item, second, first) in asked for item, first, second in asked)


def test_p835_balances_sig_and_bak_for_each_condition_and_ends_on_ovrl():
    trials = draw_trials(on_paper(P835, "ABC").design, 4, 7)
    assert {trial.scale for trial in trials[2::3]} == {"OVRL"}
    assert all(
        len({(each.item, each.stimuli) for each in trials[at : at + 3]}) == 1 for at in range(0, 36, 3)
    )
    assert list(Counter((trial.stimuli, trial.scale) for trial in trials[::3]).values()) == [2] * 6


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ((ABX, ("A",)), "at least two"),
        ((ABX, ("A", "A")), "name of its own"),
        ((ABX, ("A", "B"), (), 4), "5 to 200"),
        ((MUSHRA, tuple("ABCDEFGHIJ"), ("R", "L", "M")), "at most 9"),
        (("mos", ("A", "B")), "not 'mos'"),
    ],
)
def test_an_impossible_design_is_refused(choices, complaint):
    with pytest.raises(UsageError, match=complaint):
        Design("Test", *choices)
