from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.signals import decibels, noise, speech
from workbench.cli import main
from workbench.dsp.level import active_level_db


def mix(words):
    return main(["mix", *words.split()])


def snr(noisy, reference):
    mixed, clean = (soundfile.read(each)[0] for each in (noisy, reference))
    return active_level_db(clean, 16000) - decibels(mixed - clean)


@pytest.fixture(autouse=True)
def recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("speech/ann").mkdir(parents=True)
    for name in ("speech/a.wav", "speech/ann/b.flac"):
        soundfile.write(name, speech(1.5), 16000)
    soundfile.write("fan.wav", noise(4, 44100), 44100)


def test_one_mixture_with_its_reference():
    assert mix("speech/a.wav -o out.flac --noise pink --snr -5 --lead-in 0.5 --telephone") == 0
    assert snr("out.flac", "out.clean.flac") == pytest.approx(-5, abs=0.2)
    assert soundfile.info("out.flac").duration == 2


def test_a_corpus_that_evaluate_reads(capsys):
    assert mix("speech -o made --noise white fan.wav --snr -20 10") == 0
    assert "turned down" in capsys.readouterr().err
    for condition, expected in (("white_-20dB", -20), ("fan_10dB", 10)):
        assert snr(f"made/noisy/{condition}/ann/b.flac", "made/clean/ann/b.flac") == pytest.approx(
            expected, abs=0.02
        )
    first, second = (soundfile.read(f"made/noisy/white_-20dB/{name}")[0] for name in ("a.wav", "ann/b.flac"))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.1
    assert (
        main(
            ["evaluate", "--clean", "made/clean", "--noisy", "made/noisy", "-m", "m-spu", "--measures", "snr"]
        )
        == 0
    )
    printed = capsys.readouterr()
    assert "fan_-20dB" in printed.out
    assert not printed.err


def test_nothing_is_replaced_unasked(capsys):
    assert mix("speech/a.wav -o out.wav") == 0
    before = Path("out.wav").read_bytes()
    assert mix("speech/a.wav -o out.wav --seed 1") == 1
    assert Path("out.wav").read_bytes() == before
    assert mix("speech/a.wav -o out.wav --seed 1 --overwrite") == 0
    assert Path("out.wav").read_bytes() != before


def test_a_silent_file_fails_alone(capsys):
    soundfile.write("speech/0.wav", np.zeros(800), 8000)
    assert mix("speech -o made") == 1
    assert "0.wav: The speech is silent" in capsys.readouterr().err
    assert Path("made/noisy/white_5dB/a.wav").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("speech/a.wav -o speech/a.wav --overwrite", "replace the input"),
        ("speech/a.wav -o fan.wav --noise fan.wav --overwrite", "replace the input"),
        ("speech -o out.wav", "need a folder"),
        ("speech -o speech", "choose another folder"),
        ("speech/a.wav -o out.mp3", "lossy"),
        ("speech/a.wav -o out.wav --noise brown", "'brown'"),
        ("speech/a.wav -o out.wav --snr 1000", "-30 to 60"),
        ("speech speech/a.wav -o made", "one name"),
    ],
)
def test_refusals(capsys, words, message):
    assert mix(words) == 2
    assert message in capsys.readouterr().err


def test_an_input_is_known_by_any_of_its_names(capsys):
    """As on a disk that ignores case."""
    Path("other name.wav").hardlink_to("speech/a.wav")
    assert main(["mix", "speech/a.wav", "-o", "other name.wav", "--overwrite"]) == 2
    assert "replace the input" in capsys.readouterr().err


def test_a_name_that_the_system_refuses_is_a_message(capsys):
    assert mix(f"speech/a.wav -o {'x' * 300}.wav") == 1
    assert "name too long" in capsys.readouterr().err


def test_a_failure_leaves_no_reference_that_does_not_fit(capsys):
    Path("made/noisy").mkdir(parents=True)
    Path("made/noisy/white_10dB").write_text("in the way")
    assert mix("speech/a.wav -o made --snr 0 10") == 1
    assert "white_10dB" in capsys.readouterr().err
    assert not list(Path("made").rglob("*.wav"))

    assert mix("speech/a.wav -o made --snr 0") == 0
    older = {path: path.read_bytes() for path in Path("made").rglob("*.wav")}
    assert mix("speech/a.wav -o made --snr 0 10 --lead-in 1 --overwrite") == 1
    assert {path: path.read_bytes() for path in Path("made").rglob("*.wav")} == older
