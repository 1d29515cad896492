import json
from dataclasses import replace

import numpy as np
import pytest

from tests.listening.panel import material, rendered
from tests.signals import decibels, noise, speech
from workbench.audio.track import ArrayTrack, StoredTrack
from workbench.dsp.level import active_level_db
from workbench.errors import WorkbenchError
from workbench.listening.anchors import anchor
from workbench.listening.kinds import ABX, MUSHRA
from workbench.listening.plan import LOW_ANCHOR, MID_ANCHOR, NOISY_ANCHOR, REFERENCE, Design, open_plan
from workbench.listening.rendering import Material, render

RATE = 16000


def render_pair(folder, first, second, span=None, **options):
    source = Material("talk", first, {"First": first, "Second": second}, span)
    plan = render(folder / "test", Design("Test", ABX, ("First", "Second")), [source], **options)
    return plan, *(plan.stimulus(0, name).read()[:, 0] for name in ("First", "Second"))


def test_a_quiet_clip_with_a_high_peak_gets_the_level_of_a_loud_one_and_neither_clips(tmp_path):
    loud, quiet = 3 * speech(), 0.02 * speech()
    quiet[6000] = 0.5
    _, *clips = render_pair(tmp_path, ArrayTrack(loud, RATE), ArrayTrack(quiet, RATE))
    assert active_level_db(clips[0], RATE) == pytest.approx(active_level_db(clips[1], RATE), abs=0.05)
    assert 0.9 < np.abs(clips).max() < 1


@pytest.mark.parametrize("level_db", [-26.0, None])
def test_the_level_is_the_standard_one_or_the_recordings_own(tmp_path, level_db):
    faint = 0.01 * speech()
    _, *clips = render_pair(tmp_path, ArrayTrack(faint, RATE), ArrayTrack(5 * faint, RATE), level_db=level_db)
    expected = level_db or active_level_db(faint, RATE)
    assert [active_level_db(clip, RATE) for clip in clips] == pytest.approx([expected] * 2, abs=0.05)


def test_two_rates_and_lengths_become_one(tmp_path):
    short = ArrayTrack(speech(2, 96000)[:-960], 96000)
    plan, first, second = render_pair(tmp_path, ArrayTrack(speech(2, 44100), 44100), short)
    assert (plan.rate, len(first), len(second)) == (96000, len(second), pytest.approx(191040, abs=2))
    assert decibels(first - second) < decibels(first) - 20


@pytest.mark.parametrize("late", [437, -437])
@pytest.mark.parametrize("span", [None, (52000, 70000)])
def test_a_delayed_version_is_aligned_to_the_sample(tmp_path, late, span):
    sound = speech(5) + noise(5)
    moved = np.pad(sound, (late, 0)) if late > 0 else sound[-late:]
    _, first, second = render_pair(tmp_path, ArrayTrack(sound, RATE), ArrayTrack(moved, RATE), span)
    assert np.abs(first - second).max() < 1e-4
    assert len(first) == (18000 if span else len(sound) + min(late, 0))


def test_mono_beside_stereo_becomes_stereo(tmp_path):
    plan, *_ = render_pair(tmp_path, ArrayTrack(speech(), RATE), ArrayTrack(np.c_[speech(), speech()], RATE))
    assert [plan.stimulus(0, name).channels for name in ("First", "Second")] == [2, 2]


def test_hours_of_sound_give_their_first_loud_ten_seconds(tmp_path):
    long = StoredTrack(RATE, 1, 5 * 3600 * RATE)
    long.write(0, np.r_[noise(40, level=1e-4), speech(10), noise(80, level=1e-4)])
    _, first, _ = render_pair(tmp_path, long, long, level_db=None)
    assert first[100:-100] == pytest.approx(speech(10)[100:-100], abs=1e-6)


@pytest.mark.parametrize(("name", "cutoff"), [(LOW_ANCHOR, 3500), (MID_ANCHOR, 7000)])
@pytest.mark.parametrize("rate", [16000, 44100])
def test_the_anchors_meet_the_standards_mask_without_delay(name, cutoff, rate):
    impulse = np.zeros((rate, 1), np.float32)
    impulse[rate // 2] = 1
    response = anchor(name, impulse, impulse, rate)[:, 0]
    by_hertz = 20 * np.log10(np.abs(np.fft.rfft(response)) + 1e-12)
    assert response.argmax() == rate // 2
    assert np.abs(by_hertz[: cutoff + 1]).max() < 0.1
    assert by_hertz[cutoff * 8 // 7 :].max() < -50


def test_at_8_khz_the_anchor_is_a_noisier_input_and_the_plan_says_so(tmp_path):
    plan = render(tmp_path / "test", Design("Test", MUSHRA, ("Noisy", "Good")), [material(rate=8000)])
    clean, *others = (plan.stimulus(0, name).read()[:, 0] for name in (REFERENCE, "Noisy", NOISY_ANCHOR))
    speeches = [clean * (clean @ each) / (clean @ clean) for each in others]
    snrs = [decibels(part) - decibels(each - part) for part, each in zip(speeches, others, strict=True)]
    assert plan.design.controls == (REFERENCE, NOISY_ANCHOR)
    assert snrs[0] - snrs[1] == pytest.approx(6.02, abs=0.1)
    assert "6 dB more noise" in plan.notes[0]


def test_the_folder_can_move_and_its_files_tell_nothing(tmp_path):
    plan = rendered(tmp_path, MUSHRA, recordings=1)
    moved = plan.folder.rename(tmp_path / "elsewhere")
    assert open_plan(moved) == replace(plan, folder=moved)
    files = list((moved / "stimuli").iterdir())
    assert (len(files), len({(path.stat().st_size, len(path.name)) for path in files})) == (5, 1)


def unready(rate=RATE):
    return StoredTrack(rate, 1, rate)


SILENCE, BRIEF = ArrayTrack(np.zeros(RATE, np.float32), RATE), ArrayTrack(speech(0.3), RATE)


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        (MUSHRA, lambda versions: {"Noisy": versions["Noisy"], "Good": versions["Good"]}, "clean reference"),
        (ABX, lambda versions: {"Noisy": versions["Noisy"]}, "no version called Good"),
        (ABX, lambda versions: dict.fromkeys(versions, SILENCE), "silent"),
        (ABX, lambda versions: versions | {"Good": BRIEF}, "share less than"),
        (ABX, lambda versions: versions | {"Good": unready()}, "still being processed"),
    ],
)
def test_unfit_material_is_refused_by_name_and_leaves_no_folder(tmp_path, kind, change, complaint):
    bad = material("bad.wav")
    materials = [material(), replace(bad, versions=change(bad.versions))]
    with pytest.raises(WorkbenchError, match=complaint) as error:
        render(tmp_path / "test", Design("Test", kind, ("Noisy", "Good")), materials)
    assert "bad.wav" in str(error.value)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_exists_is_left_alone(tmp_path):
    plan = rendered(tmp_path, ABX, recordings=1)
    with pytest.raises(WorkbenchError, match="exists"):
        rendered(tmp_path, ABX)
    assert open_plan(plan.folder) == plan


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 2}, "newer"),
        ({"items": []}, "damaged"),
        ({"items": [{"name": "x", "frames": 1, "files": {}}]}, "damaged"),
        ({"design": None}, "damaged"),
        ({"rate": "fast"}, "damaged"),
    ],
)
def test_a_plan_that_cannot_be_used_says_why(tmp_path, change, complaint):
    path = rendered(tmp_path, ABX, recordings=1).folder / "plan.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(WorkbenchError, match=complaint):
        open_plan(path)
