import numpy as np
import pytest

from tests import signals
from workbench import engine
from workbench.audio.pitch_files import read_pitch
from workbench.audio.track import ArrayTrack
from workbench.errors import UsageError
from workbench.methods.recipe import Recipe
from workbench.trace_files import write_traces


def pieces(spec, samples):
    return list(engine.Run(ArrayTrack(samples, 8000), Recipe.parse(spec)).pieces(threads=1))


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, encoding="utf-8-sig")


def test_ar_parameters_of_the_chosen_channel_run_through_every_block(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "BLOCK_S", 1.0)
    done = pieces("em:p=4,q=0", np.stack([signals.noisy_speech(2, 8000), signals.noise(2, 8000)], axis=1))
    write_traces(tmp_path / "ar.csv", "ar", done, channel=1)
    rows = table(tmp_path / "ar.csv")
    np.testing.assert_allclose(rows["time_s"], np.concatenate([piece.times for piece in done]))
    np.testing.assert_allclose(
        rows["speech_a4"], np.concatenate([piece.traces[1]["speech_ar"][:, 4] for piece in done])
    )
    assert np.median(rows["noise_gain"]) == pytest.approx(0.02, rel=0.2)
    lsf_hz = np.array([rows[f"speech_lsf{order}_hz"] for order in range(1, 5)])
    np.testing.assert_allclose(np.median(lsf_hz, axis=1), [800, 1600, 2400, 3200], rtol=0.1)


def test_pitch_and_harmonics_are_those_of_the_voice(tmp_path):
    time = np.arange(16000) / 8000
    voice = sum(0.2 / order * np.cos(2 * np.pi * 150 * order * time) for order in range(1, 9))
    samples = (voice * (time > 1)).astype(np.float32) + signals.noise(2, 8000, 0.002)
    done = pieces("m-sd:noise=0:0.9", samples)
    write_traces(tmp_path / "pitch.PitchTier", "pitch", done)
    assert np.nanmedian(read_pitch(tmp_path / "pitch.PitchTier")[1]) == pytest.approx(150, abs=1)
    write_traces(tmp_path / "means.csv", "harmonics", done)
    rows = table(tmp_path / "means.csv")
    second = rows[(rows["harmonic"] == 2) & (rows["time_s"] > 1.3)]
    assert np.median(second["frequency_hz"]) == pytest.approx(300, abs=2)
    assert np.median(second["amplitude"]) == pytest.approx(0.1, rel=0.1)
    assert np.median(np.cos(second["phase_rad"] - 2 * np.pi * 300 * second["time_s"])) > 0.9


@pytest.mark.parametrize(
    ("name", "kind", "channel", "cause"),
    [
        ("out.csv", "formants", 0, "no export"),
        ("out.wav", "ar", 0, r"end in \.csv"),
        ("out.csv", "ar", 1, "no channel 2"),
        ("out.csv", "pitch", 0, "no Pitch track"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(tmp_path, name, kind, channel, cause):
    with pytest.raises(UsageError, match=cause):
        write_traces(tmp_path / name, kind, pieces("em", signals.noise(0.3, 8000)), channel)
    assert not list(tmp_path.iterdir())
