import csv
import subprocess
import sys

import numpy as np
import pytest
import scipy.stats
import soundfile
import soxr

import workbench
from tests.signals import noise, speech
from workbench.cli import main
from workbench.measures import MEASURES, evaluation
from workbench.measures.scoring import score, score_tracks

QUICK = "--measures", "snr,stoi"


def save(path, samples, rate=8000):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, "FLOAT")


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def evaluate(*words):
    return main(["evaluate", "--clean", "clean", "--noisy", "noisy", *words])


@pytest.fixture(autouse=True)
def small_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for index in (1, 2, 3):
        clean = np.pad(speech(1.5, 8000, 90 + 30 * index), (4000, 0))
        save(tmp_path / f"clean/sp0{index}.wav", clean)
        for snr, level in ((5, 0.04), (15, 0.013)):
            save(tmp_path / f"noisy/sp0{index}_car_sn{snr}.wav", clean + noise(2, 8000, level, seed=index))


def test_table_spreadsheets_and_plot(tmp_path, capsys):
    outputs = "--csv", "files.csv", "--means", "means.csv", "--plot", "plot.svg"
    assert (
        evaluate("-m", "m-spu", "-m", "m-sd:pitch=clean", "--preset", "paper", "--skip", "0.5", *outputs) == 0
    )
    rows, printed = table("files.csv"), capsys.readouterr().out
    assert len(rows) == 18
    assert all(each.heading in printed for each in MEASURES.values())

    clean, noisy = (
        soundfile.read(each, dtype="float32")[0] for each in ("clean/sp01.wav", "noisy/sp01_car_sn5.wav")
    )
    enhanced = workbench.enhance(noisy, 8000, "m-sd", "paper", pitch="clean", reference=clean).audio
    assert [rows[2][key] for key in ("file", "condition", "method")] == [
        "sp01_car_sn5.wav",
        "car_5dB",
        "m-sd:pitch=clean",
    ]
    for name, expected in score(clean[4000:], enhanced[4000:], 8000).items():
        assert float(rows[2][name] or "nan") == pytest.approx(expected.value, abs=1e-5, nan_ok=True)

    snrs = [float(row["snr"]) for row in rows if (row["condition"], row["method"]) == ("car_15dB", "m-spu")]
    low, high = scipy.stats.ttest_1samp(snrs, 0).confidence_interval()
    mean = next(row for row in table("means.csv") if list(row.values())[:3] == ["car_15dB", "m-spu", "snr"])
    assert [float(mean[key]) for key in ("files", "low", "high")] == pytest.approx([3, low, high], abs=1e-4)
    assert "m-sd:pitch=clean" in (tmp_path / "plot.svg").read_text()


def test_another_tool_is_aligned_and_resampled(tmp_path, capsys):
    for path in (tmp_path / "noisy").iterdir():
        late = np.pad(soundfile.read(path)[0], (80, 0))
        save(tmp_path / "out" / f"{path.stem}_denoised.wav", soxr.resample(late, 8000, 48000), 48000)
    assert evaluate("--processed", "$a^$=out", *QUICK, "--csv", "files.csv", "--plot", "plot.png") == 0
    noisy, tool = table("files.csv")[:2]
    assert tool["method"] == "$a^$"
    assert float(tool["snr"]) == pytest.approx(float(noisy["snr"]), abs=0.4)
    assert "delay of 10 ms" in capsys.readouterr().err


def test_bad_files_are_named_and_the_rest_goes_on(tmp_path, capsys):
    (tmp_path / "noisy/sp01_car_sn5.wav").write_text("no sound")
    save(tmp_path / "noisy/stray.wav", noise())
    save(tmp_path / "clean/unused.wav", noise())
    save(tmp_path / "clean/sp02.wav", np.zeros(16000))
    save(tmp_path / "clean/=1+1.wav", speech()[:100])
    save(tmp_path / "noisy/=1+1.wav", noise()[:100])
    assert (
        evaluate("-m", "m-spu", "--preset", "paper", *QUICK, "--csv", "files.csv", "--plot", "plot.pdf") == 1
    )
    told = capsys.readouterr().err
    for part in ("sp01_car_sn5.wav", "stray.wav", "unused.wav", "reference is silent", "m-spu on"):
        assert part in told
    rows = {(row["file"], row["method"]): row for row in table("files.csv")}
    assert float(rows["sp03_car_sn5.wav", "m-spu"]["stoi"]) > 0.5
    assert rows["sp02_car_sn5.wav", "noisy"]["snr"] == ""
    assert "STOI needs" in rows["'=1+1.wav", "noisy"]["not_available"]


def test_a_clean_folder_inside_the_noisy_one_is_not_scored(capsys):
    assert (
        main(["evaluate", "--clean", "clean", "--noisy", ".", "-m", "m-spu", *QUICK, "--csv", "f.csv"]) == 0
    )
    assert {row["condition"] for row in table("f.csv")} == {"car_5dB", "car_15dB"}


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--measures snr,mos", 2, "'mos'"),
        ("--skip nan", 2, "--skip"),
        ("-m m-spu --skip 99 --measures snr", 1, "no sound to score"),
        ("-m m-spu:q=7", 2, "q must be"),
        ("--csv clean/sp01.wav", 2, ".csv"),
        ("--plot nowhere/plot.png", 1, "nowhere"),
        ("--processed noisy", 2, "name of its own"),
        ("--processed missing", 1, "missing is not a folder"),
    ],
)
def test_refusals(capsys, words, status, message):
    assert evaluate(*words.split()) == status
    assert message in capsys.readouterr().err


def test_help_needs_no_numpy():
    code = "import sys, workbench.cli.evaluate, workbench.cli.mix; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_file_that_fails_while_it_is_scored_leaves_the_others(tmp_path, monkeypatch, capsys):
    soundfile.write(lost := tmp_path / "noisy/sp01_car_sn5.wav", noise(3, 8000), 8000, "PCM_16")

    def shrinking(reference, tracks, *rest):
        if reference.duration == 3:
            lost.write_bytes(b"")
        return score_tracks(reference, tracks, *rest)

    monkeypatch.setattr(evaluation, "score_tracks", shrinking)
    assert evaluate("-m", "m-spu", *QUICK, "--csv", "files.csv") == 1
    assert "sp01_car_sn5.wav became shorter" in capsys.readouterr().err
    assert len(table("files.csv")) == 5 * 2


def test_skipping_more_than_there_is(capsys):
    assert evaluate("-m", "m-spu", *QUICK, "--skip", "1e308") == 1
    assert "no sound to score" in capsys.readouterr().err


def test_two_tables_cannot_share_a_file(tmp_path):
    assert evaluate("--csv", "a.csv", "--means", str(tmp_path / "a.csv")) == 2
