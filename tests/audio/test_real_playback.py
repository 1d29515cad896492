"""The player, through PortAudio and ALSA, into a PulseAudio null sink."""

import subprocess
import threading
import time

import numpy as np

from tests.null_sink import RATE, null_sink, wait_for
from tests.signals import noise
from workbench.audio.player import Player, output_devices
from workbench.audio.track import ArrayTrack

FRAMES, FADE = 3 * RATE, RATE // 100
A = np.c_[noise(3, RATE, seed=1) + 0.2, noise(3, RATE, seed=2) + 0.2]
B = noise(3, RATE, seed=3)[:, None] - 0.2
LEAD = RATE // 2  # of silence, since a stream's first moments can be lost


def after_silence(samples):
    return ArrayTrack(np.pad(samples, ((LEAD, 0), (0, 0))), RATE)


def spin():
    while True:
        pass


def play_a_then_b_while_busy():
    player = Player()
    player.play(after_silence(A), 0, LEAD + FRAMES)
    threading.Thread(target=spin, daemon=True).start()
    wait_for(lambda: player.position > LEAD + RATE // 2)
    player.switch(after_silence(B))
    wait_for(lambda: not player.playing)
    assert (player.take_failure(), player.position) == (None, LEAD + FRAMES)
    time.sleep(0.3)
    player.close()


def test_the_switch_from_a_to_b_is_right_to_the_sample_beside_a_busy_thread():
    with null_sink() as sink:
        heard = sink.record_whole(lambda recording: len(recording) == FRAMES, play_a_then_b_while_busy)
    assert len(heard) == FRAMES
    switch = np.flatnonzero((heard != A).any(axis=1))[0]
    fading = slice(switch, switch + FADE)
    share = ((1 - np.cos(np.pi * (np.arange(FADE) + 0.5) / FADE)) / 2)[:, None]
    assert RATE // 2 < switch < FRAMES - FADE
    assert np.abs(heard[fading] - ((1 - share) * A[fading] + share * B[fading])).max() < 1e-6
    assert (heard[fading.stop :] == B[fading.stop :]).all()


def play_through_an_outage():
    player, track = Player(), ArrayTrack(A, RATE)
    player.play(track, 0, FRAMES, loop_from=0)
    wait_for(lambda: player.position)
    print("playing", flush=True)
    wait_for(lambda: not player.playing)
    print(player.take_failure(), flush=True)
    input()
    player.device = output_devices()[-1]
    player.play(track, 0, RATE // 4)
    wait_for(lambda: not player.playing)
    print(player.take_failure(), player.position, flush=True)
    player.close()


def test_a_server_that_dies_stops_playback_with_a_message_and_a_new_one_is_found():
    with null_sink() as sink:
        child = sink.call(play_through_an_outage, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert child.stdout.readline() == "playing\n"
        sink.server.terminate()
        sink.server.wait()
        assert child.stdout.readline().startswith("Playback stopped")
        sink.start_server()
        assert child.communicate("\n", timeout=120)[0] == f"None {RATE // 4}\n"
