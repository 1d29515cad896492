"""Inputs that break other denoisers, put through every method."""

import numpy as np
import pytest

import workbench
from tests.signals import decibels, noise, noisy_speech, speech
from workbench.audio.track import ArrayTrack
from workbench.engine import Run
from workbench.errors import UsageError, WorkbenchError
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe

RATE = 16000

pytestmark = pytest.mark.parametrize("method", METHODS)


def enhanced(samples, method, rate=RATE, **settings):
    audio = workbench.enhance(samples, rate, method, **settings).audio
    assert audio.shape == np.shape(samples)
    assert np.isfinite(audio).all()
    return audio


def declarations(method):
    return Recipe.of(method).settings.declarations()


def pauses(samples):
    """The middle of each pause in `signals.speech`."""
    return samples.reshape(-1, RATE // 2)[:, round(0.36 * RATE) : round(0.45 * RATE)]


def hum(mains_hz, seconds=3.0):
    angles = 2 * np.pi * mains_hz * np.arange(round(seconds * RATE)) / RATE
    return sum(0.02 / order * np.cos(order * angles + order**2) for order in range(1, 16)).astype(np.float32)


def test_silence_stays_silent(method):
    assert not enhanced(np.zeros(RATE), method).any()
    assert not enhanced(np.zeros(RATE), method, preset="paper").any()


def test_leading_zeros_do_not_spoil_what_follows(method):
    noisy = noisy_speech()
    late = enhanced(np.pad(noisy, (2 * RATE, 0)), method)
    assert not late[: round(1.9 * RATE)].any()
    assert decibels(pauses(late[2 * RATE :])) == pytest.approx(
        decibels(pauses(enhanced(noisy, method))), abs=1
    )


def test_channels_stay_apart_and_twins_stay_twins(method):
    first, other = noisy_speech(1), noisy_speech(1, seed=1)
    audio = enhanced(np.stack([first, other, first], axis=1), method)
    np.testing.assert_array_equal(audio[:, 0], audio[:, 2])
    np.testing.assert_allclose(audio[:, 1], enhanced(other, method), atol=1e-6)


def test_a_transposed_array_is_refused(method):
    with pytest.raises(UsageError, match="transpose"):
        workbench.enhance(np.stack([noisy_speech(1)] * 2), RATE, method)


@pytest.mark.parametrize("name", ["samples", "noise", "reference"])
def test_an_array_without_channels_is_refused(method, name):
    arrays = {"samples": noisy_speech(1), name: np.zeros((RATE, 0))}
    with pytest.raises(UsageError, match=f"{name} has no channels"):
        workbench.enhance(rate=RATE, method=method, **arrays)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_clicks_near_the_ends_stay_in_place(method, rate):
    samples = noise(7, 8000, level=0.001)[:51761]
    samples[[20, -20]] = 0.9
    audio = np.abs(enhanced(samples, method, rate))
    assert (audio[:1000].argmax(), audio[-1000:].argmax()) == (20, 980)


@pytest.mark.parametrize("rate", [8000, 48000])
def test_the_shortest_inputs_keep_their_length(method, rate):
    for length in (0, 1, 100, Recipe.of(method).settings.framing(rate).length - 1):
        assert len(enhanced(noise(1, rate)[:length], method, rate)) == length


def test_speech_from_the_first_sample_survives(method):
    clean, noisy, word = speech(), noisy_speech(), slice(round(0.3 * RATE))
    at_once = enhanced(noisy, method)
    led_in = enhanced(np.concatenate([noise(1, seed=1), noisy]), method)[RATE:]
    assert decibels(at_once[word]) == pytest.approx(decibels(clean[word]), abs=1.5)
    assert decibels(at_once - clean) < decibels(led_in - clean) + 1


def test_no_strength_returns_the_input(method):
    noisy = noisy_speech(1)
    np.testing.assert_array_equal(enhanced(noisy, method, max_reduction_db=0), noisy)


@pytest.mark.parametrize("gain", [0.1, 0.001, 32768])
def test_the_level_changes_nothing_else(method, gain):
    noisy = noisy_speech(2)
    audio = enhanced(noisy, method)
    assert decibels(enhanced(gain * noisy, method) / gain - audio) < decibels(audio) - 50


def test_clean_speech_barely_changes(method):
    clean = speech() + noise(level=1e-4)
    assert decibels(enhanced(clean, method) - clean) < decibels(clean) - 20


@pytest.mark.parametrize("mains_hz", [50, 60])
def test_hum_is_reduced_and_is_no_pitch(method, mains_hz):
    noisy = speech() + hum(mains_hz) + noise(level=1e-4)
    result = workbench.enhance(noisy, RATE, method)
    assert decibels(pauses(result.audio)) < decibels(pauses(noisy)) - 6
    if result.pitch:
        heard = result.pitch.at(np.arange(len(noisy)) / RATE)
        assert np.isnan(pauses(heard)).all()
        assert np.mean(np.abs(heard - 120) < 14) > 0.55


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_values_that_are_no_numbers_are_refused(method, value):
    noisy = noisy_speech(1)
    noisy[100] = value
    with pytest.raises(WorkbenchError, match="NaN, infinite"):
        workbench.enhance(noisy, RATE, method)


@pytest.mark.filterwarnings("ignore:The opening")
def test_every_setting_acts_and_has_limits(method):
    noisy = np.concatenate([speech(1), speech(1, f0=300)]) + noise(2)
    for name, declared in declarations(method).items():
        if declared.choices:
            ends, beyond = list(declared.choices), [""]
        else:
            ends, beyond = [declared.low, declared.high], [declared.low - 1, declared.high + 1, np.nan]
        outputs = {enhanced(noisy, method, reference=speech(2), **{name: value}).tobytes() for value in ends}
        assert len(outputs) == len(ends), name
        for value in beyond:
            with pytest.raises(UsageError, match=name):
                workbench.enhance(noisy, RATE, f"{method}:{name}={value}")


@pytest.mark.parametrize(
    ("stretch", "need"),
    [((1.0, 1.0), "START:END"), ((1.0, 1.01), "at least 0.1 s"), ((0.0, 0.5), "all zeros")],
)
def test_learning_the_noise_says_what_it_needs(method, stretch, need):
    with pytest.raises(WorkbenchError, match=need if "noise" in declarations(method) else "noise"):
        workbench.enhance(np.pad(noisy_speech(1), (RATE // 2, 0)), RATE, method, noise=stretch)


def test_blocks_join_without_a_step_or_a_click(method):
    rate = 8000
    steady = noise(62, rate)
    joins = [start for start, _ in Run(ArrayTrack(steady, rate), Recipe.of(method)).spans[1:]]
    audio = enhanced(steady, method, rate)
    assert len(joins) > 1
    for join in joins:
        before, after = audio[join - rate : join], audio[join : join + rate]
        assert decibels(before) == pytest.approx(decibels(after), abs=1)
        assert np.abs(audio[join - 40 : join + 40]).max() < 5 * audio.std()
