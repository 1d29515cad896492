"""One listener's pass through a test: a file of its own, rewritten at every answer."""

import math
import re
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from workbench.errors import UsageError, WorkbenchError
from workbench.files import read_document, reason, write_document
from workbench.listening.kinds import KINDS, SCALES
from workbench.listening.plan import PLAN_FILE, Plan, intact
from workbench.listening.trials import Trial, draw_trials

FORMAT = ("listening answers", 1)
ANSWERS_FOLDER = "answers"


@dataclass(frozen=True)
class Answer:
    values: tuple[int, ...]  # one a stimulus in MUSHRA, else one in all
    seconds: float = 0.0
    comment: str = ""

    def fits(self, trial: Trial) -> bool:
        return _fits(trial, self.values) and math.isfinite(self.seconds)


@dataclass
class Sitting:
    plan: Plan
    path: Path
    identity: str
    listener: str
    started: str
    trials: list[Trial]
    answers: list[Answer] = field(default_factory=list)
    draft: list[int | None] = field(default_factory=list)  # the open trial's values so far

    @property
    def finished(self) -> bool:
        return len(self.answers) == len(self.trials)

    @property
    def trial(self) -> Trial:
        """The first that has no answer."""
        return self.trials[len(self.answers)]

    def answer(self, answer: Answer) -> None:
        """On disk when this returns; if it cannot be, the trial stays open."""
        if not answer.fits(self.trial):
            raise UsageError(f"{list(answer.values)} is not an answer to this trial.")
        self._store([*self.answers, answer], [])

    def keep_draft(self, values: Sequence[int | None]) -> None:
        self._store(self.answers, list(values))

    def _store(self, answers: list[Answer], draft: list[int | None]) -> None:
        try:
            self.path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise WorkbenchError(f"Cannot keep answers in {self.path.parent}: {reason(error)}.") from error
        content = {
            "test": self.plan.identity,
            "identity": self.identity,
            "listener": self.listener,
            "started": self.started,
            "answers": list(map(asdict, answers)),
            "draft": draft,
            "trials": list(map(asdict, self.trials)),
        }
        write_document(self.path, *FORMAT, content)
        self.answers, self.draft = answers, draft


def new_sitting(plan: Plan, listener: str, identity: str | None = None) -> Sitting:
    """Not yet stored. The plan's seed and the sitting's identity fix the order."""
    listener, identity = listener.strip(), identity or str(uuid.uuid4())
    if not listener:
        raise UsageError("A listener needs a name, or any label that tells them from the others.")
    stem = "-".join([*re.findall(r"\w+", listener[:30]), identity[:8]])
    trials = draw_trials(plan.design, len(plan.items), f"{plan.seed} {identity}")
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return Sitting(plan, plan.folder / ANSWERS_FOLDER / f"{stem}.json", identity, listener, started, trials)


def practice_trials(plan: Plan) -> list[Trial]:
    """One trial, or P.835's three questions on one sample."""
    trials = draw_trials(plan.design, len(plan.items), f"{plan.seed} practice")
    return trials[: len(KINDS[plan.design.kind].scales)]


def same_listener(name: str) -> str:
    """Equal for two ways of typing one name."""
    return " ".join(name.casefold().split())


def read_sittings(plan: Plan) -> tuple[list[Sitting], list[str]]:
    """Those anywhere in the test's folder, oldest first, and why any other file was passed over.

    Copies of one sitting count once, as far as it got."""
    found: dict[str, Sitting] = {}
    problems = []
    for path in sorted(plan.folder.rglob("*.json")):
        if path.name == PLAN_FILE or path.name.startswith("."):
            continue
        try:
            sitting = _read(plan, path)
        except WorkbenchError as error:
            problems.append(str(error))
            continue
        copies = (found.get(sitting.identity, sitting), sitting)
        found[sitting.identity] = max(copies, key=lambda copy: len(copy.answers))
    return sorted(found.values(), key=lambda sitting: sitting.started), problems


def _read(plan: Plan, path: Path) -> Sitting:
    stored = read_document(path, *FORMAT)
    if stored.get("test") != plan.identity:
        raise WorkbenchError(f"{path} holds answers to another test.")
    with intact(path):
        trials = [Trial(each["item"], tuple(each["stimuli"]), each["scale"]) for each in stored["trials"]]
        answers = [
            Answer(tuple(each["values"]), float(each["seconds"]), str(each["comment"]))
            for each in stored["answers"]
        ]
        answered = zip(trials[: len(answers)], answers, strict=True)
        if not (_planned(plan, trials) and all(answer.fits(trial) for trial, answer in answered)):
            raise ValueError
        identity, listener, started = (str(stored[key]) for key in ("identity", "listener", "started"))
        sitting = Sitting(plan, path, identity, listener, started, trials, answers)
        if not sitting.finished and _fits(sitting.trial, stored["draft"], gaps=True):
            sitting.draft = stored["draft"]
        return sitting


def _planned(plan: Plan, trials: list[Trial]) -> bool:
    """Whether these are the plan's questions, in some order."""

    def questions(trials: list[Trial]) -> list[Any]:
        # In ABX, which recordings get an extra trial is part of the draw.
        return sorted(
            (trial.scale, trial.item * (trial.scale != "ABX"), len(trial.stimuli), sorted(set(trial.stimuli)))
            for trial in trials
        )

    known = all(type(trial.item) is int and 0 <= trial.item < len(plan.items) for trial in trials)
    return known and questions(trials) == questions(draw_trials(plan.design, len(plan.items), 0))


def _fits(trial: Trial, values: Sequence[int | None], gaps: bool = False) -> bool:
    holds = SCALES[trial.scale].holds
    return len(values) == trial.value_count and all(holds(each) or (gaps and each is None) for each in values)
