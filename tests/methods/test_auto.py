from types import SimpleNamespace

import numpy as np
import pytest
import scipy.signal
import soundfile
import soxr

import workbench
from tests.signals import decibels, noise, noisy_speech, speech
from workbench.dsp.prior_network import WEIGHTS_FILE
from workbench.errors import UsageError
from workbench.measures.scoring import score
from workbench.methods import auto
from workbench.methods.base import Block


def cleaned(samples, rate, **settings):
    return workbench.enhance(samples, rate, "auto", **settings).audio


def band(samples, rate, low, high):
    sections = scipy.signal.butter(8, (low, high), "bandpass", fs=rate, output="sos")
    return scipy.signal.sosfiltfilt(sections, samples).astype(np.float32)


def with_fricatives(rate):
    """Syllables, and a hiss from 4 to 14 kHz in each gap between them; and where those hisses are."""
    phase = np.arange(3 * rate) / rate % 0.5
    hissing = (phase > 0.3) & (phase < 0.4)
    return speech(3, rate) + band(noise(3, rate, 0.08, seed=7), rate, 4000, 14000) * hissing, hissing


@pytest.fixture
def all_is_speech(monkeypatch):
    """A network that passes everything, since the real one takes made-up hisses for noise."""

    def taps(planes):
        return np.tile(np.float32([[1], [0], [0]]), (len(planes), 1, planes.shape[2]))

    monkeypatch.setattr("workbench.dsp.prior.shipped", lambda: SimpleNamespace(taps=taps))


@pytest.mark.parametrize("rate", [8000, 11025, 12345, 16000, 16100, 22050, 44100, 48000, 96000, 384000])
def test_noise_is_reduced_at_any_rate(rate):
    clean, hiss = speech(2, rate), noise(2, rate, 0.02 * np.sqrt(rate / 8000))
    assert decibels(cleaned(clean + hiss, rate) - clean) < decibels(hiss) - 5


@pytest.mark.parametrize("gain", [1e-6, 1e-3, 2.0**31])
def test_the_level_does_not_matter(gain):
    noisy = noisy_speech(2, 48000)
    scaled = cleaned(noisy * np.float32(gain), 48000) / gain
    assert decibels(scaled - cleaned(noisy, 48000)) < decibels(noisy) - 70


@pytest.mark.parametrize("rate", [44100, 96000])
def test_fricatives_keep_their_top_with_no_step_at_8_khz(rate, all_is_speech):
    clean, _ = with_fricatives(rate)
    result = cleaned(clean + noise(3, rate, 0.01), rate)
    changes = [
        decibels(band(result, rate, low, low + 500)) - decibels(band(clean, rate, low, low + 500))
        for low in range(6000, 13000, 500)
    ]
    assert np.abs(changes).max() < 1
    assert np.mean(changes[:4]) == pytest.approx(np.mean(changes[4:8]), abs=1)


def test_real_fricatives_cross_8_khz_evenly(corpus):
    paths = [path for path in sorted((corpus / "fda").glob("sb*")) if path.suffix != ".f0"][:6]
    clean, rate = np.concatenate([soundfile.read(path, dtype="float32")[0] for path in paths]), 20000
    result = cleaned(clean + noise(len(clean) / rate, rate, 0.1 * float(clean.std())), rate)
    below, above = (
        decibels(band(result, rate, low, low + 1500)) - decibels(band(clean, rate, low, low + 1500))
        for low in (6500, 8000)
    )
    assert -2 < below < 1
    assert above == pytest.approx(below, abs=1)


def test_no_hiss_or_whine_is_left_above_the_voice(all_is_speech):
    rate = 48000
    clean, hissing = with_fricatives(rate)
    noisy = clean + noise(3, rate, 0.01) + 0.02 * np.sin(2 * np.pi * 19000 * np.arange(3 * rate) / rate)
    result = cleaned(noisy, rate, max_reduction_db=None)
    for low, high in ((16000, 18000), (18500, 19500)):
        assert decibels(band(result, rate, low, high)[hissing]) < decibels(band(noisy, rate, low, high)) - 20


def test_steady_noise_falls_by_the_strength_in_every_band_even_after_digital_silence():
    rate, hiss = 48000, noise(3, 48000)
    result = cleaned(np.concatenate([np.zeros(rate, np.float32), hiss]), rate, max_reduction_db=20)
    assert not result[: rate * 9 // 10].any()
    for low in (200, 3000, 7000, 8000, 9000, 20000):
        before, after = (decibels(band(each, rate, low, low + 1000)) for each in (hiss, result[rate:]))
        assert after - before == pytest.approx(-20, abs=1.5)


def test_a_block_with_its_margins_matches_the_whole_recording():
    noisy, framing = noisy_speech(9), auto.DEFAULTS.framing(16000)
    first, margin = 101, round(auto.DEFAULTS.margin_s * 16000)
    whole = auto.enhance(Block(noisy, framing), auto.DEFAULTS).audio[first * framing.hop :]
    part = auto.enhance(Block(noisy[first * framing.hop :], framing, first), auto.DEFAULTS).audio
    join = slice(margin, margin + 8000)
    assert decibels((part - whole)[join]) < decibels(whole[join]) - 50


def test_the_maps_show_what_is_heard():
    noisy, framing = noisy_speech(), auto.DEFAULTS.framing(16000)
    done = auto.enhance(Block(noisy, framing, inspect=True), auto.DEFAULTS)
    assert {each.shape for each in done.maps.values()} == {(framing.count(len(noisy)), framing.bins)}
    np.testing.assert_array_equal(framing.synthesise(done.maps["estimate"], len(noisy)), done.audio)
    assert 10 * np.log10(np.median(done.maps["noise"])) == pytest.approx(decibels(noise()), abs=2)


def test_a_stretch_of_noise_is_refused_with_the_reason():
    for given in ((0.0, 0.5), noise(0.5)):
        with pytest.raises(UsageError, match="noise"):
            cleaned(noisy_speech(), 16000, noise=given)


def test_the_weights_are_small_and_plain_numbers():
    assert len(WEIGHTS_FILE.read_bytes()) < 4_000_000
    with WEIGHTS_FILE.open("rb") as file, np.load(file, allow_pickle=False) as weights:
        assert all(np.isfinite(each).all() for each in weights.values())


def test_real_speech_gains_much_and_clean_speech_loses_little(corpus):
    gains, kept = [], []
    for path in sorted((corpus / "voicebank" / "noisy").iterdir())[::8]:
        noisy, clean = (
            soundfile.read(each, dtype="float32")[0] for each in (path, path.parents[1] / "clean" / path.name)
        )
        at_44_khz = soxr.resample(cleaned(soxr.resample(noisy, 16000, 44100), 44100), 44100, 16000)
        before, after, resampled, untouched = (
            score(clean, each, 16000, ["si_sdr"])["si_sdr"].value
            for each in (noisy, cleaned(noisy, 16000), at_44_khz, cleaned(clean, 16000))
        )
        gains.append([after - before, resampled - before])
        kept.append(untouched)
    assert np.mean(gains, axis=0).min() > 7
    assert np.mean(kept) > 20
