import math
import multiprocessing
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import soxr
from pystoi import stoi

from tests.benchmarks.measures import OUR_OWN, PUBLISHED, read_pair
from tests.signals import decibels, noise, noisy_speech, speech
from workbench.audio.track import ArrayTrack
from workbench.measures import BY_PESQ, MEASURES, WITHOUT_REFERENCE, frames, pesq, scoring
from workbench.measures.blind import level_changes
from workbench.measures.scoring import score, score_tracks

BY_PYSEPM = {  # pysepm-evo 0.1.1 on these very files: segSNR, fwSegSNR, LLR and WSS
    ("measures/clean", "measures/noisy"): [-0.216865, 5.678456, 1.253182, 44.637904],
    ("measures/clean", "measures/processed"): [-1.20334, 3.707041, 1.599193, 66.693911],
    ("noizeus/clean/sp01", "noizeus/noisy/car_5dB/sp01"): [-2.337847, 5.680705, 0.852783, 46.766674],
}


@pytest.fixture
def itu():
    return pytest.importorskip("pesq").pesq


def changes(*pair):
    return level_changes(*(ArrayTrack(each, 16000) for each in pair))


def values(*arguments):
    return {name: each.value for name, each in score(*arguments).items()}


@pytest.mark.parametrize("files", BY_PYSEPM)
def test_the_values_of_other_implementations(corpus, files):
    pair = read_pair(corpus, *files)
    found = values(*pair, ["seg_snr", "fw_seg_snr", "llr", "wss", "stoi"])
    assert list(found.values()) == pytest.approx([*BY_PYSEPM[files], stoi(*pair)], abs=1e-4)


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_values(corpus, itu, name):
    found = values(*read_pair(corpus, "measures/clean", f"measures/{name}"), PUBLISHED[name])
    for measure, published in PUBLISHED[name].items():
        # These three feel the last bit of the samples, in which the copies differ from the originals.
        tolerance = {"rel": 4e-3} if measure in ("fw_seg_snr", "llr", "wss") else {"abs": 1e-3}
        assert found[measure] == pytest.approx(published, **tolerance), measure


@pytest.mark.parametrize(("rate", "tolerance"), [(8000, 1e-2), (10000, 1e-6), (16000, 1e-3), (44100, 1e-3)])
def test_stoi_is_pystois(rate, tolerance):
    """At 8 kHz the top band reaches past the signal's, where the two resamplers differ."""
    clean = speech(3, rate) + noise(3, rate, 1e-3, seed=1)
    pair = clean, clean + noise(3, rate), rate
    assert values(*pair, ["stoi"])["stoi"] == pytest.approx(stoi(*pair), abs=tolerance)


def test_snr_and_si_sdr():
    snr = decibels(speech()) - decibels(noise())
    assert values(speech(), noisy_speech(), 16000, ["snr"])["snr"] == pytest.approx(snr)
    assert values(speech(), -3 * noisy_speech(), 16000, ["si_sdr"])["si_sdr"] == pytest.approx(snr, abs=0.03)


def test_integers_score_as_the_floats_that_they_stand_for():
    whole = np.int16(speech() * 32768)
    assert values(whole, noisy_speech(), 16000, ["snr"]) == values(
        whole / 32768, noisy_speech(), 16000, ["snr"]
    )


def test_a_copy_is_perfect(itu):
    found = values(speech(), speech(), 16000)
    perfect = {"snr": math.inf, "si_sdr": math.inf, "seg_snr": 35, "fw_seg_snr": 35, "stoi": 1, "pesq": 4.644}
    perfect |= {"pesq_raw": 4.5, "csig": 5, "cbak": 5, "covl": 5}
    assert found == pytest.approx(dict.fromkeys(MEASURES, 0) | perfect, abs=1e-3)


@pytest.mark.parametrize("rate", [8000, 11025, 48000])
def test_every_measure_prefers_less_noise(itu, rate):
    clean = speech(2, rate) + noise(2, rate, 1e-3, seed=1)
    quiet, loud = (values(clean, clean + noise(2, rate, level), rate) for level in (0.001, 0.01))
    for name, measure in MEASURES.items():
        assert measure.best([quiet[name], loud[name]]) == [True, False], name


def test_a_higher_rate_changes_little():
    pair = speech() + noise(level=1e-3, seed=1), noisy_speech()
    raised = (soxr.resample(each, 16000, 48000) for each in pair)
    names = ["stoi", "snr", "seg_snr", "wss"]
    assert values(*raised, 48000, names) == pytest.approx(values(*pair, 16000, names), rel=0.06)


def test_channels_are_pooled():
    first, second = (values(speech(), noisy_speech(seed=seed), 16000, OUR_OWN) for seed in (0, 1))
    stereo = np.stack([noisy_speech(seed=0), noisy_speech(seed=1)], axis=1)
    both = values(speech(), stereo, 16000, OUR_OWN)
    assert both["stoi"] == pytest.approx((first["stoi"] + second["stoi"]) / 2)
    assert values(np.stack([speech()] * 2, axis=1), noisy_speech(), 16000, OUR_OWN) == first


def test_sections_change_little(monkeypatch):
    pair = speech(6, 8000), noisy_speech(6, 8000)
    whole = values(*pair, 8000, OUR_OWN)
    monkeypatch.setattr(scoring, "SECTION_S", 2)
    assert values(*pair, 8000, OUR_OWN) == pytest.approx(whole, rel=0.05)


def test_frames_are_the_same_in_whatever_stretches(monkeypatch):
    whole = frames.frame_values(speech(), noisy_speech(), 16000)
    monkeypatch.setattr(frames, "_STRETCH", 33)
    for name, found in frames.frame_values(speech(), noisy_speech(), 16000).items():
        np.testing.assert_allclose(found, whole[name], rtol=1e-4, atol=1e-4, err_msg=name)


def test_threads_and_values_that_wait_on_the_disk_change_nothing(monkeypatch):
    monkeypatch.setattr(scoring, "SECTION_S", 2)
    tracks = ArrayTrack(speech(6, 8000), 8000), [ArrayTrack(noisy_speech(6, 8000), 8000)]
    alone = score_tracks(*tracks, OUR_OWN)
    monkeypatch.setattr(scoring, "_POOL_BYTES", 100)
    assert score_tracks(*tracks, OUR_OWN, threads=2) == alone


def test_a_longer_recording_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(scoring, "SECTION_S", 3)
    monkeypatch.setattr(scoring, "_POOL_BYTES", 100)
    peaks = []
    for repeats in (1, 2, 20):  # the first loads the kernels
        pair = [np.tile(each, repeats) for each in (speech(3, 8000), noisy_speech(3, 8000))]
        tracemalloc.start()
        score(*pair, 8000, OUR_OWN)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.05 * peaks[1]


def test_the_start_is_left_out():
    spoilt = np.concatenate([noise(1), noisy_speech()])
    tracks = ArrayTrack(np.pad(speech(), (16000, 0)), 16000), [ArrayTrack(spoilt, 16000)]
    assert score_tracks(*tracks, OUR_OWN, start=16000) == [score(speech(), noisy_speech(), 16000, OUR_OWN)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", [0, 1, 100, 479, 600, 3999, 6000])
@pytest.mark.parametrize("silent", ["neither", "reference", "processed"])
def test_a_value_or_a_reason(length, silent):
    clean, noisy = (
        speech()[:length] * (silent != "reference"),
        noisy_speech()[:length] * (silent != "processed"),
    )
    scores = score(clean, noisy, 16000) | changes(clean, noisy)
    assert list(scores) == [*MEASURES, *WITHOUT_REFERENCE]
    assert all(math.isnan(each.value) == each.reason.endswith(".") for each in scores.values())
    if length and silent == "reference":
        assert {scores[name].reason for name in MEASURES} == {"The reference is silent."}


def test_nan_samples_are_a_reason():
    assert "NaN" in score(speech(), noisy_speech() * np.nan, 16000)["stoi"].reason


@pytest.mark.parametrize(("rate", "mode"), [(8000, "nb"), (16000, "wb")])
def test_pesq_is_the_packages(itu, rate, mode):
    pair = speech(2, rate), noisy_speech(2, rate)
    mos, raw = values(*pair, rate, ["pesq", "pesq_raw"]).values()
    assert mos == pytest.approx(itu(rate, *pair, mode))
    assert 0.999 + 4 / (1 + np.exp(4.6607 - 1.4945 * raw)) == pytest.approx(itu(rate, *pair, "nb"))


def test_pesq_survives_more_utterances_than_it_can_hold(itu):
    clean = np.tile(np.pad(speech(0.3, 8000), (0, 2400)), 80)
    noisy = clean + noise(48, 8000, 0.003)
    expected = itu(8000, clean[:48000], noisy[:48000], "nb")
    assert values(clean, noisy, 8000, ["pesq"])["pesq"] == pytest.approx(expected, abs=0.1)


def test_pesq_recovers_from_a_crash(itu):
    arguments = speech(1), noisy_speech(1), 16000, ["pesq", "snr"]
    before = score(*arguments)
    for child in multiprocessing.active_children():
        if child.name == "pesq":
            child.kill()
            child.join()
    after = score(*arguments)
    assert "ended" in after["pesq"].reason
    assert after["snr"] == before["snr"]
    assert score(*arguments) == before


def test_pesq_does_not_run_the_users_script_again(itu, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import numpy as np; from workbench.measures.pesq import piece_values; print('started')\n"
        "x = np.sin(np.arange(8000.) ** 1.1) * np.hanning(8000)\n"
        "print(piece_values(x, x, 8000, False).round(1))"
    )
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["started", "[4.5]"]


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr(pesq, "find_spec", lambda name: None)
    scores = score(speech(), noisy_speech(), 16000)
    assert [name for name, each in scores.items() if "not installed" in each.reason] == list(BY_PESQ)


def test_level_changes_without_a_reference():
    found = changes(noisy_speech(), 0.5 * speech() + 0.1 * noise())
    assert found["noise_reduction"].value == pytest.approx(20, abs=0.1)
    assert found["speech_change"].value == pytest.approx(-6.02, abs=0.1)
    alone = changes(noise(), 0.1 * noise())
    assert alone["noise_reduction"].value == pytest.approx(20)
    assert "No speech" in alone["speech_change"].reason


def test_the_best_is_judged_as_printed():
    assert MEASURES["llr"].best([0.501, 0.499, 0.7, math.nan]) == [True, True, False, False]
    assert WITHOUT_REFERENCE["speech_change"].best([-1, 0.5, 2]) == [False, True, False]
    assert MEASURES["snr"].best([3, 3, math.nan]) == [False] * 3
