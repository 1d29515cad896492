"""The ratings as CSV files."""

from pathlib import Path

from workbench.errors import UsageError
from workbench.listening.kinds import MUSHRA
from workbench.listening.plan import LOW_ANCHOR, MID_ANCHOR, NOISY_ANCHOR, REFERENCE
from workbench.listening.results import Results
from workbench.spreadsheet import write_csv

WEBMUSHRA_IDS = {
    REFERENCE: "reference",
    LOW_ANCHOR: "anchor35",
    MID_ANCHOR: "anchor70",
    NOISY_ANCHOR: "anchor_noisy",
}


def write_tidy(results: Results, path: Path) -> None:
    """One row for each rating, with those that the statistics leave out marked so."""
    header = [
        "test",
        "listener",
        "sitting",
        "trial",
        "recording",
        "scale",
        "condition",
        "against",
        "position",
    ]
    header += ["score", "seconds", "counted", "comment"]
    plan, counted = results.plan, {each.sitting for each in results.counted}
    rows = (
        [
            *(plan.design.title, each.listener, each.sitting, each.trial, plan.items[each.item].name),
            *(each.scale, each.condition, each.against, each.position, each.score, round(each.seconds, 1)),
            *(int(each.sitting in counted), each.comment),
        ]
        for each in results.ratings
    )
    write_csv(path, header, rows)


def write_webmushra(results: Results, path: Path) -> None:
    """Every finished sitting, unscreened, in the columns of webMUSHRA's mushra.csv."""
    plan = results.plan
    if results.kind != MUSHRA:
        raise UsageError(f"Only a MUSHRA test has a mushra.csv, and {plan.folder} is not one.")
    header = ["session_test_id", "name", "session_uuid", "trial_id"]
    header += ["rating_stimulus", "rating_score", "rating_time", "rating_comment"]
    ids = {name: f"{name} (condition)" for name in WEBMUSHRA_IDS.values()} | WEBMUSHRA_IDS
    rows = (
        [
            *(plan.design.title, each.listener, each.sitting, plan.items[each.item].name),
            *(ids.get(each.condition, each.condition), each.score, round(1000 * each.seconds), each.comment),
        ]
        for each in results.finished
    )
    write_csv(path, header, rows, encoding="utf-8")  # scripts would read a byte-order mark as part of a name
