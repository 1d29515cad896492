"""The order in which one listener meets a test."""

from dataclasses import dataclass
from random import Random

from workbench.listening.kinds import ABX, MUSHRA, P835, PREFERENCE
from workbench.listening.plan import Design


@dataclass(frozen=True)
class Trial:
    """One question."""

    item: int
    stimuli: tuple[str, ...]  # the conditions behind the buttons, from left to right
    scale: str

    @property
    def value_count(self) -> int:
        return len(self.stimuli) if self.scale == "MUSHRA" else 1


def draw_trials(design: Design, recordings: int, seed: int | str) -> list[Trial]:
    draw = {ABX: _abx, PREFERENCE: _preference, MUSHRA: _mushra, P835: _p835}[design.kind]
    random = Random(seed)
    return draw(design, random.sample(range(recordings), recordings), random)


def _abx(design: Design, items: list[int], random: Random) -> list[Trial]:
    trials = []
    for pair in design.pairs:
        for number in range(design.abx_trials):
            # X is a fresh toss each time: were it balanced, counting would beat chance.
            stimuli = (*random.sample(pair, 2), random.choice(pair))
            trials.append(Trial(items[number % len(items)], stimuli, "ABX"))
    return random.sample(trials, len(trials))


def _preference(design: Design, items: list[int], random: Random) -> list[Trial]:
    orders = [order for pair in design.pairs for order in (pair, pair[::-1])]
    trials = [Trial(item, order, "CCR") for item in items for order in orders]
    return random.sample(trials, len(trials))


def _mushra(design: Design, items: list[int], random: Random) -> list[Trial]:
    return [Trial(item, tuple(random.sample(design.rated, len(design.rated))), "MUSHRA") for item in items]


def _p835(design: Design, items: list[int], random: Random) -> list[Trial]:
    """Half of the recordings have SIG first and half BAK, so each condition meets both orders alike."""
    trials = []
    middle, order = len(items) // 2, random.sample(["SIG", "BAK"], 2)
    for half, scales in ((items[:middle], order), (items[middle:], order[::-1])):
        samples = [(item, condition) for item in half for condition in design.conditions]
        for item, condition in random.sample(samples, len(samples)):
            trials += [Trial(item, (condition,), scale) for scale in (*scales, "OVRL")]
    return trials
