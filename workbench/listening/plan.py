"""What a test consists of. With its stimuli it fills a folder that needs nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path

from workbench.audio.reading import load
from workbench.audio.track import Track
from workbench.errors import UsageError, WorkbenchError
from workbench.files import read_document, write_document
from workbench.listening.kinds import ABX, KINDS, MUSHRA, P835, PREFERENCE

FORMAT = ("listening test", 1)
PLAN_FILE, STIMULI_FOLDER = "plan.json", "stimuli"
REFERENCE = "Reference"
LOW_ANCHOR, MID_ANCHOR, NOISY_ANCHOR = "Anchor 3.5 kHz", "Anchor 7 kHz", "Anchor with more noise"
MOST_STIMULI = 12
FEWEST_ABX_TRIALS, MOST_ABX_TRIALS = 5, 200  # with fewer, even a perfect score is not significant


@dataclass(frozen=True)
class Design:
    """The choices behind a test."""

    title: str
    kind: str
    conditions: tuple[str, ...]  # what is compared
    controls: tuple[str, ...] = ()  # what MUSHRA adds to them: the hidden reference and the anchors
    abx_trials: int = 16  # for each pair of conditions

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise UsageError(f"The kind of test must be {', '.join(KINDS)}, not {self.kind!r}.")
        if len(self.conditions) < 2:
            raise UsageError("Choose at least two conditions.")
        if len(set(self.rated)) < len(self.rated):
            raise UsageError(f"Each condition needs a name of its own: {', '.join(self.rated)}.")
        if len(self.rated) > MOST_STIMULI:
            room = MOST_STIMULI - len(self.controls)
            raise UsageError(f"Choose at most {room} conditions, not {len(self.conditions)}.")
        if self.abx_trials not in range(FEWEST_ABX_TRIALS, MOST_ABX_TRIALS + 1):
            raise UsageError(f"ABX takes {FEWEST_ABX_TRIALS} to {MOST_ABX_TRIALS} trials for each pair.")

    @property
    def rated(self) -> tuple[str, ...]:
        return self.conditions + self.controls

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.conditions, 2))

    @property
    def stimuli_per_trial(self) -> int:
        return {ABX: 3, PREFERENCE: 2, MUSHRA: len(self.rated), P835: 1}[self.kind]

    def trial_count(self, recordings: int) -> int:
        return {
            ABX: len(self.pairs) * self.abx_trials,
            PREFERENCE: len(self.pairs) * 2 * recordings,
            MUSHRA: recordings,
            P835: len(self.conditions) * 3 * recordings,
        }[self.kind]

    def minutes(self, durations: list[float]) -> int:
        """Roughly how long a listener needs for recordings of these many seconds, practice included."""
        listening = KINDS[self.kind].hearings * sum(durations) / len(durations)
        trial = self.stimuli_per_trial * (listening + 1) + 2
        return max(1, round((30 + (self.trial_count(len(durations)) + 1) * trial) / 60))


@dataclass(frozen=True)
class Item:
    """One recording's stimuli, which have one rate and length."""

    name: str
    frames: int
    files: dict[str, str]  # by condition; a reference is kept even if nobody rates it, for the scores


@dataclass(frozen=True)
class Plan:
    folder: Path
    identity: str  # ties answers to this test, wherever its folder goes
    seed: int
    design: Design
    rate: int
    items: tuple[Item, ...]
    notes: tuple[str, ...] = ()  # what a report of the test should mention

    @property
    def trial_count(self) -> int:
        return self.design.trial_count(len(self.items))

    @property
    def minutes(self) -> int:
        return self.design.minutes([item.frames / self.rate for item in self.items])

    def stimulus(self, item: int, condition: str) -> Track:
        path = self._path(self.items[item].files[condition])
        track = load(path).track
        if (track.rate, track.frames) != (self.rate, self.items[item].frames):
            raise WorkbenchError(f"{path} has changed since the test was made: copy the folder again.")
        return track

    def check_stimuli(self) -> None:
        """So that a test does not break off halfway."""
        for path in (self._path(name) for item in self.items for name in item.files.values()):
            if not path.is_file():
                raise WorkbenchError(f"{path} is missing: copy the test's whole folder.")

    def save(self) -> None:
        content = asdict(self)
        del content["folder"]
        write_document(self.folder / PLAN_FILE, *FORMAT, content)

    def _path(self, name: str) -> Path:
        return self.folder / STIMULI_FOLDER / Path(name).name


def open_plan(folder: Path) -> Plan:
    """From a test's folder, or its plan file."""
    folder = folder.parent if folder.name == PLAN_FILE else folder
    path = folder / PLAN_FILE
    if not path.is_file():
        raise WorkbenchError(f"{folder} is not a listening test: it has no {PLAN_FILE}.")
    stored = read_document(path, *FORMAT)
    with intact(path):
        chosen = stored["design"]
        design = Design(
            str(chosen["title"]),
            chosen["kind"],
            tuple(map(str, chosen["conditions"])),
            tuple(map(str, chosen["controls"])),
            int(chosen["abx_trials"]),
        )
        items = tuple(
            Item(
                str(item["name"]),
                int(item["frames"]),
                {key: str(item["files"][key]) for key in item["files"]},
            )
            for item in stored["items"]
        )
        needed = {*design.rated, REFERENCE} if design.kind == MUSHRA else set(design.rated)
        if not items or stored["rate"] <= 0 or not all(needed <= set(item.files) for item in items):
            raise ValueError
        notes = tuple(map(str, stored["notes"]))
        return Plan(
            folder, str(stored["identity"]), int(stored["seed"]), design, stored["rate"], items, notes
        )


@contextmanager
def intact(path: Path) -> Iterator[None]:
    """Around the reading of a document's content."""
    try:
        yield
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise WorkbenchError(f"{path} is damaged: a value in it is missing or wrong.") from error
