"""An evaluation's means with their 95 % intervals, as text and as spreadsheets."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy

from workbench.measures import MEASURES, Measure, cells
from workbench.measures.evaluation import Outcome
from workbench.measures.scoring import Scores
from workbench.spreadsheet import write_csv

ALL = "(all)"


@dataclass(frozen=True)
class Mean:
    value: float
    margin: float  # half of Student's 95 % interval; NaN for a single file
    files: int

    @classmethod
    def of(cls, values: Sequence[float]) -> "Mean":
        known = [value for value in values if not math.isnan(value)]
        count, margin = len(known), math.nan
        if count > 1 and np.isfinite(known).all():
            margin = scipy.special.stdtrit(count - 1, 0.975) * np.std(known, ddof=1) / math.sqrt(count)
        return cls(sum(known) / count if count else math.nan, float(margin), count)


class Report:
    def __init__(self, outcomes: Sequence[Outcome], labels: Sequence[str], names: Sequence[str]) -> None:
        self.outcomes, self.labels, self.names = outcomes, labels, names
        self.conditions = list(dict.fromkeys(each.trial.condition for each in outcomes if each.scores))
        self._groups: dict[tuple[str, str], list[Scores]] = defaultdict(list)
        for outcome, label, scores in self._rows():
            for condition in {outcome.trial.condition, ALL}:
                self._groups[condition, label].append(scores)

    def mean(self, condition: str, label: str, name: str) -> Mean:
        return Mean.of([scores[name].value for scores in self._groups[condition, label]])

    def text(self, by_condition: Sequence[str]) -> str:
        """A table of the given measures in each condition, then one of every measure over all files."""
        tables = []
        if len(self.conditions) > 1:
            rows = [["Condition", "Method", "Files", *(MEASURES[name].heading for name in by_condition)]]
            for condition in self.conditions:
                columns = [self._texts(condition, MEASURES[name]) for name in by_condition]
                for index, (label, *texts) in enumerate(zip(self.labels, *columns, strict=True)):
                    files = len(self._groups[condition, label])
                    rows.append(["" if index else condition or ".", label, str(files), *texts])
            tables.append(_aligned(rows, labels=2))
        rows = [["All files", *(f"{label}  " for label in self.labels)]]
        rows.append(["Files", *(f"{len(self._groups[ALL, label])}  " for label in self.labels)])
        rows += [[MEASURES[name].heading, *self._texts(ALL, MEASURES[name])] for name in self.names]
        key = "Means ± 95 % intervals; * marks the best; (n) is the number of files where some gave no score."
        return "\n\n".join([*tables, _aligned(rows, labels=1), key])

    def reasons(self) -> dict[str, list[Path]]:
        """Why scores are not available, with the noisy files concerned."""
        found: dict[str, dict[Path, None]] = defaultdict(dict)
        for outcome, _, scores in self._rows():
            for each in scores.values():
                if each.reason and not any(each.reason in problem for problem in outcome.problems):
                    found[each.reason][outcome.trial.noisy] = None
        return {reason: list(files) for reason, files in found.items()}

    def write_files(self, path: Path) -> None:
        rows = (
            [outcome.trial.name, outcome.trial.condition, label, *cells(scores, self.names)]
            for outcome, label, scores in self._rows()
        )
        write_csv(path, ["file", "condition", "method", *self.names, "not_available"], rows)

    def write_means(self, path: Path) -> None:
        rows = []
        for condition in [*self.conditions, ALL] if len(self.conditions) > 1 else [ALL]:
            for label in self.labels:
                for name in self.names:
                    mean = self.mean(condition, label, name)
                    limits = (round(mean.value + mean.margin * side, 6) for side in (-1, 1))
                    rows.append([condition, label, name, mean.files, round(mean.value, 6), *limits])
        write_csv(path, ["condition", "method", "measure", "files", "mean", "low", "high"], rows)

    def _rows(self) -> Iterator[tuple[Outcome, str, Scores]]:
        for outcome in self.outcomes:
            yield from (
                (outcome, each, outcome.scores[each]) for each in self.labels if each in outcome.scores
            )

    def _texts(self, condition: str, measure: Measure) -> list[str]:
        means = [self.mean(condition, label, measure.name) for label in self.labels]
        texts = []
        for label, mean, best in zip(
            self.labels, means, measure.best(each.value for each in means), strict=True
        ):
            margin = "" if math.isnan(mean.margin) else f" ±{measure.text(mean.margin)}"
            fewer = f" ({mean.files})" if 0 < mean.files < len(self._groups[condition, label]) else ""
            texts.append(f"{measure.text(mean.value)}{margin}{fewer} {'*' if best else ' '}")
        return texts


def _aligned(rows: list[list[str]], labels: int) -> str:
    """The first columns, which hold labels, flush left and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(f"{cell:{'<' if index < labels else '>'}{widths[index]}}" for index, cell in enumerate(row))
        for row in rows
    ]
    return "\n".join(line.rstrip() for line in (lines[0], "-" * len(lines[0]), *lines[1:]))
