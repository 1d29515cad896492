import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from tests.signals import decibels, noise, noisy_speech
from workbench.audio.track import ArrayTrack, StoredTrack
from workbench.project.band import BandTrack
from workbench.project.importing import conform
from workbench.project.peaks import Peaks
from workbench.project.pictures import Spectrogram
from workbench.project.tiles import Coverage, Tiles


def sine(hz, rate=16000, seconds=2):
    return np.sin(2 * np.pi * hz * np.arange(seconds * rate) / rate).astype(np.float32)


def sheet_of(track, seconds, width, tiles=None):
    tiles, coverage = tiles or Tiles(), Coverage.of(Spectrogram(track, 0, 32), seconds, width)
    for index in tiles.outdated(coverage):
        tiles.compute(coverage, index)
    return tiles.sheet(coverage)


@pytest.mark.parametrize("rate", [8000, 44100, 192000])
@pytest.mark.parametrize("width", [20, 1000])
def test_a_sine_shows_its_level_at_any_rate_and_zoom(rate, width):
    sheet = sheet_of(ArrayTrack(0.1 * sine(1000, rate), rate), (0, 2), width)
    assert sheet.value(1, 1000) == pytest.approx(-20, abs=1.5)
    assert sheet.value(1, 2000) < -90


@given(st.integers(1000, 479_000), st.integers(100, 1500))
def test_a_click_keeps_its_place_and_its_level_however_far_out(position, width):
    samples = np.zeros(480_000, np.float32)
    samples[position] = 1
    sheet = sheet_of(ArrayTrack(samples, 8000), (0, 60), width)
    row = sheet.pixels(np.linspace(0, 60, width + 1), np.array([1000.0, 2000.0]))[0]
    assert abs(row.argmax() + 0.5 - position / 480_000 * width) <= 1.5
    centred_db = 20 * np.log10(4 / 256)
    assert (int(row.max()) - 255) * 0.625 > centred_db - 6.5  # half way between two frames, Hann halves it


@pytest.mark.parametrize("claimed", [0, 8000, 32000, 64000])
def test_tiles_follow_a_track_that_fills(claimed):
    track, tiles = StoredTrack(16000, 1, claimed), Tiles()
    assert sheet_of(track, (0, 2), 500, tiles).value(1, 1000) < -150
    track.write(0, sine(1000)[:, None])
    assert sheet_of(track, (0, 2), 500, tiles).value(1, 1000) > -1


def test_a_band_keeps_what_is_inside_without_delay():
    band = BandTrack(ArrayTrack(sine(300) + sine(1000) + sine(3000), 16000), (800, 1200))
    joined = np.concatenate(list(band.chunks(4000, 12000, size=777)))[:, 0]
    np.testing.assert_allclose(joined, sine(1000)[4000:12000], atol=1e-3)


def test_the_outline_keeps_a_lone_peak():
    samples, peaks = noise(10, level=0.01)[:, None], Peaks(160_000)
    samples[100_100] = -0.9
    for part in np.array_split(samples, 7):
        peaks.add(part)
    low, _ = peaks.outline(0, 160_000, 100)
    assert (len(low), low.argmin(), peaks.highest) == (100, 62, pytest.approx(0.9))


@pytest.mark.parametrize("late", [400, -160])
def test_another_tools_output_is_resampled_and_aligned(tmp_path, late):
    samples = noisy_speech()
    theirs = soxr.resample(np.roll(samples, late), 16000, 44100)
    soundfile.write(tmp_path / "theirs.wav", np.stack([theirs, theirs], axis=1), 44100, "FLOAT")
    track, delay_s, _ = conform(tmp_path / "theirs.wav", ArrayTrack(samples, 16000))
    assert (track.rate, track.channels, track.frames, delay_s) == (16000, 1, len(samples), late / 16000)
    assert decibels((track.read()[:, 0] - samples)[500:-500]) < decibels(samples) - 20


def test_a_slow_picture_can_be_shown_with_gaps():
    tiles, coverage = Tiles(), Coverage.of(Spectrogram(ArrayTrack(sine(1000), 16000), 0, 32), (0, 2), 1000)
    assert tiles.sheet(coverage, gaps=True) is None
    tiles.compute(coverage, 0)
    assert tiles.sheet(coverage) is None
    assert [round(tiles.sheet(coverage, gaps=True).value(seconds, 1000)) for seconds in (0.1, 1.5)] == [
        0,
        -159,
    ]
