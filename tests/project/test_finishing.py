"""The whole sound of a pane, as an export needs it."""

from concurrent.futures import CancelledError

import numpy as np
import pytest

from tests.ui.driver import write_recording
from workbench import engine
from workbench.methods.recipe import Recipe
from workbench.project.pane import MethodPane
from workbench.project.recording import Recording


def decoded(path):
    recording = Recording(path)
    list(recording.decode())
    recording.decoded = True
    return recording


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("strength", [0, 9, None])
def test_it_has_the_engines_samples_to_the_last_bit(tmp_path, channels, strength):
    recording = decoded(write_recording(tmp_path, seconds=1, channels=channels))
    recipe = Recipe.of("m-spu").changed(max_reduction_db=strength)
    track = recording.finished_track(MethodPane(recipe), lambda _: None)
    np.testing.assert_array_equal(track.read(), engine.run_on_samples(recording.track.read(), 16000, recipe))


def test_it_can_be_cancelled_before_the_method_has_finished(tmp_path, monkeypatch):
    def cancel(share):
        assert share < 1
        raise CancelledError

    monkeypatch.setattr(engine, "BLOCK_S", 0.5)
    with pytest.raises(CancelledError):
        decoded(write_recording(tmp_path)).finished_track(MethodPane(Recipe.of("m-spu")), cancel)
