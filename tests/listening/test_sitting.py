import json
import shutil
from dataclasses import replace

import pytest

from tests.listening.panel import on_paper
from workbench.errors import WorkbenchError
from workbench.listening.kinds import KINDS, MUSHRA, PREFERENCE, SCALES
from workbench.listening.sitting import Answer, new_sitting, read_sittings


@pytest.fixture
def plan(tmp_path):
    return on_paper(PREFERENCE, folder=tmp_path)


@pytest.mark.parametrize("kind", KINDS)
def test_each_answer_is_on_disk_at_once(tmp_path, kind):
    plan = on_paper(kind, "ABC", 5, folder=tmp_path)
    sitting = new_sitting(plan, "Zoë 李")
    for _ in range(3):
        sitting.answer(Answer((SCALES[sitting.trial.scale].high,) * sitting.trial.value_count, 2.5, "a\nb"))
        assert read_sittings(plan) == ([sitting], [])


def test_half_set_faders_are_kept_until_the_answer(tmp_path):
    plan = on_paper(MUSHRA, folder=tmp_path)
    new_sitting(plan, "Ann").keep_draft([70, None, None, 100, None])
    [resumed], _ = read_sittings(plan)
    assert resumed.draft == [70, None, None, 100, None]
    resumed.answer(Answer((1, 2, 3, 4, 5)))
    assert read_sittings(plan)[0][0].draft == []


def test_a_name_cannot_lead_out_of_the_folder(plan):
    assert new_sitting(plan, "../../" + "a/b" * 200).path.parent == plan.folder / "answers"


def test_copies_merge_wherever_they_are_put_and_count_once(plan):
    ann, ben = new_sitting(plan, "Ann"), new_sitting(plan, "Ben")
    for sitting in (ann, ben):
        sitting.answer(Answer((1,)))
    shutil.copy(ann.path, plan.folder / "Ann (copy).json")
    ann.answer(Answer((2,)))
    ben.path.rename(plan.folder / "from Ben.json")
    (plan.folder / "._from Ben.json").write_bytes(b"\0\5\26")  # as macOS leaves on a memory stick
    sittings, problems = read_sittings(plan)
    assert ({each.listener: len(each.answers) for each in sittings}, problems) == ({"Ann": 2, "Ben": 1}, [])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda stored: stored.update(test="other"), "another test"),
        (lambda stored: stored["answers"][0].update(values=[9]), "damaged"),
        (lambda stored: stored["answers"][0].update(seconds=float("nan")), "damaged"),
        (lambda stored: stored["trials"].pop(), "damaged"),
        (lambda stored: stored["trials"][0].update(stimuli=["One", "Six"]), "damaged"),
        (lambda stored: stored.update(answers=stored["answers"] * 99), "damaged"),
        (lambda stored: stored.clear(), "not a Speech Workbench"),
    ],
)
def test_a_bad_file_is_named_and_the_others_still_count(plan, change, complaint):
    good, bad = new_sitting(plan, "Ann"), new_sitting(plan, "Ben")
    for sitting in (good, bad):
        sitting.answer(Answer((1,)))
    stored = json.loads(bad.path.read_text())
    change(stored)
    bad.path.write_text(json.dumps(stored))
    sittings, [problem] = read_sittings(plan)
    assert sittings == [good]
    assert complaint in problem and bad.path.name in problem


def test_an_answer_that_cannot_be_stored_leaves_its_trial_open(plan):
    sitting = new_sitting(replace(plan, folder=plan.folder / "unplugged"), "Ann")
    with pytest.raises(WorkbenchError, match="unplugged"):
        sitting.answer(Answer((1,)))
    assert sitting.answers == []
