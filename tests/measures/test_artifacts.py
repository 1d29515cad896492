import numpy as np
import pytest
import scipy.signal
import soundfile

from tests.signals import noise, speech
from workbench.engine import run_on_samples
from workbench.measures.artifacts import LEFTOVER, LOST, MUSICAL, SPOT, find, worst_first
from workbench.methods.recipe import Recipe

QUIETEST_DB = -75
BURSTS = [(0.40, 700), (0.91, 3100), (1.39, 1850), (1.90, 450), (2.41, 2600)]  # in the pauses


def burst(seconds, hz, rate, length_s=0.04, amplitude=0.005, total_s=3.0):
    offsets = np.arange(round(total_s * rate)) / rate - seconds
    shape = np.cos(np.pi * offsets / length_s) ** 2 * (np.abs(offsets) < length_s / 2)
    return (amplitude * shape * np.sin(2 * np.pi * hz * offsets)).astype(np.float32)


def patch(samples, rate, seconds, band):
    """The part of a sound within a box."""
    passed = scipy.signal.sosfiltfilt(
        scipy.signal.butter(8, band, "bandpass", fs=rate, output="sos"), samples
    )
    times = np.arange(len(samples)) / rate
    inside = np.minimum(times - seconds[0], seconds[1] - times)
    return (passed * (0.5 + inside / 0.02).clip(0, 1)).astype(np.float32)


def material(rate=16000):
    """The clean speech, the noisy speech, and a flawless result with 20 dB less noise."""
    clean, hiss = speech(rate=rate), noise(rate=rate, level=0.02 * (rate / 16000) ** 0.5)
    return clean, clean + hiss, clean + hiss / 10


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("referenced", [False, True])
def test_planted_bursts_are_found_and_nothing_else(rate, referenced):
    clean, noisy, good = material(rate)
    reference = clean if referenced else None
    assert not len(find(noisy, good, rate, QUIETEST_DB, reference))
    spots = find(noisy, good + sum(burst(*each, rate) for each in BURSTS), rate, QUIETEST_DB, reference)
    assert list(spots["kind"]) == [MUSICAL] * len(BURSTS)
    np.testing.assert_allclose(spots["seconds"], [each[0] for each in BURSTS], atol=0.016)
    np.testing.assert_allclose(spots["hz"], [each[1] for each in BURSTS], atol=32)


def test_long_recorded_and_inaudible_tones_are_not_musical_noise():
    _, noisy, good = material()
    long, loud = burst(0.4, 5000, 16000, length_s=0.6), burst(0.9, 5000, 16000, amplitude=0.05)
    assert not len(find(noisy, good + long, 16000, QUIETEST_DB))
    assert len(find(noisy, good + loud, 16000, QUIETEST_DB)) == 1
    assert not len(find(noisy + loud, good + loud, 16000, QUIETEST_DB))
    assert not len(find(noisy, good + loud, 16000, -20))


@pytest.mark.parametrize(("kind", "seconds"), [(LOST, (1.05, 1.25)), (LEFTOVER, (1.82, 1.98))])
def test_planted_holes_and_patches_of_noise_are_found_where_they_are(kind, seconds):
    clean, noisy, good = material()
    band = 1200, 1800
    planted = patch(-clean if kind == LOST else noisy - good, 16000, seconds, band)
    spots = find(noisy, good + planted, 16000, QUIETEST_DB, clean)
    spots = spots[spots["kind"] != MUSICAL]
    assert set(spots["kind"]) == {kind}
    assert (spots["start_s"].min(), spots["stop_s"].max()) == pytest.approx(seconds, abs=0.04)
    assert (spots["low_hz"].min(), spots["high_hz"].max()) == pytest.approx(band, abs=120)
    assert (np.sign(spots["excess_db"]) == (-1 if kind == LOST else 1)).all()


def test_a_louder_burst_is_worse_and_the_kinds_take_turns():
    _, noisy, good = material()
    planted = sum(burst(*BURSTS[i], 16000, amplitude=size) for i, size in enumerate((0.005, 0.02, 0.01)))
    others = np.zeros(2, SPOT)
    others["kind"], others["weight"], others["seconds"] = LOST, (100, 200), (7, 8)
    spots = worst_first(np.concatenate([others, find(noisy, good + planted, 16000, QUIETEST_DB)]))
    np.testing.assert_allclose(spots["seconds"], [0.91, 8, 1.39, 7, 0.40], atol=0.016)


@pytest.mark.parametrize("frames", [1, 100, 16000])
def test_silence_has_no_artifacts(frames):
    silence = np.zeros(frames, np.float32)
    assert not len(find(silence, silence, 16000, QUIETEST_DB, silence))


def musical(noisy, rate, method):
    return len(find(noisy, run_on_samples(noisy, rate, Recipe.parse(method)), rate, QUIETEST_DB))


def test_spectral_subtraction_twitters_far_more_than_m_log():
    noisy = speech(6) + noise(6)
    assert musical(noisy, 16000, "a1") > max(20, 4 * musical(noisy, 16000, "m-log"))


def test_so_it_does_on_recorded_noise(corpus):
    files = [soundfile.read(each, dtype="float32") for each in sorted(corpus.glob("noizeus/noisy/car_5dB/*"))]
    subtraction, m_log = (sum(musical(*each, method) for each in files) for method in ("a1", "m-log"))
    assert subtraction > 3 * m_log
