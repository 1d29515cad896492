"""Results as tables of text, for the window and the terminal alike."""

import math
from dataclasses import dataclass

from workbench.listening.findings import number_text, p_text, score_digits
from workbench.listening.kinds import ABX, MUSHRA, P835, SCALES
from workbench.listening.results import Comparison, Results
from workbench.listening.scores import Objective
from workbench.listening.sitting import Sitting
from workbench.listening.statistics import Estimate, binomial_test
from workbench.measures import MEASURES

Row = dict[str, str]  # by heading
WORDY = {"Condition", "Against", "Scale", "Listener", "Started (UTC)", "Counted", "Recording", "Comment"}


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Row]

    @property
    def header(self) -> list[str]:
        return list(self.rows[0])


def tables(results: Results, objective: Objective) -> list[Table]:
    """Those that have any rows."""
    beside_pairs = {} if results.summaries else objective
    every = [
        Table("Ratings", _ratings(results, objective)),
        Table("Paired tests", [_comparison(results, each, beside_pairs) for each in results.comparisons]),
        Table("Listeners", [_listener(results, sitting) for sitting in results.sittings]),
        Table("Comments", _comments(results)),
    ]
    return [table for table in every if table.rows]


def _ratings(results: Results, objective: Objective) -> list[Row]:
    rows: dict[str, Row] = {}
    digits = score_digits(results)
    for each in results.summaries:
        row = rows.setdefault(each.condition, {"Condition": each.condition})
        mean, interval = number_text(each.estimate.value, digits), _interval(each.estimate, digits)
        if results.kind == MUSHRA:
            row |= {"Mean": mean, "95 % interval": interval, "Median": number_text(each.median, digits)}
        else:
            row[each.scale] = f"{mean} ({interval})" if interval else mean
    for condition, row in rows.items():
        for name, values in objective.items():
            row[MEASURES[name].heading] = number_text(
                values.get(condition, math.nan), MEASURES[name].decimals
            )
    return list(rows.values())


def _comparison(results: Results, comparison: Comparison, objective: Objective) -> Row:
    estimate, digits = comparison.estimate, score_digits(results)
    row = {"Scale": SCALES[comparison.scale].name} if results.kind == P835 else {}
    row |= {"Condition": comparison.condition, "Against": comparison.against}
    if results.kind == ABX:
        row["Right"] = f"{round(estimate.value * estimate.count)} of {estimate.count}"
        row |= {"Share (%)": f"{100 * estimate.value:.0f}", "95 % interval": _interval(estimate, 0, 100)}
    else:
        row |= {
            "Difference": number_text(estimate.value, digits),
            "95 % interval": _interval(estimate, digits),
        }
    row["p"] = p_text(comparison.p)
    if len(results.comparisons) > 1:
        row["Corrected p"] = p_text(comparison.corrected_p)
    for name, values in objective.items():
        gap = values.get(comparison.condition, math.nan) - values.get(comparison.against, math.nan)
        row[f"Δ {MEASURES[name].heading}"] = number_text(gap, MEASURES[name].decimals)
    return row


def _listener(results: Results, sitting: Sitting) -> Row:
    row = {
        "Listener": sitting.listener,
        "Started (UTC)": sitting.started[:16].replace("T", " "),
        "Answers": f"{len(sitting.answers)} of {len(sitting.trials)}",
        "Minutes": f"{sum(answer.seconds for answer in sitting.answers) / 60:.1f}",
    }
    if results.kind == ABX:  # a score in mid-test would tell the listener when to give up
        scores = [each.score for each in results.finished if each.sitting == sitting.identity]
        row["Right"] = str(sum(scores)) if scores else ""
        row["p"] = p_text(binomial_test(sum(scores), len(scores))[1]) if scores else ""
    why_not = results.screened_out.get(results.name(sitting)) if sitting.finished else "not finished"
    return row | {"Counted": f"No: {why_not}" if why_not else "Yes"}


def _comments(results: Results) -> list[Row]:
    rows = {}
    for each in results.finished:
        if each.comment:
            rows[each.sitting, each.trial] = {
                "Listener": each.listener,
                "Recording": results.plan.items[each.item].name,
                **({"Condition": each.condition} if results.kind == P835 else {}),
                "Comment": each.comment,
            }
    return list(rows.values())


def _interval(estimate: Estimate, digits: int, factor: int = 1) -> str:
    low, high = (number_text(factor * limit, digits) for limit in (estimate.low, estimate.high))
    return f"{low} to {high}" if low else ""
