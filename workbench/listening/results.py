"""What the answers to a test show."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

from workbench.listening.kinds import ABX, KINDS, PREFERENCE
from workbench.listening.plan import Plan
from workbench.listening.ratings import Rating, ratings_of, screen
from workbench.listening.sitting import Sitting, read_sittings, same_listener
from workbench.listening.statistics import (
    SIGNIFICANCE,
    T_SIGNIFICANCE,
    Estimate,
    binomial_test,
    holm,
    mean_estimate,
    paired_test,
)

PANEL_SIZE = 5  # from this many listeners on, they are the sample; fewer say too little about people


@dataclass(frozen=True)
class Summary:
    scale: str
    condition: str
    estimate: Estimate
    median: float


@dataclass(frozen=True)
class Comparison:
    """How far `condition` lies above `against`; in ABX, the share of right answers."""

    scale: str
    condition: str
    against: str
    estimate: Estimate
    p: float
    corrected_p: float

    @property
    def significant(self) -> bool:
        return self.corrected_p < (SIGNIFICANCE if self.scale == "ABX" else T_SIGNIFICANCE)

    @property
    def borderline(self) -> bool:
        return self.corrected_p < SIGNIFICANCE and not self.significant


class Results:
    """Only finished sittings count: to stop when the score looks good would spoil every p."""

    def __init__(self, plan: Plan, sittings: Sequence[Sitting], problems: Sequence[str] = ()) -> None:
        self.plan, self.sittings, self.problems = plan, sittings, problems
        self.kind = plan.design.kind
        self._names = {same_listener(each.listener): each.listener for each in reversed(sittings)}
        self.ratings = [rating for each in sittings for rating in ratings_of(each, self.name(each))]
        finished = {each.identity for each in sittings if each.finished}
        self.finished = [rating for rating in self.ratings if rating.sitting in finished]
        self.screened_out = screen(self.finished)
        self.counted = [rating for rating in self.finished if rating.listener not in self.screened_out]
        # If screening leaves nobody, the ratings are still shown, but nothing is tested.
        self.shown = self.counted or self.finished
        self.listeners = list(dict.fromkeys(rating.listener for rating in self.shown))
        self.over_listeners = len(self.listeners) >= min(PANEL_SIZE, len(plan.items) + 1)
        self._groups: dict[tuple[str, str, str], list[Rating]] = defaultdict(list)
        for rating in self.shown:
            self._groups[rating.scale, rating.condition, rating.against].append(rating)

    @classmethod
    def read(cls, plan: Plan) -> "Results":
        sittings, problems = read_sittings(plan)
        return cls(plan, [each for each in sittings if each.answers], problems)

    def name(self, sitting: Sitting) -> str:
        """One listener's sittings go under the name as first typed."""
        return self._names[same_listener(sitting.listener)]

    @cached_property
    def summaries(self) -> list[Summary]:
        """For the kinds that rate each condition by itself."""
        return [
            Summary(scale, name, mean_estimate(self.means(scale, name)), median(each.score for each in group))
            for scale in KINDS[self.kind].scales
            for name in self.plan.design.rated
            if (group := self._groups.get((scale, name, "")))
        ]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Every pair of conditions on every scale, corrected as one family."""
        if not self.counted:
            return []
        pairs = self.plan.design.pairs
        questions = [(scale, second, first) for scale in KINDS[self.kind].scales for first, second in pairs]
        tests = [self._test(*question) for question in questions]
        corrected = holm([p for _, p in tests])
        return [
            Comparison(*question, *test, p)
            for question, test, p in zip(questions, tests, corrected, strict=True)
        ]

    @property
    def testable(self) -> bool:
        return any(not math.isnan(each.p) for each in self.comparisons)

    def means(self, scale: str, condition: str, against: str = "") -> list[float]:
        """The mean score of each listener, or of each recording: the values that vary independently."""
        scores = defaultdict(list)
        for rating in self._groups[scale, condition, against]:
            scores[self.listeners.index(rating.listener) if self.over_listeners else rating.item].append(
                rating.score
            )
        return [fmean(scores[unit]) for unit in sorted(scores)]

    def _test(self, scale: str, condition: str, against: str) -> tuple[Estimate, float]:
        if self.kind == ABX:
            scores = [rating.score for rating in self._groups[scale, condition, against]]
            return binomial_test(sum(scores), len(scores))
        if self.kind == PREFERENCE:
            return paired_test(self.means(scale, condition, against))
        pairs = zip(self.means(scale, condition), self.means(scale, against), strict=True)
        return paired_test([ours - theirs for ours, theirs in pairs])
