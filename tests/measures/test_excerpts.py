import numpy as np
from hypothesis import given, strategies

from workbench.audio.track import ArrayTrack
from workbench.measures.excerpts import Excerpts, spread


@given(strategies.integers(0, 40), strategies.integers(0, 40))
def test_excerpts_read_as_if_joined(start, length):
    excerpts = Excerpts(ArrayTrack(np.arange(100, dtype=np.float32), 8000), [(5, 15), (30, 31), (80, 100)])
    joined = np.r_[5:15, 30, 80:100, np.zeros(80)]
    assert np.array_equal(excerpts.read(start, start + length)[:, 0], joined[start : start + length])


def test_an_hour_gives_a_minute_from_all_over_it():
    spans = np.array(spread(600, 4200, 1))
    assert np.diff(spans).sum() == 60
    assert ((spans - 600) // 240).T.tolist() == [list(range(15))] * 2
    assert len(set((spans[:, 0] - 600) % 240)) == 15
    assert spread(5, 95, 1) == [(5, 95)]
