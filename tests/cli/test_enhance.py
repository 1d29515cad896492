import io
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

import workbench
from tests.signals import noisy_speech, speech
from workbench.batch import job
from workbench.batch.order import Order, command_line
from workbench.cli import COMMANDS, main
from workbench.methods.recipe import Recipe

RATE = 8000
SOUND = noisy_speech(1, RATE)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, samples=SOUND, subtype=None):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(name, samples, RATE, subtype)


def enhance(line, method="m-spu"):
    return main(["enhance", "--method", method, *shlex.split(line)])


def read(name):
    return soundfile.read(name, dtype="float32")[0]


def listing(folder="out"):
    return sorted(each.relative_to(folder).as_posix() for each in Path(folder).rglob("[!.]*.*"))


def test_a_file_gives_what_python_gives():
    stereo = np.stack([SOUND, noisy_speech(1, RATE, seed=1)], axis=1)
    make("a.wav", samples=stereo, subtype="FLOAT")
    assert enhance("a.wav -o b.wav --noise 0.3:0.5 --strength 12", "m-spu:q=0.5") == 0
    expected = workbench.enhance(stereo, RATE, "m-spu", noise=(0.3, 0.5), q=0.5, max_reduction_db=12)
    np.testing.assert_array_equal(read("b.wav"), expected.audio)
    assert enhance("a.wav -o mono.wav --mono --preset paper") == 0
    with pytest.warns(UserWarning, match="opening"):
        expected = workbench.enhance(stereo.mean(axis=1), RATE, "m-spu", "paper")
    np.testing.assert_array_equal(read("mono.wav"), expected.audio)
    assert sorted(map(str, Path().iterdir())) == ["a.wav", "b.wav", "mono.wav"]


def test_no_strength_returns_the_same_bytes():
    make("a.wav", subtype="PCM_16")
    assert enhance("a.wav -o b.wav --strength 0") == 0
    assert Path("a.wav").read_bytes() == Path("b.wav").read_bytes()


def test_a_folder_is_mirrored_and_no_two_outputs_share_a_name():
    make("in/a.wav", "in/a.mp3", "in/a.ogg", "in/deep/ü.FLAC", "in/b.ogg", "in/B.WAV", "in/.hidden/c.wav")
    make("in/c.aiff", subtype="PCM_24")
    Path("in/notes.txt").touch()
    Path("in/._a.wav").touch()
    Path("in/deep/loop").symlink_to("..")
    assert enhance("in -o out") == 0
    assert listing() == ["B.WAV", "a.mp3.wav", "a.ogg.wav", "a.wav", "b.ogg.wav", "c.wav", "deep/ü.FLAC"]
    assert [soundfile.info(f"out/{name}").subtype for name in ("a.mp3.wav", "c.wav")] == ["PCM_16", "PCM_24"]


def test_a_listening_tests_stimuli_are_enhanced_only_if_they_are_named():
    make("in/test/stimuli/a.wav", "in/other/stimuli/b.wav")
    Path("in/test/plan.json").touch()
    assert enhance("in -o out") == 0
    assert listing() == ["other/stimuli/b.wav"]
    assert enhance("in/test/stimuli -o named") == 0
    assert listing("named") == ["a.wav"]


def test_several_inputs():
    make("one/a.wav", "two/a.wav", "three/a.wav")
    assert enhance("one two three/a.wav one/a.wav two/../three/a.wav -o out --format flac --bits 24") == 0
    assert listing() == ["a.flac", "one/a.flac", "two/a.flac"]
    assert soundfile.info("out/a.flac").subtype == "PCM_24"
    assert enhance("one/a.wav two/a.wav -o flat") == 0
    assert listing("flat") == ["a-2.wav", "a.wav"]
    assert enhance("one/a.wav -o single/") == 0
    assert listing("single") == ["a.wav"]


def test_outputs_inside_the_input_folder_are_not_inputs():
    make("in/a.wav")
    assert [enhance("in -o in/out"), enhance("in -o in/out")] == [0, 0]
    assert listing("in") == ["a.wav", "out/a.wav"]


def test_bad_files_are_named_and_the_rest_is_done(capsys):
    make("in/a.wav", "in/z.wav")
    make("in/short.wav", samples=SOUND[:100])
    Path("in/text.wav").write_text("not sound")
    assert enhance("in gone.wav -o out --noise 0.3:0.5") == 1
    assert listing() == ["in/a.wav", "in/z.wav"]
    *failures, summary = capsys.readouterr().err.splitlines()
    assert [name in line for name, line in zip(("gone", "short", "text"), failures, strict=True)] == [
        True
    ] * 3
    assert summary == "5 files: 2 enhanced, 3 failed."


@pytest.mark.parametrize(
    "line",
    [
        "in/a.wav -o in/../in/a.wav",
        "in/a.wav -o link.wav",
        "in/a.wav -o in",
        "in -o in",
        "in -o .",
        "a.wav in/a.wav -o in",
        "a.wav -o in/a.wav --reference in/a.wav -m m-sd:pitch=clean",
    ],
)
def test_no_input_is_ever_replaced(line, capsys):
    make("a.wav", "in/a.wav", "in/in/a.wav")
    Path("link.wav").symlink_to("in/a.wav")
    before = Path("in/a.wav").read_bytes()
    assert enhance(f"{line} --overwrite") == 2
    assert "would replace the input" in capsys.readouterr().err
    assert Path("in/a.wav").read_bytes() == before


def test_an_existing_file_is_only_replaced_when_asked(capsys):
    make("a.wav")
    Path("b.wav").write_text("precious")
    assert enhance("a.wav -o b.wav") == 1
    assert "b.wav exists already" in capsys.readouterr().err
    assert Path("b.wav").read_text() == "precious"
    assert enhance("a.wav -o b.wav --overwrite") == 0
    assert len(read("b.wav")) == len(SOUND)


@pytest.mark.parametrize(
    ("change", "options", "stale"),
    [
        (lambda: None, "--strength 3", 2),
        (lambda: None, "--bits 24", 2),
        (lambda: make("in/a.wav", samples=SOUND[1:]), "", 1),
        (lambda: os.truncate("out/a.wav", 100), "", 1),
    ],
)
def test_a_stale_output_is_never_taken_for_current(capsys, change, options, stale):
    make("in/a.wav", "in/b.wav")
    enhance("in -o out")
    change()
    assert enhance(f"in -o out {options}") == 1
    assert f"{stale} failed" in capsys.readouterr().err
    assert enhance(f"in -o out {options} --overwrite") == 0
    assert f"{stale} enhanced" in capsys.readouterr().err
    assert enhance(f"in -o out {options}") == 0
    assert "2 already done" in capsys.readouterr().err


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_batch_continues(capsys, stop, status):
    make(*(f"in/{number}.wav" for number in range(40)), samples=noisy_speech(8, RATE))
    command = [sys.executable, "-m", "workbench", "enhance", "in", "-o", "out", "-m", "m-spu"]
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (background jobs ignore it)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        while not Path("out/1.wav").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    done = {name: Path("out", name).stat().st_mtime_ns for name in listing()}
    assert enhance("in -o out") == 0
    assert f"{40 - len(done)} enhanced, {len(done)} already done" in capsys.readouterr().err
    assert all(Path("out", name).stat().st_mtime_ns == made for name, made in done.items())
    assert not list(Path("out").glob(".partial*"))


def test_an_unforeseen_error_fails_one_file_only(monkeypatch, capsys):
    def exhausted(source, *arguments, real=job.Run):
        return real(source, *arguments) if source.frames > 100 else 1 / 0

    monkeypatch.setattr(job, "Run", exhausted)
    make("in/a.wav", samples=SOUND[:100])
    make("in/b.wav")
    assert enhance("in -o out") == 1
    assert listing() == ["b.wav"]
    assert "a.wav: Something went wrong" in capsys.readouterr().err


def test_the_pitch_of_a_reference():
    make("noisy/sp01_car_sn5.wav", "noisy/alone.wav", subtype="FLOAT")
    make("clean/sp01.wav", samples=speech(1, RATE), subtype="FLOAT")
    assert enhance("noisy -o out --reference clean", "m-sd:pitch=clean") == 1
    assert listing() == ["sp01_car_sn5.wav"]
    expected = workbench.enhance(SOUND, RATE, "m-sd", pitch="clean", reference=speech(1, RATE))
    np.testing.assert_array_equal(read("out/sp01_car_sn5.wav"), expected.audio)


def test_inner_values_are_exported_beside_the_output():
    stereo = np.stack([SOUND[::-1], SOUND], axis=1)
    make("in/a.wav", samples=np.tile(stereo, (32, 1)), subtype="FLOAT")  # two blocks
    line = "in -o out --export pitch --export harmonics --export-channel 2"
    assert [enhance(line, "m-sd"), enhance(f"{line} --export pitchtier", "m-sd")] == [0, 0]
    assert listing() == ["a.wav", "a.wav.PitchTier", "a.wav.harmonics.csv", "a.wav.pitch.csv"]
    expected = workbench.enhance(np.tile(SOUND, 32), RATE, "m-sd").pitch
    table = np.genfromtxt("out/a.wav.pitch.csv", delimiter=",", skip_header=1)
    np.testing.assert_allclose(table, np.stack([expected.times, expected.hz], axis=1), rtol=1e-4)
    make("b.wav")
    assert enhance("b.wav -o em.wav --export ar", "em") == 0
    assert "speech_lsf1_hz" in Path("em.wav.ar.csv").read_text()


@pytest.mark.parametrize("method", ["m-sd", "w-sd"])
@pytest.mark.parametrize("frames", [1, RATE])
def test_silence_has_inner_values_too(method, frames):
    make("a.wav", samples=np.zeros(frames))
    assert enhance("a.wav -o b.wav --export pitch --export harmonics", method) == 0
    assert listing(".") == ["a.wav", "b.wav", "b.wav.harmonics.csv", "b.wav.pitch.csv"]


def test_a_given_noise_or_pitch_needs_no_method(capsys):
    make("a.wav", subtype="FLOAT")
    assert main(["enhance", "a.wav", "-o", "b.wav", "--noise", "0.3:0.5"]) == 0
    assert "Using m-sd" in capsys.readouterr().err
    np.testing.assert_array_equal(
        read("b.wav"), workbench.enhance(SOUND, RATE, "m-sd", noise=(0.3, 0.5)).audio
    )
    for guide in ({"noise": (0.3, 0.5)}, {"noise": SOUND[:2000]}, {"pitch": ([0, 1], [100, 120])}):
        named = workbench.enhance(SOUND, RATE, "m-sd", **guide)
        np.testing.assert_array_equal(workbench.enhance(SOUND, RATE, **guide).audio, named.audio)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rate": None}, "whole number"),
        ({"rate": np.nan}, "whole number"),
        ({"noise": (0, 4000)}, "in seconds"),
        ({"pitch": 120}, "times, hz"),
        ({"pitch": np.full(9, 120)}, "times, hz"),
        ({"pitch": "clean"}, "reference"),
        ({"method": "em", "pitch": "random"}, "em takes no pitch; these do: m-sd, w-sd"),
    ],
)
def test_slips_in_python_are_usage_errors(arguments, cause):
    with pytest.raises(workbench.UsageError, match=cause):
        workbench.enhance(SOUND, **{"rate": RATE} | arguments)


def test_a_list_of_integers_keeps_its_scale():
    whole = np.rint(SOUND * 32767)
    result = workbench.enhance([int(each) for each in whole], RATE, "m-spu", max_reduction_db=0)
    np.testing.assert_allclose(result.audio, whole, atol=0.1)


def test_options_may_stand_among_the_inputs():
    make("a.wav", "b.wav", "-c.wav")
    assert [enhance("a.wav -o out b.wav"), enhance("-o out -- -c.wav")] == [0, 0]
    assert listing() == ["-c.wav", "a.wav", "b.wav"]


@pytest.mark.parametrize("line", ["enhanse a.wav", "a.wav -o b.wav", "-o b.wav enhance a.wav"])
def test_a_slip_in_the_command_opens_no_window(line, capsys):
    make("a.wav")
    with pytest.raises(SystemExit, match="2"):
        main(line.split())
    assert "enhance" in capsys.readouterr().err


def test_a_preset_file_and_the_copied_command_give_the_same():
    make(name := "-it's $(odd) `name`.wav")
    recipe = Recipe.of("m-spu", paper=True).changed(q=0.4, noise="0.3:0.5")
    recipe.save(Path("my.json"))
    assert main(["enhance", f"./{name}", "-o", "a.wav", "--preset", "my.json", "--bits", "24"]) == 0
    line = command_line(Order((Path(name),), Path("b c.wav"), recipe, bits="24"))
    words = subprocess.run(["sh", "-c", f"printf '%s\\n' {line}"], capture_output=True, text=True).stdout
    assert main(words.splitlines()[1:]) == 0
    assert Path("a.wav").read_bytes() == Path("b c.wav").read_bytes()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("a.wav -o b.wav -m wiener", 2, "no method 'wiener'"),
        ("a.wav -o b.wav -m m-spu:q=7", 2, "q must be"),
        ("a.wav -o b.wav --noise 2:1", 2, "noise must be"),
        ("a.wav -o b.wav --strength=-3", 2, "max_reduction_db must be"),
        ("a.wav -o b.wav -m m-sd:pitch=clean", 2, "--reference"),
        ("a.wav -o b.wav -m auto --noise 0:1", 2, "auto takes no noise; these do: m-spu"),
        (". -o out --export ar", 2, "m-spu has no ar to export; use em"),
        ("a.wav -o b.xyz", 2, "must end in"),
        ("a.wav -o b.wav --format mp3", 2, "contradicts"),
        (". -o new.wav", 2, "need a folder"),
        (". -o a.wav", 2, "need a folder"),
        ("a.wav -o b.wav --preset gone.json", 1, "gone.json"),
        ("gone.wav -o b.wav", 1, "gone.wav"),
        ("gone -o out", 1, "Cannot read gone"),
        ("a.wav -o gone/b.wav", 1, "Cannot write gone/b.wav"),
        (". -o a.wav/out", 1, "Cannot write to a.wav/out"),
        ("empty -o out", 1, "empty holds no audio"),
    ],
)
def test_mistakes_get_one_sentence(capsys, line, status, cause):
    make("a.wav")
    Path("empty").mkdir()
    assert enhance(line) == status
    (sentence,) = capsys.readouterr().err.splitlines()
    assert cause in sentence
    assert listing(".") == ["a.wav"]


def test_clipping_is_reported(capsys):
    make("a.wav", samples=SOUND * 10, subtype="FLOAT")
    assert enhance("a.wav -o b.wav --bits 16 -q") == 0
    assert "samples clipped in b.wav" in capsys.readouterr().err


def test_a_noise_stretch_beyond_the_end_is_reported(capsys):
    make("a.wav")
    assert enhance("a.wav -o b.wav --noise 0:4000 -q") == 0
    assert "a.wav ends long before 4000 s" in capsys.readouterr().err


def test_text_that_the_output_cannot_encode_is_escaped(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    monkeypatch.setattr("workbench.cli.methods.run", lambda _: print("±") or 0)
    assert main(["methods"]) == 0
    assert sys.stdout.buffer.getvalue().strip() == rb"\xb1"


def test_the_settings_are_listed(capsys):
    assert main(["methods", "m-sd"]) == 0
    assert "\nbeta=" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_loads_nothing_slow(command):
    words = [sys.executable, "-X", "importtime", "-m", "workbench", *command.split(), "--help"]
    result = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.stdout.startswith("usage: speech-workbench")
    assert not loaded & {"numba", "scipy.fft", "PySide6", "av", "matplotlib"}


@pytest.mark.parametrize("name", ["a.wav", "a.mp3"])
def test_a_broken_download_is_enhanced_with_a_warning(name, capsys):
    make(f"in/{name}", samples=noisy_speech(4, RATE))
    os.truncate(f"in/{name}", Path("in", name).stat().st_size // 2)
    assert enhance("in -o out --quiet") == 0
    assert f"Warning: in/{name} is cut off: the last 2." in capsys.readouterr().err
    assert len(read("out/a.wav")) == pytest.approx(2 * RATE, rel=0.15)


def test_a_wav_file_loads_only_what_it_needs():
    make("a.wav")
    script = "import sys, workbench.cli; workbench.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "enhance", "a.wav", "-o", "b.wav", "-m", "m-spu"]
    loaded = subprocess.check_output(command, text=True).split()
    assert Path("b.wav").exists()
    assert not {"av", "soxr", "tqdm", "workbench.trace_files"}.intersection(loaded)
