import gc
import os
import re
import struct
import subprocess
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
import soundfile

from tests.audio.made_files import encode, strongest_hz, tone
from tests.signals import decibels, noise
from workbench.audio import limits
from workbench.audio.reading import STRETCH_SAMPLES, SUFFIXES, AudioFile, load
from workbench.errors import WorkbenchError

RATE = 16000


def saved(path, samples, rate=RATE, **options):
    soundfile.write(path, samples, rate, **options)
    return path


def patch(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


@pytest.mark.parametrize(
    ("name", "kind", "subtype"),
    [
        *[("a.wav", "WAV", each) for each in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")],
        *[("a.wav", "WAV", each) for each in ("ULAW", "ALAW")],
        *[("a.flac", "FLAC", each) for each in ("PCM_S8", "PCM_16", "PCM_24")],
        ("a.wav", "WAVEX", "PCM_24"),
        ("a.wav", "RF64", "PCM_16"),
        ("a.w64", "W64", "FLOAT"),
        ("a.aiff", "AIFF", "PCM_24"),
        ("a.sph", "NIST", "PCM_16"),
        ("timit.WAV", "NIST", "ULAW"),
        ("a.au", "AU", "PCM_16"),
        ("a.caf", "CAF", "PCM_16"),
        ("really flac.mp3", "FLAC", "PCM_16"),
    ],
)
def test_lossless_files_match_soundfile(tmp_path, name, kind, subtype):
    path = saved(tmp_path / name, tone(0.7, RATE, channels=2), format=kind, subtype=subtype)
    file = load(path)
    assert (file.subtype, file.track.rate, file.warnings) == (subtype, RATE, [])
    np.testing.assert_array_equal(file.track.read(), soundfile.read(path, dtype="float32")[0])
    assert path.suffix.lower() in SUFFIXES
    np.testing.assert_array_equal(load(path, in_place=True).track.read(-5, 70000), file.track.read(-5, 70000))


@pytest.mark.parametrize(
    ("name", "codec", "video", "subtype"),
    [
        ("a.mp3", "libmp3lame", False, None),
        ("a.opus", "libopus", False, None),
        ("a.webm", "libopus", False, None),
        ("a.M4A", "aac", False, None),
        ("a.aac", "aac", False, None),
        ("a.m4a", "alac", False, "PCM_24"),
        ("a.mp4", "aac", True, None),
        ("a.mkv", "aac", True, None),
        ("a.mov", "pcm_s16be", True, "PCM_16"),
    ],
)
def test_compressed_files_and_videos(tmp_path, name, codec, video, subtype):
    file = load(encode(tmp_path / name, tone(1, 48000, channels=2), 48000, codec, video))
    assert (file.subtype, file.warnings) == (subtype, [])
    assert file.track.duration == pytest.approx(1, abs=0.05)
    assert strongest_hz(file.track.read(), 48000) == pytest.approx([440, 880], abs=2)


@pytest.mark.parametrize(("kind", "channels"), [("WAV", 3), ("WAV", 11), ("WAV", 64), ("OGG", 12)])
def test_many_channels_keep_their_order(tmp_path, kind, channels):
    file = load(saved(tmp_path / "a", tone(0.5, RATE, 100, channels), format=kind))
    assert strongest_hz(file.track.read(), RATE) == pytest.approx(100 * np.arange(1, channels + 1))


@pytest.mark.parametrize("seconds", [0.5, 2.7, 13.1])
def test_vorbis_is_read_to_the_sample(tmp_path, seconds):
    path = saved(tmp_path / "a.ogg", tone(seconds, 20000, 100))
    np.testing.assert_allclose(load(path).track.read()[:, 0], soundfile.read(path)[0], atol=1e-5)


def test_amr_keeps_its_pauses(tmp_path):
    speech, comfort_noise, nothing = b"\x3c" + bytes(31), b"\x44" + bytes(5), b"\x7c"
    (path := tmp_path / "memo.amr").write_bytes(b"#!AMR\n" + (speech * 20 + comfort_noise + nothing * 29) * 2)
    file = load(path)
    assert (file.track.rate, file.track.duration, file.warnings) == (8000, 2.0, [])


@pytest.mark.parametrize(
    "name", ["интервью 会议 🎙.WAV", "10:30.wav", "concat:a.wav", "pipe:0", "%d.wav", os.fsdecode(b"\xe9.wav")]
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "a.wav", tone(1, RATE))
    saved(tmp_path / "b.wav", tone(0.5, RATE)).rename(name)
    assert load(Path(name)).track.duration == 0.5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_does_not_open_other_files(tmp_path, name, text):
    saved(tmp_path / "other.mp3", tone(1, RATE))
    (tmp_path / name).write_text(text)
    with pytest.raises(WorkbenchError, match="not an audio file"):
        load(tmp_path / name)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (Path.touch, "is empty"),
        (Path.mkdir, "a folder"),
        (lambda path: path.write_text("minutes of the meeting\n" * 99), "not an audio file"),
        (lambda path: saved(path, np.zeros(0), format="WAV"), "is empty"),
        (lambda path: encode(path, np.zeros(1), RATE, None, video=True), "has no sound"),
        (lambda path: saved(path, np.zeros(9), 4000, format="WAV"), "4000 Hz"),
        (lambda path: saved(path, np.zeros(9), 768000, format="WAV"), "768000 Hz"),
        (lambda path: saved(path, np.zeros((9, 65)), format="WAV"), "65 channels"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, make, cause):
    make(tmp_path / "bad.mp4")
    with pytest.raises(WorkbenchError, match=rf"bad\.mp4.*{cause}"):
        load(tmp_path / "bad.mp4")


def test_too_long_is_refused_by_the_header_or_else_while_decoding(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_HOURS", 1 / 3600)
    with pytest.raises(WorkbenchError, match="the limit is"):
        AudioFile(saved(tmp_path / "a.wav", tone(2, RATE)))
    patch(path := saved(tmp_path / "a.flac", tone(2, RATE)), 22, bytes(4))
    file = AudioFile(path)
    with pytest.raises(WorkbenchError, match="the limit is"):
        list(file.decode())


def test_nan_and_infinity_are_repaired_with_a_warning(tmp_path):
    samples = tone(1, RATE)
    samples[[100, 200, 300], 0] = np.nan, np.inf, -1e30
    file = load(saved(tmp_path / "a.wav", samples, subtype="FLOAT"))
    samples[[100, 200, 300]] = 0
    np.testing.assert_array_equal(file.track.read(), samples)
    assert "a.wav has 3 NaN" in file.warnings[0]


@pytest.mark.parametrize("size", [0, 2048, 0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF])
@pytest.mark.parametrize("subtype", ["PCM_16", "ULAW"])
def test_a_wav_header_that_was_never_finalised(tmp_path, size, subtype):
    path = saved(tmp_path / "a.wav", tone(3, RATE), subtype=subtype)
    expected = load(path).track.read()
    patch(path, 4, struct.pack("<I", min(size + 36, 0xFFFFFFFF)))
    patch(path, path.read_bytes().index(b"data") + 4, struct.pack("<I", size))
    assert AudioFile(path).track.duration == pytest.approx(3, abs=0.01)
    np.testing.assert_array_equal(load(path).track.read(), expected)
    assert load(path).warnings == []


def test_a_recording_that_stopped_at_once(tmp_path):
    path = saved(tmp_path / "a.wav", tone(1, RATE)[:100])
    patch(path, 4, struct.pack("<I", 36))
    patch(path, 40, bytes(4))
    assert load(path).track.frames == 100


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_a_big_endian_wav(tmp_path, subtype):
    path = saved(tmp_path / "a.wav", tone(0.1, RATE), subtype=subtype, endian="BIG")
    np.testing.assert_allclose(load(path).track.read(), tone(0.1, RATE), atol=1e-4)


def test_an_unfinished_big_endian_wav_is_refused_not_read_as_noise(tmp_path):
    patch(path := saved(tmp_path / "a.wav", tone(1, RATE), endian="BIG"), 40, bytes(4))
    with pytest.raises(WorkbenchError, match=r"a\.wav is a big-endian WAV"):
        load(path)


@pytest.mark.parametrize("in_place", [False, True])
def test_an_empty_chunk_costs_no_samples(tmp_path, in_place):
    path = saved(tmp_path / "a.wav", tone(1, RATE))
    expected, data = load(path).track.read(), path.read_bytes()
    path.write_bytes(data[:36] + b"acid" + bytes(4) + data[36:])
    np.testing.assert_array_equal(load(path, in_place).track.read(), expected)


@pytest.mark.parametrize("name", ["a.w64", "a.aiff", "a.caf", "a.au"])
def test_other_uncompressed_files_that_were_written_to_a_pipe(tmp_path, name):
    written, samples = [], (tone(1, RATE) * 2**15).astype(np.int16)
    with av.open(SimpleNamespace(write=written.append), "w", format=name[2:]) as box:
        sound = box.add_stream("pcm_s16le" if name == "a.w64" else "pcm_s16be", rate=RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples.T, "s16", "mono")
        frame.sample_rate = RATE
        box.mux(sound.encode(frame))
    (tmp_path / name).write_bytes(b"".join(written))
    file = load(tmp_path / name)
    np.testing.assert_array_equal(file.track.read(), samples / 2**15)
    assert file.warnings == []


def with_24_bits_in_32(path, words):
    saved(path, np.zeros(len(words)), subtype="PCM_32")
    patch(path, 34, struct.pack("<H", 24))
    patch(path, 44, words.tobytes())
    return path


@pytest.mark.parametrize("place", [lambda n: n, lambda n: n & 0xFFFFFF, lambda n: n << 8])
def test_integers_with_unstated_padding_are_refused_not_read_as_noise(tmp_path, place):
    path = with_24_bits_in_32(tmp_path / "a.wav", place((tone(0.1, RATE) * 2**23).astype("<i4")))
    with pytest.raises(WorkbenchError, match=r"a\.wav pads 24-bit samples"):
        load(path)


def test_floats_under_that_header_are_read(tmp_path):
    path = with_24_bits_in_32(tmp_path / "a.wav", tone(0.1, RATE) * 2**23)
    np.testing.assert_allclose(load(path).track.read(), tone(0.1, RATE), atol=1e-6)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
def test_a_dropped_file_is_freed_without_a_collection(tmp_path, name, in_place):
    """Or a batch of short files runs out of file handles."""
    path = saved(tmp_path / name, tone(0.1, RATE))
    gc.disable()
    try:
        track = weakref.ref(load(path, in_place).track)
        assert track() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", ["WAV", "WAVEX", "RF64", "W64", "CAF", "NIST"])
def test_a_file_that_is_still_being_recorded(tmp_path, kind):
    with soundfile.SoundFile(tmp_path / "a", "w", RATE, 1, format=kind) as file:
        file.write(tone(1, RATE))
        assert (load(tmp_path / "a").track.frames, load(tmp_path / "a").warnings) == (RATE, [])


@pytest.mark.parametrize("tag", [b"LIST\xec\x03\0\0INFO", b"ID3\3\0\0\0\0\7\x68", b"id3 \xe8\x03\0\0"])
def test_tags_after_the_sound_are_not_sound(tmp_path, tag):
    path = saved(tmp_path / "a.wav", tone(1, RATE))
    path.write_bytes(path.read_bytes() + tag + b"\xe9" * 1000)
    assert load(path).track.duration == 1


def test_a_flac_header_that_claims_days(tmp_path):
    patch(path := saved(tmp_path / "a.flac", tone(1, RATE)), 22, b"\xff" * 4)
    assert load(path).track.duration == 1


def test_a_variable_rate_mp3_without_a_length_header(tmp_path):
    samples = np.concatenate([noise(1, RATE, 0.2), np.zeros(8 * RATE), tone(1, RATE)[:, 0]])
    data = saved(tmp_path / "a.mp3", samples, bitrate_mode="VARIABLE", compression_level=0).read_bytes()
    assert b"Xing" in data
    (tmp_path / "a.mp3").write_bytes(data.replace(b"Xing", bytes(4)))
    file = load(tmp_path / "a.mp3")
    assert (file.track.duration, file.warnings) == (pytest.approx(10, abs=0.2), [])


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.ogg", "a.aac", "a.m4a", "a.mkv"])
def test_a_file_cut_off_in_mid_frame(tmp_path, name):
    path, samples = tmp_path / name, noise(12, RATE, 0.1)
    if path.suffix in (".aac", ".m4a", ".mkv"):
        encode(path, samples, RATE, "aac", options={"movflags": "faststart"})
    else:
        saved(path, samples)
    whole = load(path).track.read()
    os.truncate(path, path.stat().st_size * 2 // 3 | 1)
    cut = load(path).track.read()
    assert 6.5 * RATE < len(cut) < 8.5 * RATE
    np.testing.assert_array_equal(cut[: 6 * RATE], whole[: 6 * RATE])


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("kind", "subtype"),
    [
        *[("WAV", each) for each in ("PCM_16", "FLOAT", "ULAW", "IMA_ADPCM")],
        *[(each, None) for each in ("WAVEX", "RF64", "AIFF", "AU", "FLAC", "MP3")],
    ],
)
def test_a_broken_download_says_how_much_is_missing(tmp_path, kind, subtype, in_place):
    path = saved(tmp_path / "a", noise(12, RATE, 0.1), format=kind, subtype=subtype)
    os.truncate(path, path.stat().st_size * 2 // 3)
    file = load(path, in_place)
    warning = file.warnings[-1]
    missing, whole = re.fullmatch(
        r".*a is cut off: the last (.*) s of its (.*) s are missing\.", warning
    ).groups()
    assert (float(whole), file.track.duration) == pytest.approx((12, 8), abs=0.3)
    assert float(missing) == pytest.approx(float(whole) - file.track.duration, abs=0.11)


@pytest.mark.parametrize(
    ("name", "codec", "warning"),
    [
        *[(name, "libopus", "its end is missing") for name in ("a.opus", "a.ogg")],
        *[(name, "pcm_s16le", "its end is missing") for name in ("a.caf", "a.w64")],
        *[(name, "libopus", "s of its 12.0 s are missing") for name in ("a.mkv", "a.webm")],
        ("a.wav", "adpcm_ms", "s of its 12.0 s are missing"),
    ],
)
def test_a_cut_is_noticed_by_the_count_of_bytes(tmp_path, name, codec, warning):
    path = encode(tmp_path / name, noise(12, 48000, 0.1), 48000, codec)
    assert load(path).warnings == []
    os.truncate(path, path.stat().st_size * 2 // 3)
    file = load(path)
    assert file.track.duration == pytest.approx(8, abs=1.1)
    assert re.search(f"is cut off: .*{warning}", file.warnings[-1])


def test_a_call_recorded_without_a_length_is_not_cut_off(tmp_path):
    path = encode(tmp_path / "a.webm", tone(2, 48000), 48000, "libopus", options={"live": "1"})
    assert load(path).warnings == []


def test_tags_do_not_hide_that_an_mp3_is_cut_off_nor_make_it_seem_so(tmp_path):
    sound = saved(path := tmp_path / "a.mp3", noise(12, RATE, 0.1)).read_bytes()
    cover = b"ID3\3\0\0\0\x08\0\0" + bytes(8 << 14)
    for data, warned in ((cover + sound, 0), (sound + sound, 0), (cover + sound[: len(sound) // 2], 1)):
        path.write_bytes(data)
        assert len(load(path).warnings) == warned


def test_a_wav_read_in_place_needs_neither_ffmpeg_nor_a_copy(tmp_path):
    script = (
        "import sys, pathlib; from workbench.audio.reading import load\n"
        "print(load(pathlib.Path(sys.argv[1]), in_place=True).track.read().shape, 'av' in sys.modules)"
    )
    command = [sys.executable, "-c", script, saved(tmp_path / "a.wav", tone(1, RATE))]
    assert subprocess.check_output(command, text=True).strip() == "(16000, 1) False"
    assert not Path(os.environ["XDG_CACHE_HOME"]).exists()


def test_a_file_that_shrinks_after_it_was_opened(tmp_path):
    path = saved(tmp_path / "a.wav", tone(3, RATE))
    copied, in_place = load(path).track, load(path, in_place=True).track
    os.truncate(path, 1000)
    assert copied.read(RATE).any()
    with pytest.raises(WorkbenchError, match=r"a\.wav became shorter"):
        in_place.read(RATE)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg", "a.m4a"])
def test_sound_after_damage_keeps_its_time(tmp_path, name):
    path, samples = tmp_path / name, noise(12, RATE, 0.1) + tone(12, RATE, 441.3)[:, 0]
    encode(path, samples, RATE, "aac") if name == "a.m4a" else saved(path, samples)
    whole = load(path).track.read()
    patch(path, path.stat().st_size // 2, b"\x55" * 2000)
    file = load(path)
    assert file.track.duration == pytest.approx(len(whole) / RATE, abs=0.02)
    assert name in file.warnings[0]
    assert decibels(file.track.read(10 * RATE, 11 * RATE) - whole[10 * RATE : 11 * RATE]) < -25


def test_lost_packets_of_a_call_become_silence(tmp_path):
    track = load(encode(tmp_path / "a.webm", tone(2, 48000), 48000, "libopus", silent_from=1)).track
    assert track.duration == pytest.approx(3, abs=0.01)
    assert not track.read(50000, 90000).any()


def test_a_stream_that_changes_rate_and_layout(tmp_path):
    first = encode(tmp_path / "1.aac", tone(4, 44100, channels=2), 44100, "aac")
    second = encode(tmp_path / "2.aac", tone(2, 22050, 1000), 22050, "aac")
    (path := tmp_path / "both.aac").write_bytes(first.read_bytes() + second.read_bytes())
    file = load(path)
    assert (file.track.rate, file.track.duration) == (44100, pytest.approx(6.1, abs=0.1))
    assert strongest_hz(file.track.read(200000, 244100), 44100) == pytest.approx([1000, 1000])
    assert "changes its rate" in file.warnings[0]


def test_decoding_yields_long_stretches_as_they_are_stored(tmp_path):
    file = AudioFile(saved(tmp_path / "a.flac", tone(80, RATE)))
    assert file.track.missing(0, file.track.frames) == 80 * RATE
    stretches = file.decode()
    first = next(stretches)
    assert RATE <= len(first) < 2 * STRETCH_SAMPLES
    assert file.track.missing(0, file.track.frames) == 80 * RATE - len(first)
    np.testing.assert_array_equal(np.concatenate([first, *stretches]), file.track.read())
