"""M-SPU, M-SD, M-LOG and W-SD."""

from dataclasses import asdict

import numpy as np
import pytest
from scipy import special

import workbench
from tests.benchmarks import first_paper
from tests.signals import decibels, noise, noisy_speech, speech
from workbench.dsp.pitch_track import PitchTrack
from workbench.methods import m_log, m_sd, m_spu, w_sd
from workbench.methods.base import Block

RATE = 8000
NOISE_POWER = 0.02**2


def inspected(module, samples, pitch=None):
    framing = module.PAPER.framing(RATE)
    known = np.full(framing.bins, NOISE_POWER, np.float32)
    return module.enhance(Block(samples, framing, noise=known, pitch=pitch, inspect=True), module.PAPER)


def by_the_equations(module, noisy, means):
    """X̂, ξ and the presence with the paper's settings, in doubles."""
    rows, previous = [], 0
    for y, mu in zip(noisy.astype(complex), means, strict=True):
        centre = 0 if module is w_sd else mu
        xi = np.maximum(0.98 * previous + 0.02 * np.maximum(np.abs(y - centre) ** 2 - 1, 0), 10**-2.5)
        zeta = (xi * y + centre) / (1 + xi)
        nu = np.abs(zeta) ** 2 * (1 + xi) / xi
        gain = np.sqrt(np.pi / nu) / 2 * ((1 + nu) * special.i0e(nu / 2) + nu * special.i1e(nu / 2))
        absent = np.log(0.65) - np.abs(y) ** 2
        stochastic = np.log(0.35 / (1 + xi)) - np.abs(y - centre) ** 2 / (1 + xi)
        if module is w_sd:
            logs = [absent, np.log(0.9) + stochastic, np.log(0.035) - np.abs(y - mu) ** 2]
            chances = special.softmax(logs, axis=0)
            estimate, presence = chances[1] * zeta + chances[2] * mu, 1 - chances[0]
        else:
            presence = special.expit(stochastic - absent)
            estimate = presence * zeta * (np.exp(special.exp1(nu) / 2) if module is m_log else gain)
        previous = np.abs(estimate - centre) ** 2
        rows.append((estimate, xi, presence))
    return map(np.array, zip(*rows, strict=True))


@pytest.mark.parametrize("module", [m_spu, m_sd, m_log, w_sd])
def test_the_kernels_follow_the_equations(module):
    maps, unit = inspected(module, noisy_speech(1, RATE)).maps, np.sqrt(NOISE_POWER)
    mean = maps["mean"] if module in (m_sd, w_sd) else 0 * maps["noisy"]
    estimate, xi, presence = by_the_equations(module, maps["noisy"] / unit, mean / unit)
    np.testing.assert_allclose(maps["estimate"] / unit, estimate, rtol=2e-3, atol=2e-3)
    np.testing.assert_allclose(maps["prior_snr"], xi, rtol=5e-3)
    np.testing.assert_allclose(maps["presence"], presence, atol=2e-3)


@pytest.mark.parametrize("preset", [None, "paper"])
def test_m_sd_with_a_zero_mean_is_m_spu(preset):
    noisy = np.concatenate([noise(0.5, RATE, seed=1), noisy_speech(1, RATE)])
    unvoiced = workbench.enhance(noisy, RATE, "m-sd", preset, pitch=([0, 2], [np.nan, np.nan])).audio
    np.testing.assert_allclose(unvoiced, workbench.enhance(noisy, RATE, "m-spu", preset).audio, atol=1e-6)


def test_m_sd_and_m_spu_share_their_defaults():
    assert asdict(m_spu.DEFAULTS).items() <= asdict(m_sd.DEFAULTS).items()


def test_the_mean_settles_on_a_steady_voice():
    orders = np.arange(1, 16)
    voice = 0.2 * np.cos(2 * np.pi * 187 / RATE * np.outer(np.arange(RATE), orders) + orders**2).sum(axis=1)
    result = inspected(
        m_sd, voice.astype(np.float32), PitchTrack(np.array([0.0, 1.0]), np.float32([187, 187]))
    )
    mean, noisy = result.maps["mean"][50:60], result.maps["noisy"][50:60]
    assert decibels(np.abs(mean - noisy)) < decibels(np.abs(noisy)) - 25
    np.testing.assert_allclose(np.abs(result.traces["harmonics"][55, :15]), 0.1, rtol=0.05)


def test_inspecting_changes_nothing():
    block = {"samples": noisy_speech(1, RATE), "framing": m_sd.DEFAULTS.framing(RATE)}
    plain, inspect = (m_sd.enhance(Block(**block, inspect=each), m_sd.DEFAULTS) for each in (False, True))
    np.testing.assert_array_equal(plain.audio, inspect.audio)
    assert not plain.maps


@pytest.mark.parametrize("hz", [0.5, 30, 171, 2999, 9000])
def test_a_given_pitch_is_used_as_it_is(hz):
    result = workbench.enhance(noisy_speech(1, RATE), RATE, "m-sd", pitch=([0, 1], [hz, hz]), frame_ms=10)
    np.testing.assert_allclose(result.pitch.hz, hz)
    assert np.isfinite(result.audio).all()


def test_the_pitch_can_come_from_the_reference():
    found = workbench.enhance(noisy_speech(), 16000, "m-sd", pitch="clean", reference=speech(f0=200)).pitch
    assert np.nanmedian(found.hz) == pytest.approx(200, rel=0.1)


def test_a_random_pitch_repeats_and_fills_the_voiced_frames():
    found, drawn, again = (
        workbench.enhance(noisy_speech(), 16000, "m-sd", pitch=source).pitch.hz
        for source in ("noisy", "random", "random")
    )
    np.testing.assert_array_equal(drawn, again)
    np.testing.assert_array_equal(np.isnan(drawn), np.isnan(found))
    assert 70 <= np.nanmin(drawn) < 100 < 370 < np.nanmax(drawn) <= 400


@pytest.mark.parametrize("rate", [8000, 44100])
def test_a_learned_noise_lets_a_held_note_keep_its_pitch(rate):
    time = np.arange(4 * rate) / rate
    note = 0.03 * sum(np.cos(2 * np.pi * 220 * order * time) for order in (1, 2, 3)) * (time > 1)
    found = workbench.enhance(note + noise(4, rate), rate, "m-sd", noise=(0, 0.9)).pitch
    assert np.isnan(found.hz[found.times < 0.9]).all()
    np.testing.assert_allclose(found.hz[(found.times > 1.1) & (found.times < 3.9)], 220, rtol=0.025)


def test_m_sd_keeps_weak_harmonics_and_finds_them_sooner():
    amplitudes = first_paper.harmonic_amplitudes(draws=10)
    kept = {name: first_paper.kept_db(amplitudes, name) for name in ("M-SPU", "M-SD")}
    assert (kept["M-SD"] > kept["M-SPU"] + 1)[8:12].all()
    assert first_paper.onset_ms(amplitudes, "M-SD") < first_paper.onset_ms(amplitudes, "M-SPU")


def test_m_sd_beats_m_spu_in_white_noise(corpus):
    pytest.importorskip("pesq")
    scores = first_paper.condition_scores(corpus, "white", 0, ["M-SPU", "M-SD-N"], draws=5, band="full")
    assert np.mean(scores["M-SD-N"] - scores["M-SPU"]) > 0.08
