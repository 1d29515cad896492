import subprocess
import sys

import numpy as np
import pytest

import workbench
from tests.signals import decibels, noise, noisy_speech
from workbench import engine
from workbench.audio.track import ArrayTrack, MixedTrack, StoredTrack
from workbench.engine import Run
from workbench.errors import WorkbenchError
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe

RATE = 8000


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(engine, "BLOCK_S", 2.0)
    return Run(ArrayTrack(noisy_speech(11.3, RATE), RATE), Recipe.of("m-sd"))


def test_the_thread_count_changes_nothing(run):
    alone, together = (np.concatenate([piece.audio for piece in run.pieces(threads)]) for threads in (1, 3))
    assert len(alone) == run.source.frames
    np.testing.assert_array_equal(alone, together)


def test_blocks_come_close_to_one_pass(run):
    joined = np.concatenate([piece.audio for piece in run.pieces()])
    whole = run.process((0, run.source.frames)).audio
    assert decibels(joined - whole) < decibels(whole) - 30


def test_traces_have_one_row_for_each_frame_of_the_recording(run):
    pieces = list(run.pieces())
    times = np.concatenate([piece.times for piece in pieces])
    np.testing.assert_allclose(times, np.arange(len(times)) * run.framing.hop_s)
    assert sum(len(piece.traces[0]["pitch"]) for piece in pieces) == len(times)


def test_the_focus_is_done_first_and_the_rest_follows(run):
    pieces = list(run.pieces(1, focus=lambda: 7 * RATE))
    assert pieces[0].start <= 7 * RATE < pieces[0].stop
    assert sorted((piece.start, piece.stop) for piece in pieces) == run.spans


def test_noise_may_be_given_as_seconds_or_as_samples():
    samples = np.concatenate([noise(1, RATE, seed=1), noisy_speech(2, RATE)])
    by_time = workbench.enhance(samples, RATE, "m-spu", noise=(0, 1)).audio
    np.testing.assert_array_equal(
        by_time, workbench.enhance(samples, RATE, "m-spu", noise=samples[:RATE]).audio
    )
    assert decibels(by_time[:RATE]) < decibels(samples[:RATE]) - 12


def test_the_papers_opening_warns_of_speech_in_it():
    with pytest.warns(UserWarning, match="opening 495 ms"):
        workbench.enhance(noisy_speech(2, RATE), RATE, "m-spu", preset="paper")


def test_a_given_pitch_is_the_one_used():
    result = workbench.enhance(
        noisy_speech(2, RATE), RATE, "m-sd", pitch=([0, 0.5, 1, 1.5], [200, 200, 0, 0])
    )
    assert (result.pitch.hz[result.pitch.times < 0.7] == 200).all()
    assert np.isnan(result.pitch.hz[result.pitch.times > 0.8]).all()
    assert workbench.enhance(noisy_speech(2, RATE), RATE, "em").pitch is None


def test_integer_samples_are_scaled():
    whole = (noisy_speech(1, RATE) * 32768).astype(np.int16)
    as_is, scaled = (workbench.enhance(each, RATE, "m-spu").audio for each in (whole, whole / 32768))
    np.testing.assert_array_equal(as_is, scaled)


def test_a_stored_track_fills_in_any_order():
    samples = noise(1, RATE).reshape(-1, 2)
    track = StoredTrack(RATE, 2, 4000)
    track.write(3000, samples[3000:])
    assert (track.missing(0, 4000), track.missing(2990, 9000)) == (3000, 10)
    assert not track.read(0, 3000).any()
    track.write(0, samples[:3000])
    np.testing.assert_array_equal(track.read(-2, 4002), np.pad(samples, ((2, 2), (0, 0))))
    assert not MixedTrack((1, track), (-1, ArrayTrack(samples, RATE))).read().any()


def test_cached_kernels_load_without_scipys_slow_imports():
    code = (
        "import sys, numpy, workbench\n"
        f"for name in {list(METHODS)}: workbench.enhance(numpy.sin(numpy.arange(48000)), 48000, name)\n"
        "print('scipy.linalg' in sys.modules or 'scipy.special' in sys.modules)"
    )
    runs = [subprocess.run([sys.executable, "-c", code], capture_output=True, text=True) for _ in range(2)]
    assert runs[1].stdout == "False\n", runs[1].stderr


@pytest.mark.parametrize("value", [np.nan, 1e300])
def test_a_bad_value_is_refused_in_whichever_block_it_lies(value):
    samples = np.zeros((100 * 8000, 2))
    samples[-1, 1] = value
    with pytest.raises(WorkbenchError, match="samples holds NaN, infinite or absurdly large"):
        workbench.enhance(samples, 8000, "m-spu")
