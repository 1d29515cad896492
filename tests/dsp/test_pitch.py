import itertools

import numpy as np
import pytest

from tests.benchmarks import pitch as benchmark
from tests.signals import noise, speech
from workbench.dsp import pitch
from workbench.dsp.framing import Framing, power
from workbench.dsp.voice_activity import voice_activity

RATE = 8000
TIMES = np.arange(0, 3, 0.01)
VOWELS, PAUSES = np.abs(TIMES % 0.5 - 0.15) < 0.11, np.abs(TIMES % 0.5 - 0.4) < 0.06


@pytest.mark.parametrize("level", [0, 0.03])
@pytest.mark.parametrize(
    ("f0", "limits"), [(85, (70, 400)), (220, (70, 400)), (62, (50, 400)), (900, (70, 1200))]
)
def test_a_gliding_voice_is_followed(f0, limits, level):
    found = pitch.estimate(speech(3, RATE, f0) + noise(3, RATE, level), *limits).at(TIMES)
    truth = f0 * (1 + 0.1 * np.sin(2 * np.pi * 0.7 * TIMES))
    np.testing.assert_allclose(found[VOWELS], truth[VOWELS], rtol=0.04 if f0 < 70 else 0.015)
    assert np.isnan(found[PAUSES]).all()


def test_fricatives_get_a_pitch_only_if_all_speech_does():
    bursts = noise(3, RATE, 0.1, seed=1) * (np.arange(3 * RATE) % 4000 < 2400) + noise(3, RATE)
    assert np.mean(pitch.estimate(bursts, 70, 400).at(TIMES)[VOWELS] > 0) < 0.1
    assert np.mean(pitch.estimate(bursts, 70, 400, in_all_speech=True).at(TIMES)[VOWELS] > 0) > 0.95


def test_viterbi_finds_the_best_of_all_paths():
    def worth(path):
        total = sum(1 if state < 0 else row[state] for row, state in zip(salience, path, strict=True))
        for one, other in itertools.pairwise([*path, -1]):
            glide = pitch._GLIDE * abs(one - other) if abs(one - other) <= pitch._REACH else pitch._LEAP
            total -= 0 if one == other else pitch._SWITCH if min(one, other) < 0 else glide
        return total

    states = [3, 10, 17, 40]
    for seed in range(10):
        salience = np.full((5, 44), -50, np.float32)
        salience[:, states] = np.random.default_rng(seed).normal(0, 4, (5, 4))
        found = np.nan_to_num(
            pitch._best_path(salience, np.arange(5), np.ones(5, np.float32)), nan=-1
        ).astype(int)
        best = max(map(worth, itertools.product([-1, *states], repeat=5)))
        assert worth(found) == pytest.approx(best, abs=0.01)


def test_voice_activity_fires_in_speech_and_hangs_over():
    framing = Framing.timed(RATE, 30, 0.5, "hann")
    powers = power(framing.analyse(noise(2, RATE, level=1)))
    powers[50:60] *= 10
    active = np.flatnonzero(voice_activity(powers, np.ones_like(powers), framing))
    assert active.tolist() == list(range(50, 63))


@pytest.mark.parametrize(("condition", "most"), [(None, 7), (("white", 0), 10), (("babble", 5), 13)])
def test_frame_error_on_real_speech(corpus, condition, most):
    assert benchmark.frame_error(benchmark.ours, benchmark.sentences(corpus, condition)) < most
