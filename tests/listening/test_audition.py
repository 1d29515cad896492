import numpy as np
import pytest

from tests.fake_audio import FakeBackend
from workbench.audio.player import Player
from workbench.audio.track import ArrayTrack
from workbench.listening.audition import Audition

RATE = 8000


@pytest.fixture
def speakers():
    return FakeBackend(latency=800)


@pytest.fixture
def listen(speakers):
    player = Player(speakers, cross_fade=False)
    tracks = [ArrayTrack(np.full(2 * RATE, level, np.float32), RATE) for level in (0.1, 0.2)]
    yield lambda whole=False: Audition(player, tracks, whole)
    player.close()


def play_for(seconds, audition, speakers):
    block = speakers.pull(round(seconds * RATE))
    audition.poll()
    return block[-1, 0]


def test_only_time_spent_listening_counts_as_heard(listen, speakers):
    audition = listen()
    audition.choose(0)
    play_for(0.2, audition, speakers)
    audition.seek(15000)
    audition.choose(1)
    assert play_for(0.6, audition, speakers) == np.float32(0.2)  # round the end of the loop
    assert [audition.heard(0), audition.heard(1)] == [False, True]


def test_a_whole_sample_counts_at_its_end_even_with_a_pause(listen, speakers):
    audition = listen(whole=True)
    audition.toggle()
    play_for(1.0, audition, speakers)
    audition.toggle()
    play_for(5.0, audition, speakers)
    audition.toggle()
    play_for(1.0, audition, speakers)
    assert not audition.heard(0)
    play_for(0.2, audition, speakers)
    assert (audition.heard(0), audition.playing) == (True, False)


def test_a_loop_lasts_at_least_half_a_second(listen, speakers):
    audition = listen()
    audition.choose(0)
    audition.set_region(15000, 15100)
    assert audition.region == (12000, 16000)
    for _ in range(9):
        play_for(0.3, audition, speakers)
        assert 12000 <= audition.position < 16000
