import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.signals import noisy_speech
from workbench.audio.track import ArrayTrack
from workbench.dsp.pitch_edits import PitchEdit, corrected, redrawn, replaced, shifted
from workbench.engine import Guides, Run
from workbench.methods.recipe import Recipe

TIMES = np.arange(100) / 10
ESTIMATE = np.where(np.arange(100) % 7, 240 + np.arange(100), np.nan).astype(np.float32)

stretches = st.lists(st.integers(0, 100), min_size=2, max_size=2, unique=True).map(sorted)
steps = st.tuples(st.sampled_from(["up", "down", "unvoice", "draw", "back"]), stretches)


@given(st.lists(steps, max_size=8).filter(lambda each: sum(s[0] in ("up", "down") for s in each) < 3))
def test_stretches_give_what_editing_every_frame_gives(steps):
    edits, wanted = (), ESTIMATE.copy()
    for kind, (first, last) in steps:
        stretch, frames = (first / 10, last / 10), slice(first, last)
        if kind in ("up", "down"):
            edits = shifted(edits, 0, stretch, 1 if kind == "up" else -1)
            wanted[frames] *= 2 if kind == "up" else 0.5
        elif kind == "back":
            edits, wanted[frames] = replaced(edits, 0, stretch), ESTIMATE[frames]
        elif kind == "unvoice":
            edits, wanted[frames] = redrawn(edits, 0, stretch, ()), np.nan
        else:
            edits = redrawn(edits, 0, stretch, ((stretch[0], 200), (stretch[1], 300)))
            wanted[frames] = 200 + 100 * np.arange(last - first) / (last - first)
    np.testing.assert_allclose(corrected(edits, TIMES, ESTIMATE), wanted, rtol=1e-5)


def test_an_octave_up_and_down_again_is_no_edit():
    assert shifted(shifted((), 0, (1, 2), 1), 0, (1, 2), -1) == ()


def test_channels_are_edited_apart():
    edits = redrawn(shifted((), 1, (1, 2), 1), 0, (0, 3), ())
    assert replaced(edits, 0, (0, 9)) == (PitchEdit(1, 1, 2, None, 1),)


def test_identical_channels_share_their_edits_and_others_do_not():
    samples = np.stack([noisy_speech(1), noisy_speech(1), noisy_speech(1, seed=1)], axis=1)
    guides = Guides(pitch_edits=redrawn((), 1, (0, 2), ()))
    (piece,) = Run(ArrayTrack(samples, 16000), Recipe.of("m-sd"), guides).pieces()
    assert [bool(np.isnan(each["pitch"]).all()) for each in piece.traces] == [True, True, False]
