import csv
from random import Random

import numpy as np
import pytest
import scipy.stats

from tests.benchmarks.guessing import false_share
from tests.listening.panel import judge, on_paper, rendered, sit
from workbench.listening.exports import write_tidy, write_webmushra
from workbench.listening.figure import write_plot
from workbench.listening.findings import YOU, caveats, findings, p_text
from workbench.listening.kinds import ABX, KINDS, MUSHRA, P835, PREFERENCE
from workbench.listening.plan import MID_ANCHOR, REFERENCE
from workbench.listening.results import Results
from workbench.listening.scores import objective_scores
from workbench.listening.tables import tables

MERITS = {"One": 0.8, "Two": 0.4}


def judged(kind, listeners=1, recordings=8):
    plan, respond = on_paper(kind, recordings=recordings), judge(MERITS, Random(0))
    return Results(plan, [sit(plan, f"L{number}", respond) for number in range(listeners)])


def read_csv(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("right", "sentence"),
    [
        (12, "12 of 16, p = 0.04: you can hear a difference between One and Two."),
        (11, "11 of 16, p = 0.11: this does not show that you can hear a difference between One and Two."),
    ],
)
def test_a_quick_check_ends_in_a_plain_answer(right, sentence):
    plan, hits = on_paper(ABX), iter([True] * right + [False] * 16)
    sitting = sit(plan, YOU, lambda trial: [int((trial.stimuli[2] == trial.stimuli[1]) == next(hits))])
    assert findings(Results(plan, [sitting])) == [sentence]


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (ABX, "can hear a difference"),
        (PREFERENCE, "preferred One to Two"),
        (MUSHRA, "rated One"),
        (P835, "rated One"),
    ],
)
@pytest.mark.parametrize("listeners", [1, 6])
def test_a_planted_preference_is_found(kind, words, listeners):
    results = judged(kind, listeners)
    assert all(each.significant for each in results.comparisons)
    assert all(words in each and ("L0" in each) == (listeners == 1) for each in findings(results))
    assert ("this listener" in caveats(results)[0]) == (listeners == 1)


@pytest.mark.parametrize("kind", KINDS)
def test_guessing_is_significant_in_about_5_percent_of_runs(kind):
    runs = 1000
    assert 0.025 < false_share(kind, 1, 8, 2, runs) <= 0.05


@pytest.mark.parametrize(("listeners", "unit"), [(1, "recording"), (3, "recording"), (5, "listener")])
def test_scipy_gets_the_same_from_the_tidy_csv(tmp_path, listeners, unit):
    results = judged(MUSHRA, listeners)
    write_tidy(results, tmp_path / "tidy.csv")
    rows = read_csv(tmp_path / "tidy.csv")
    units = sorted({row[unit] for row in rows})
    one, two = (
        [
            np.mean([int(row["score"]) for row in rows if (row[unit], row["condition"]) == (each, name)])
            for each in units
        ]
        for name in MERITS
    )
    summary = results.summaries[0]
    assert results.comparisons[0].p == pytest.approx(scipy.stats.ttest_rel(two, one).pvalue)
    assert (summary.estimate.low, summary.estimate.high) == pytest.approx(
        scipy.stats.ttest_1samp(one, 0).confidence_interval()
    )
    assert summary.median == np.median([int(row["score"]) for row in rows if row["condition"] == "One"])
    assert f"pair over {len(units)} {unit}s" in caveats(results)[0]


def test_always_favouring_the_second_is_no_preference():
    plan = on_paper(PREFERENCE)
    results = Results(plan, [sit(plan, "Ann", lambda trial: [3])])
    assert (results.comparisons[0].estimate.value, results.comparisons[0].p) == (0, 1)
    assert findings(results)[0].startswith("No difference was shown")


def test_a_p_just_under_the_usual_level_is_called_borderline():
    plan, gaps = on_paper(MUSHRA, recordings=3), [10, 14, 21]
    sitting = sit(
        plan, "Ann", lambda trial: [100 - gaps[trial.item] * (name == "One") for name in trial.stimuli]
    )
    assert findings(Results(plan, [sitting])) == [
        "Two may be better than One, but it is borderline "
        "(15.0 points, 95 % interval 1.2 to 28.8, p = 0.043)."
    ]


def test_two_recordings_support_no_claim():
    results = judged(MUSHRA, recordings=2)
    assert findings(results) == ["There is too little to test: it takes 3 recordings or 3 listeners."]
    assert tables(results, {})[0].rows[0]["Condition"] == "One"


def test_an_unfinished_sitting_is_named_but_not_counted():
    plan = on_paper(ABX)
    sitting = sit(plan, "Ann", judge(MERITS, Random(0)))
    del sitting.answers[9:]
    results = Results(plan, [sitting])
    assert findings(results) == ["Nobody has finished this test yet."]
    assert caveats(results) == ["Ann has done 9 of 16 trials, which do not count yet."]
    assert tables(results, {})[0].rows[0]["Right"] == ""


def test_one_person_sitting_five_times_is_one_listener():
    plan, respond = on_paper(MUSHRA), judge(MERITS, Random(0))
    names = ["Ann Lee", "ann lee", "Ann  Lee", "ANN LEE", "Ann Lee"]
    results = Results(plan, [sit(plan, name, respond, str(number)) for number, name in enumerate(names)])
    assert (results.listeners, results.over_listeners) == (["Ann Lee"], False)


def screened(*slips):
    """For each listener, the score that some condition gets on the first so many of 20 recordings."""
    plan, sittings = on_paper(MUSHRA, recordings=20), []
    for number, (condition, score, count) in enumerate(slips):

        def respond(trial, condition=condition, score=score, count=count):
            scores = {REFERENCE: 100} | ({condition: score} if trial.item < count else {})
            return [scores.get(name, 50) for name in trial.stimuli]

        sittings.append(sit(plan, f"L{number}", respond))
    return Results(plan, sittings)


def test_screening_follows_the_standard_at_its_edges():
    careful, fooled = (REFERENCE, 90, 20), (MID_ANCHOR, 91, 4)
    results = screened((REFERENCE, 89, 3), (REFERENCE, 89, 4), fooled, (MID_ANCHOR, 90, 20))
    assert results.screened_out == {
        "L1": "rated the hidden reference below 90 in 4 of 20 trials",
        "L2": "rated the 7 kHz anchor above 90 in 4 of 20 trials",
    }
    assert results.listeners == ["L0", "L3"]
    assert not screened(careful, careful, fooled, fooled).screened_out  # those recordings fool too many


def test_if_nobody_passes_screening_the_ratings_are_shown_without_a_finding():
    results = screened((REFERENCE, 10, 20))
    assert (len(results.summaries), results.comparisons) == (5, [])
    assert "no finding" in findings(results)[0]


def test_p_never_rounds_across_the_threshold():
    assert [p_text(p) for p in (0.0004, 0.004, 0.0384, 0.046, 0.04996, 0.054)] == [
        "< 0.001", "0.004", "0.04", "0.046", "0.049", "0.054",
    ]  # fmt: skip


def test_names_and_comments_stay_text_in_both_csv_files_and_the_plot(tmp_path):
    plan, comment = on_paper(MUSHRA, (r"$\oops$", "reference"), 3), '<b>"dull"</b>,\nbut clean'
    results = Results(plan, [sit(plan, "=1+1", judge({}, Random(0)), "uuid", comment)])
    write_tidy(results, tmp_path / "tidy.csv")
    write_webmushra(results, tmp_path / "mushra.csv")
    write_plot(results, tmp_path / "plot.svg")
    assert {(row["listener"], row["comment"]) for row in read_csv(tmp_path / "tidy.csv")} == {
        ("'=1+1", comment)
    }
    rows = read_csv(tmp_path / "mushra.csv", "utf-8")
    hidden = next(row for row in rows if (row["trial_id"], row["rating_stimulus"]) == ("talk 0", "reference"))
    assert list(hidden.items()) == [
        ("session_test_id", "Test"),
        ("name", "'=1+1"),
        ("session_uuid", "uuid"),
        ("trial_id", "talk 0"),
        ("rating_stimulus", "reference"),
        ("rating_score", "100"),
        ("rating_time", "5000"),
        ("rating_comment", comment),
    ]
    assert {row["rating_stimulus"] for row in rows} == {
        r"$\oops$", "reference (condition)", "reference", "anchor35", "anchor70",
    }  # fmt: skip
    assert r"$\oops$" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(("kind", "heading"), [(MUSHRA, "SI-SDR (dB)"), (PREFERENCE, "Δ SI-SDR (dB)")])
def test_objective_scores_stand_beside_the_ratings(tmp_path, kind, heading):
    plan = rendered(tmp_path, kind, recordings=1)
    results = Results(plan, [sit(plan, "Ann", judge({}, Random(0)))])
    rows = tables(results, objective_scores(plan))[0].rows
    gain = (
        float(rows[0][heading]) if kind == PREFERENCE else float(rows[1][heading]) - float(rows[0][heading])
    )
    assert gain == pytest.approx(20, abs=0.2)  # a tenth of the noise
