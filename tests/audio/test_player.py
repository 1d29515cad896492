import builtins
import sys

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from tests.fake_audio import FakeBackend
from tests.signals import noise
from workbench.audio.player import Player, output_devices
from workbench.audio.track import ArrayTrack, StoredTrack
from workbench.errors import WorkbenchError

RATE, FADE = 16000, 80
TONE = (0.5 * np.cos(2 * np.pi * 100 * np.arange(2 * RATE) / RATE)).astype(np.float32)
TONE_STEP = np.abs(np.diff(TONE)).max()


@pytest.fixture
def rig():
    players = []

    def make(cross_fade=True, **device):
        backend = FakeBackend(**device)
        players.append(Player(backend, cross_fade=cross_fade))
        return players[-1], backend

    yield make
    for player in players:
        player.close()


def track(samples):
    return ArrayTrack(samples, RATE)


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def test_a_whole_track_plays_untouched_in_both_ears_and_ends(rig):
    player, backend = rig()
    samples = noise(1.0)
    player.play(track(samples), 0, RATE, gain=0.5)
    assert np.array_equal(backend.pull(RATE - 1), np.c_[samples, samples][:-1] / 2)
    assert player.playing
    assert np.array_equal(backend.pull(100)[:, 0], np.r_[samples[-1] / 2, np.zeros(99)])
    assert (player.playing, player.position, player.take_failure()) == (False, RATE, None)


def test_position_and_the_end_allow_for_latency(rig):
    player, backend = rig(latency=1600)
    player.play(track(TONE), 4000, 8000)
    backend.pull(1000)
    assert player.position == 4000
    backend.pull(3000)
    assert (player.position, player.playing) == (6400, True)
    backend.pull(1600)
    assert (player.position, player.playing) == (8000, False)


@pytest.mark.parametrize("cross_fade", [True, False])
def test_a_sine_and_its_inverse_switch_at_a_peak_without_a_step(rig, cross_fade):
    player, backend = rig(cross_fade)
    player.play(track(TONE), 0, len(TONE))
    backend.pull(1600)
    player.switch(track(np.c_[-TONE, -TONE]))
    assert player.position == 1600
    backend.pull(1600)
    assert largest_step(backend.played) < 1.5 * TONE_STEP
    assert np.array_equal(backend.played[1600 + 2 * FADE :, 1], -TONE[1600 + 2 * FADE : 3200])


def test_a_blind_switch_to_the_same_track_dips_like_any_other(rig):
    player, backend = rig(cross_fade=False)
    ones = track(np.ones(RATE, np.float32))
    player.play(ones, 0, RATE)
    backend.pull(1000)
    player.switch(ones)
    dip = (1 + np.cos(np.pi * (np.arange(2 * FADE) + 0.5) / FADE)) / 2
    assert backend.pull(200)[:, 0] == pytest.approx(np.r_[dip, np.ones(40)], abs=1e-6)


def test_a_loop_keeps_its_period_and_makes_no_click(rig):
    player, backend = rig()
    player.play(track(TONE), 3000, 4080, loop_from=1600)  # from a trough to a peak
    played = backend.pull(1080 + 3 * 2480)[:, 0]
    rounds = played[1080:].reshape(3, 2480)
    assert largest_step(played) < 1.5 * TONE_STEP
    assert np.array_equal(rounds[:, FADE:-FADE], np.tile(TONE[1600 + FADE : 4080 - FADE], (3, 1)))
    assert (player.playing, player.position) == (True, 1600)


@given(
    st.booleans(),
    st.sampled_from([None, 44100]),
    st.lists(
        st.tuples(st.sampled_from(["play", "loop", "switch", "pause"]), st.integers(1, 3000)), max_size=8
    ),
)
def test_no_series_of_commands_clicks(cross_fade, rate, commands):
    backend = FakeBackend(rate)
    player, sign = Player(backend, cross_fade=cross_fade), 1
    backend.pull(2)
    for command, number in commands:
        sign = -sign
        if command == "pause":
            player.pause()
        elif command == "switch":
            player.switch(track(sign * TONE))
        else:
            player.play(track(sign * TONE), number, number + 700, 40 if command == "loop" else None)
        backend.pull(number // 3)
    player.close()
    assert largest_step(backend.played) < 2.5 * TONE_STEP


def test_pause_rests_where_the_sound_stops(rig):
    player, backend = rig(latency=800)
    player.play(track(TONE), 0, len(TONE))
    backend.pull(3200)
    player.pause()
    assert (player.playing, player.position) == (False, 3200)
    assert not backend.pull(1000)[2 * FADE :].any()


def test_a_new_region_from_the_playhead_repeats_nothing(rig):
    player, backend = rig(latency=1600)
    samples = noise(1.0)
    player.play(track(samples), 0, RATE)
    backend.pull(4000)
    player.play(track(samples), player.position, 12000, loop_from=0)
    backend.pull(4000)
    assert backend.played[:, 0] == pytest.approx(samples[:8000], abs=1e-7)


@pytest.mark.parametrize("device_rate", [48000, 44100, 8000])
def test_a_refused_rate_is_resampled_to_the_last_sample_and_stays_in_step(rig, device_rate):
    player, backend = rig(rate=device_rate)
    samples = TONE[:RATE] * np.hanning(RATE).astype(np.float32)
    samples[-1] = 0.9
    player.play(track(samples), 0, RATE)
    backend.pull(1237)
    player.switch(track(samples))
    backend.pull(device_rate)
    expected = soxr.resample(np.pad(samples, (0, RATE)), RATE, device_rate)[: device_rate + 1237]
    assert backend.played[:, 0] == pytest.approx(expected, abs=1e-4)
    assert (player.playing, player.position) == (False, RATE)


@pytest.mark.parametrize(("outputs", "expected"), [(1, [0.3]), (2, [0.35, 0.4]), (8, [0.1, 0.2, 0.6])])
def test_channels_beyond_the_devices_are_mixed_down(rig, outputs, expected):
    player, backend = rig(channels=outputs)
    player.play(track(np.tile(np.float32([0.1, 0.2, 0.6]), (100, 1))), 0, 100)
    assert backend.pull(1)[0] == pytest.approx(expected)


def test_the_end_of_a_long_track_that_is_still_being_filled_plays(rig):
    player, backend = rig()
    stored = StoredTrack(RATE, 1, 3 * 3600 * RATE)
    start = stored.frames - 3 * RATE
    player.play(stored, start, stored.frames)
    stored.write(start + 2 * RATE, TONE[:RATE])
    assert np.array_equal(backend.pull(3 * RATE)[:, 0], np.r_[np.zeros(2 * RATE), TONE[:RATE]])


def test_a_vanished_device_is_reported_once_and_another_takes_over(rig):
    player, backend = rig()
    player.device = "Headphones"
    player.play(track(TONE), 0, len(TONE))
    backend.pull(1000)
    backend.unplug()
    assert "Headphones" in player.take_failure()
    assert (player.playing, player.position, player.take_failure()) == (False, 1000, None)
    with pytest.raises(WorkbenchError, match="Headphones"):
        player.play(track(TONE), 1000, len(TONE))
    player.device = "Speakers"
    player.play(track(TONE), 1000, len(TONE))
    assert np.array_equal(backend.pull(1000)[500:, 0], TONE[1500:2000])


def test_choosing_a_device_while_playing_moves_the_sound_there(rig):
    player, backend = rig()
    player.play(track(TONE), 0, len(TONE))
    backend.pull(1000)
    first, player.device = backend.stream, "Headphones"
    assert (first.alive, backend.stream.device, player.position) == (False, "Headphones", 1000)
    assert np.array_equal(backend.pull(1000)[500:, 0], TONE[1500:2000])
    player.device = "Gone"
    assert not player.playing
    assert "Gone" in player.take_failure()


def test_an_idle_device_is_given_back_and_opened_again(rig, qtbot):
    player, backend = rig()
    player.play(track(TONE), 0, 100)
    backend.pull(3 * RATE)
    qtbot.waitUntil(lambda: not backend.stream.alive)
    assert (player.take_failure(), player.position) == (None, 100)
    player.play(track(TONE), 0, len(TONE))
    assert np.array_equal(backend.pull(100)[:, 0], TONE[:100])


def test_without_portaudio_the_message_says_what_to_install(monkeypatch):
    def failing(name, *arguments, real=builtins.__import__, **options):
        if name == "sounddevice":
            raise OSError("PortAudio library not found")
        return real(name, *arguments, **options)

    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(builtins, "__import__", failing)
    for attempt in (output_devices, lambda: Player().play(track(TONE), 0, 100)):
        with pytest.raises(WorkbenchError, match="libportaudio2"):
            attempt()
