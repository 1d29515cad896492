"""Results in plain sentences, which claim no more than the tests support."""

import math

from workbench.listening.kinds import ABX, MUSHRA, P835, PREFERENCE, SCALES
from workbench.listening.results import Comparison, Results
from workbench.listening.statistics import FEWEST_PAIRS, SIGNIFICANCE, T_SIGNIFICANCE

YOU = "You"  # the listener of a quick check
SPELT_OUT = 3  # more comparisons without a finding than this share one sentence


def findings(results: Results) -> list[str]:
    if not results.finished:
        return ["Nobody has finished this test yet."]
    if not results.counted:
        return ["No listener passed the screening, so these ratings support no finding."]
    if not results.testable:
        return [
            f"There is too little to test: it takes {FEWEST_PAIRS} recordings or {FEWEST_PAIRS} listeners."
        ]
    sentence = _abx_finding if results.kind == ABX else _rated_finding
    shown = [sentence(results, each) for each in results.comparisons if each.significant]
    shown += [sentence(results, each) for each in results.comparisons if each.borderline]
    others = [sentence(results, each) for each in results.comparisons if each.corrected_p >= SIGNIFICANCE]
    if len(others) > SPELT_OUT:
        subject = f"the other {len(others)} comparisons" if shown else f"any of the {len(others)} comparisons"
        others = [f"No difference was shown in {subject}, which does not mean that there is none."]
    return shown + others


def caveats(results: Results) -> list[str]:
    """Whom and what the findings hold for, and what was left out."""
    left_out = [f"{listener} is screened out: {why}." for listener, why in results.screened_out.items()]
    left_out += [
        f"{each.listener} has done {len(each.answers)} of {len(each.trials)} trials, which do not count yet."
        for each in results.sittings
        if not each.finished
    ]
    return [*_scope(results), *left_out, *results.plan.notes, *results.problems]


def p_text(p: float) -> str:
    """With enough digits to see on which side of a threshold it lies."""
    if math.isnan(p):
        return ""
    p = min(p, 0.049) if p < SIGNIFICANCE else p
    return "< 0.001" if p < 0.001 else f"{p:.{3 if p < 0.01 or T_SIGNIFICANCE <= p < 0.055 else 2}f}"


def number_text(value: float, digits: int) -> str:
    return "" if math.isnan(value) else f"{value:z.{digits}f}".replace("-", "−")


def score_digits(results: Results) -> int:
    return 1 if results.kind == MUSHRA else 2


def _scope(results: Results) -> list[str]:
    if not results.testable:
        return []
    people, count = len(results.listeners), len(results.plan.items)
    listeners = "this listener" if people == 1 else f"these {people} listeners"
    recordings = "this recording" if count == 1 else f"these {count} recordings"
    if results.kind == ABX:
        scope = (
            f"This holds for {listeners} and {recordings} only. p is the chance of doing as well by guessing"
        )
    elif results.over_listeners:
        scope = f"This holds for {recordings} only. The t-tests pair over {people} listeners"
    else:
        scope = f"This holds for {listeners} only. The t-tests pair over {count} recordings"
    tests = len(results.comparisons)
    return [f"{scope}, with Holm's correction for {tests} comparisons." if tests > 1 else f"{scope}."]


def _p_clause(comparison: Comparison) -> str:
    text = p_text(comparison.corrected_p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def _abx_finding(results: Results, comparison: Comparison) -> str:
    estimate, listeners = comparison.estimate, results.listeners
    who = f"at least one of the {len(listeners)} listeners" if len(listeners) > 1 else listeners[0]
    claim = f"{'you' if who == YOU else who} can hear a difference"
    verdict = claim if comparison.significant else f"this does not show that {claim}"
    score = f"{round(estimate.value * estimate.count)} of {estimate.count}, {_p_clause(comparison)}"
    return f"{score}: {verdict} between {comparison.against} and {comparison.condition}."


def _rated_finding(results: Results, comparison: Comparison) -> str:
    estimate, better, worse = comparison.estimate, comparison.condition, comparison.against
    values = [estimate.value, estimate.low, estimate.high]
    if estimate.value < 0:
        better, worse, values = worse, better, [-estimate.value, -estimate.high, -estimate.low]
    gap, low, high = (number_text(value, score_digits(results)) for value in values)
    evidence = f"95 % interval {low} to {high}, {_p_clause(comparison)}"
    aspect = f" for {SCALES[comparison.scale].name.lower()}" if results.kind == P835 else ""
    if comparison.borderline:
        return (
            f"{better} may be better than {worse}{aspect}, but it is borderline ({gap} points, {evidence})."
        )
    if not comparison.significant:
        return f"No difference was shown between {better} and {worse}{aspect} ({gap} points, {evidence})."
    who = results.listeners[0] if len(results.listeners) == 1 else f"The {len(results.listeners)} listeners"
    if results.kind == PREFERENCE:
        return f"{who} preferred {better} to {worse}, by {gap} points of 3 ({evidence})."
    return f"{who} rated {better} {gap} points above {worse}{aspect} ({evidence})."
