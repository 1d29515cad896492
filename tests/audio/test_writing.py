import resource
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from tests.audio.made_files import strongest_hz, tone
from tests.signals import noise
from workbench import leftovers
from workbench.audio import writing
from workbench.audio.reading import load
from workbench.audio.writing import FORMATS, write
from workbench.errors import UsageError, WorkbenchError
from workbench.files import atomic


@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.wav", each) for each in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT", "DOUBLE", "ULAW", "ALAW")]
    + [("a.FLAC", each) for each in ("PCM_S8", "PCM_16", "PCM_24")],
)
def test_samples_come_back_bit_for_bit(tmp_path, name, subtype):
    soundfile.write(tmp_path / name, np.linspace(-1, 1, 200_000).reshape(-1, 2), 44100, subtype)
    first = load(tmp_path / name)
    assert write(tmp_path / name, first.track.chunks(), 44100, 2, first.subtype) == []
    again = load(tmp_path / name)
    assert again.subtype == subtype
    np.testing.assert_array_equal(again.track.read(), first.track.read())


@pytest.mark.parametrize(
    ("name", "given", "stored"),
    [
        ("a.wav", None, "PCM_16"),
        ("a.wav", "PCM_S8", "PCM_U8"),
        ("a.flac", "FLOAT", "PCM_24"),
        ("a.flac", "ULAW", "PCM_16"),
        ("a.ogg", "PCM_24", "VORBIS"),
    ],
)
def test_the_nearest_sample_format_is_taken(tmp_path, name, given, stored):
    write(tmp_path / name, [tone(0.1, 8000)], 8000, 1, given)
    assert soundfile.info(tmp_path / name).subtype == stored


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "ULAW", "ALAW"])
def test_overs_clip_without_wrapping_and_are_reported(tmp_path, subtype):
    (note,) = write(tmp_path / "a.wav", [np.float32([1.5, -1.5, 1, -1, 0.5])], 8000, 1, subtype)
    assert note.startswith("2 samples clipped")
    assert load(tmp_path / "a.wav").track.read()[:, 0] == pytest.approx([1, -1, 1, -1, 0.5], abs=0.025)


def test_float_output_is_not_clipped(tmp_path):
    assert write(tmp_path / "a.wav", [np.float32([1.5, -7])], 8000, 1, "FLOAT") == []
    assert load(tmp_path / "a.wav").track.read()[:, 0].tolist() == [1.5, -7]


def test_a_long_ogg_file_reads_back_at_full_length(tmp_path):
    write(tmp_path / "a.ogg", [np.tile(tone(1, 44100, channels=2), (100, 1))], 44100, 2, None)
    assert load(tmp_path / "a.ogg").track.frames == 100 * 44100


@pytest.mark.parametrize(
    ("name", "rate", "channels", "stored"),
    [
        ("a.mp3", 8000, 1, 8000),
        ("a.mp3", 44100, 2, 44100),
        ("a.mp3", 20000, 1, 22050),
        ("a.mp3", 192000, 2, 48000),
        ("a.ogg", 20000, 1, 20000),
        ("a.ogg", 384000, 1, 192000),
        ("a.flac", 384000, 8, 384000),
        *[("a.ogg", 8000, channels, 8000) for channels in range(3, 10)],
    ],
)
def test_any_rate_and_channel_order(tmp_path, name, rate, channels, stored):
    notes = write(tmp_path / name, [tone(0.5, rate, 100, channels)], rate, channels, "PCM_16")
    track = load(tmp_path / name).track
    assert (track.rate, track.duration, bool(notes)) == (stored, 0.5, stored != rate)
    if channels != 6:  # Vorbis keeps only the lowest tones of 5.1's fourth channel
        assert strongest_hz(track.read(), stored) == pytest.approx(100 * np.arange(1, channels + 1))


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("frames", [100, 51761])
def test_the_length_is_exact(tmp_path, suffix, frames):
    write(tmp_path / f"a{suffix}", [tone(4, 16000)[:frames]], 16000, 1, None)
    assert soundfile.info(tmp_path / f"a{suffix}").frames == frames
    assert load(tmp_path / f"a{suffix}").track.frames == frames


@pytest.mark.parametrize(
    ("name", "channels", "error", "cause"),
    [
        ("a.mp3", 3, WorkbenchError, "at most 2 channels"),
        ("a.flac", 9, WorkbenchError, "at most 8 channels"),
        ("a.xyz", 1, UsageError, "must end in"),
        ("absent/a.wav", 1, WorkbenchError, "no such file"),
    ],
)
def test_refusals(tmp_path, name, channels, error, cause):
    with pytest.raises(error, match=f"{name}.*{cause}"):
        write(tmp_path / name, [tone(0.1, 8000, 100, channels)], 8000, channels, None)
    assert not list(tmp_path.iterdir())


def test_a_wav_file_too_large_for_its_header_is_rf64(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "LARGEST_WAV", 10_000)
    write(tmp_path / "a.wav", [tone(1, 8000)], 8000, 1, "PCM_16", frames=8000)
    assert (tmp_path / "a.wav").read_bytes()[:4] == b"RF64"
    assert load(tmp_path / "a.wav").track.frames == 8000
    with pytest.raises(WorkbenchError, match="4 GB"):
        write(tmp_path / "b.wav", [tone(1, 8000)], 8000, 1, "PCM_16")


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_running_out_of_room_keeps_the_old_file(tmp_path, suffix, share):
    path, samples = tmp_path / f"a{suffix}", noise(3, 16000, 0.1)
    write(path, [samples], 16000, 1, None)
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * len(old)), limits[1]))
    try:
        with pytest.raises(WorkbenchError, match=rf"Cannot write .*a\{suffix}: file too large"):
            write(path, [samples], 16000, 1, None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], old)


def test_what_a_crash_left_is_swept_but_not_what_is_being_written(tmp_path):
    crash = "import os, sys, workbench.files as f\nwith f.atomic(f.Path(sys.argv[1])): os._exit(0)"
    subprocess.run([sys.executable, "-c", crash, tmp_path / "a.wav"], check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with atomic(tmp_path / "b.wav") as partial:
        leftovers.sweep()
        assert list(tmp_path.iterdir()) == [partial]
