"""Answers as tidy ratings, whatever the kind of test, and MUSHRA's screening of listeners."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.listening.plan import MID_ANCHOR, REFERENCE
from workbench.listening.sitting import Sitting

TOP_SCORE = 90
TOLERATED_SHARE, MISLEADING_SHARE = 0.15, 0.25


@dataclass(frozen=True)
class Rating:
    """In ABX the score is 1 if right. In a preference test it is for `condition`, whichever came first."""

    listener: str
    sitting: str
    trial: int  # from 1, in the order of the sitting
    item: int
    scale: str
    condition: str
    against: str  # the other condition of a pair, or nothing
    position: int  # of the condition's button, from 1
    score: int
    seconds: float
    comment: str


def ratings_of(sitting: Sitting, listener: str) -> Iterator[Rating]:
    order = sitting.plan.design.rated.index
    for number, (trial, answer) in enumerate(zip(sitting.trials, sitting.answers, strict=False), 1):
        shown, value = trial.stimuli, answer.values[0]
        if trial.scale in ("ABX", "CCR"):
            against, condition = sorted(shown[:2], key=order)
            sign = 1 if condition == shown[1] else -1
            scores = [(condition, int(shown[value] == shown[2]) if trial.scale == "ABX" else sign * value)]
        else:
            against, scores = "", list(zip(shown, answer.values, strict=True))
        for condition, score in scores:
            what = (trial.item, trial.scale, condition, against, shown.index(condition) + 1, score)
            yield Rating(listener, sitting.identity, number, *what, answer.seconds, answer.comment)


def screen(ratings: Sequence[Rating]) -> dict[str, str]:
    """The listeners whom ITU-R BS.1534 leaves out of a MUSHRA test, each with the reason."""
    references = [each for each in ratings if each.scale == "MUSHRA" and each.condition == REFERENCE]
    items = Counter(each.listener for each in references)
    missed = Counter(each.listener for each in references if each.score < TOP_SCORE)
    praise = [each for each in ratings if each.condition == MID_ANCHOR and each.score > TOP_SCORE]
    fooled = Counter(item for item, _ in {(each.item, each.listener) for each in praise})
    praised = Counter(each.listener for each in praise if fooled[each.item] <= MISLEADING_SHARE * len(items))
    return {
        listener: f"rated {what} {TOP_SCORE} in {count} of {items[listener]} trials"
        for counts, what in ((praised, "the 7 kHz anchor above"), (missed, "the hidden reference below"))
        for listener, count in counts.items()
        if count > TOLERATED_SHARE * items[listener]
    }
