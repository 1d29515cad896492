"""EM, and the two methods that its paper holds it against."""

import numpy as np
import pytest
import soundfile

import workbench
from tests import signals
from workbench.dsp import lpc, noise
from workbench.dsp.framing import power
from workbench.measures.scoring import score
from workbench.methods import a1, a2, em
from workbench.methods.base import Block


def inspected(method, settings, rate=8000, given_noise=None):
    samples, framing = signals.noisy_speech(1.0, rate), settings.framing(rate)
    return method.enhance(Block(samples, framing, noise=given_noise, inspect=True), settings), framing


@pytest.mark.parametrize("settings", [em.PAPER, em.DEFAULTS], ids=["paper", "defaults"])
def test_the_likelihood_never_falls(settings):
    done, framing = inspected(em, settings)
    for frame in range(0, len(done.maps["noisy"]), 3):
        likelihood = em.history(done.traces, done.maps, frame, framing.bin_hz, 100).log_likelihood
        assert len(likelihood) == 101
        assert np.diff(likelihood).min() > -1e-8
        assert likelihood[-1] > likelihood[0]


def test_the_guard_stops_a_pole_before_rounding_lowers_the_likelihood():
    time = np.arange(16000) / 16000
    tones = sum(
        0.05 * np.cos(2 * np.pi * order * (190 * time + 10 * time**2) + order**2) for order in range(1, 11)
    )
    samples, settings = (
        (tones + signals.noise(1, level=0.01)).astype(np.float32),
        em.DEFAULTS.changed(p=48, q=32),
    )
    framing = settings.framing(16000)
    given = np.full(framing.bins, 1e-4, np.float32)
    done = em.enhance(Block(samples, framing, noise=given, inspect=True), settings)
    runs = [
        em.history(done.traces, done.maps, frame, framing.bin_hz, 60).log_likelihood
        for frame in range(0, 50, 2)
    ]
    assert min(map(len, runs)) < 61
    assert min(np.diff(each).min() for each in runs) > -1e-8


@pytest.mark.parametrize("rate", [8000, 44100])
def test_history_passes_through_the_models_that_made_the_output(rate):
    done, framing = inspected(em, em.DEFAULTS.changed(iterations=3), rate)
    history = em.history(done.traces, done.maps, 8, framing.bin_hz, 6)
    assert (history.used, len(history.speech)) == (3, 7)
    assert history.hz[-1] == done.traces["ar_band_hz"][8] == pytest.approx(4000, abs=framing.bin_hz)
    speech = lpc.envelope(done.traces["speech_ar"][8], done.traces["speech_variance"][8], len(history.hz))
    np.testing.assert_allclose(history.speech[3], speech, rtol=1e-6)
    below = framing.bins_below(3400)
    wiener = (speech / (speech + history.noise[3]))[:below] * done.maps["noisy"][8, :below]
    np.testing.assert_allclose(done.maps["estimate"][8, :below], wiener, rtol=1e-4)


def test_above_the_models_band_em_is_a2_and_the_join_is_gradual():
    (ours, framing), (theirs, _) = (inspected(method, em.DEFAULTS, 48000) for method in (em, a2))
    apart = np.abs((ours.maps["estimate"] - theirs.maps["estimate"]) / ours.maps["noisy"]).mean(axis=0)
    assert not apart[framing.frequencies >= 4000].any()
    assert 0 < apart[framing.bins_below(3950)] < apart[framing.bins_below(3550)] / 4


def test_only_frames_with_speech_are_iterated():
    done, framing = inspected(em, em.PAPER)
    phase = np.arange(len(done.traces["iterations"])) * framing.hop_s % 0.5
    assert done.traces["iterations"][(phase > 0.1) & (phase < 0.2)].all()
    assert not done.traces["iterations"][(phase > 0.37) & (phase < 0.47)].any()


@pytest.mark.parametrize("method", [em, a1, a2])
def test_inspecting_changes_nothing(method):
    done, framing = inspected(method, method.DEFAULTS, 16000)
    plain = method.enhance(Block(signals.noisy_speech(1.0), framing), method.DEFAULTS)
    np.testing.assert_array_equal(plain.audio, done.audio)


def test_a1_is_beroutis_rule():
    done, _ = inspected(a1, a1.PAPER, given_noise=np.full(129, 0.02**2, np.float32))
    heard, level = power(done.maps["noisy"]), done.maps["noise"]
    snr_db = 10 * np.log10(heard.sum(axis=1, keepdims=True) / level.sum(axis=1, keepdims=True))
    expected = np.maximum(heard - (4 - 3 / 20 * snr_db.clip(-5, 20)) * level, 0.01 * level)
    np.testing.assert_allclose(power(done.maps["estimate"]), np.minimum(expected, heard), rtol=1e-3)


def test_a2s_prior_snr_is_decision_directed():
    maps = inspected(a2, a2.PAPER)[0].maps
    excess = np.maximum(power(maps["noisy"]) - maps["noise"], 0)[1:]
    expected = (0.98 * power(maps["estimate"])[:-1] + 0.02 * excess) / maps["noise"][1:]
    np.testing.assert_allclose(maps["prior_snr"][1:], np.maximum(expected, 0.01), rtol=1e-4)


@pytest.mark.parametrize("tracker", noise.TRACKERS)
@pytest.mark.parametrize("method", ["em", "a1", "a2"])
def test_every_tracker_serves_every_method(method, tracker):
    clean, noisy = signals.speech(3, 8000), signals.noisy_speech(3, 8000)
    enhanced = workbench.enhance(noisy, 8000, method, noise=tracker).audio
    assert signals.decibels(enhanced - clean) < signals.decibels(noisy - clean) - 2


def test_em_raises_pesq_on_real_noise(corpus):
    pytest.importorskip("pesq")
    gains = []
    for path in sorted((corpus / "noizeus" / "noisy").glob("*/*"))[::16]:
        noisy, clean = (
            soundfile.read(each, dtype="float32")[0]
            for each in (path, corpus / "noizeus" / "clean" / path.name)
        )
        before, after = (
            score(clean, each, 8000, ["pesq"])["pesq"].value
            for each in (noisy, workbench.enhance(noisy, 8000, "em").audio)
        )
        gains.append(after - before)
    assert np.mean(gains) > 0.25
