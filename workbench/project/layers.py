"""What a pane can show. A new layer is one row of `LAYERS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.audio.track import MixedTrack, Track
from workbench.project import inner_pictures as inner
from workbench.project.levels import quietest_db
from workbench.project.pane import MethodPane, Pane
from workbench.project.pictures import LEVEL, Picture, Scale, Spectrogram
from workbench.project.recording import Recording

DIFFERENCE = Scale(-64.0, 63.5, "dB", diverging=True, shown=(-20.0, 20.0))

Maker = Callable[[Recording, Pane, float], Picture | None]  # the float is the window length in ms


@dataclass(frozen=True)
class Layer:
    title: str
    offered: Callable[[Recording, Pane], bool]
    picture: Maker


class Difference(Picture):
    """One spectrogram less another. Levels under `quietest_db` count as that level, so they do not differ."""

    def __init__(self, first: Picture, second: Picture, quietest_db: float, scale: Scale) -> None:
        both = MixedTrack((1, first.track), (-1, second.track))
        super().__init__(both, (first.key, second.key, quietest_db, scale), first.finest_step)
        self._pictures, self._quietest_db, self.scale = (first, second), quietest_db, scale

    def columns(self, first: int, count: int, step: int) -> Floats:
        ours, theirs = (
            np.maximum(each.columns(first, count, step), self._quietest_db) for each in self._pictures
        )
        return ours - theirs


def heard(recording: Recording, pane: Pane) -> Track | None:
    """What a pane plays: what was removed if it shows that, or else its own sound."""
    track = pane.track
    return MixedTrack((1, recording.track), (-1, track)) if track and pane.layer == "removed" else track


def has(pane: Pane, value: str) -> bool:
    """Whether the pane's method has this map or trace."""
    return isinstance(pane, MethodPane) and value in pane.recipe.method.inner


def _sound(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
    track = heard(recording, pane)
    return Spectrogram(track, recording.view.channel, window_ms) if track else None


def _against(
    recording: Recording, pane: Pane, other: Pane | None, window_ms: float, floor_db: float, scale: Scale
) -> Picture | None:
    ours, theirs = pane.track, other.track if other else None
    if ours is None or theirs is None:
        return None
    first, second = (Spectrogram(each, recording.view.channel, window_ms) for each in (ours, theirs))
    return Difference(first, second, floor_db, scale)


def _difference(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
    return _against(recording, pane, pane.other, window_ms, quietest_db(recording), DIFFERENCE)


def _gain(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
    """A file has no inner values, so its gain is measured against the input."""
    if has(pane, "estimate"):
        return _inner("gain", inner.GAIN)(recording, pane, window_ms)
    return _against(recording, pane, recording.noisy, window_ms, LEVEL.low, inner.GAIN.scale)


def _iterations(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
    from workbench.methods.em import SCHEDULE

    assert isinstance(pane, MethodPane)
    most = getattr(pane.recipe.settings, "iterations", None) or max(SCHEDULE.values())
    return _inner("iterations", inner.iterations(most))(recording, pane, window_ms)


def _inner(name: str, quantity: inner.Quantity) -> Maker:
    def picture(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
        if not isinstance(pane, MethodPane) or pane.result is None:
            return None
        reading = inner.Reading(pane.result.run.framing, pane.recipe.settings.floor, window_ms)
        return inner.InnerPicture(name, quantity, pane.result, recording.view.channel, reading)

    return picture


def _inner_layer(title: str, quantity: inner.Quantity, needs: str = "") -> Layer:
    return Layer(title, lambda _, pane: has(pane, needs or quantity.needs[0]), _inner(title, quantity))


def _processed(recording: Recording, pane: Pane) -> bool:
    return pane is not recording.noisy


LAYERS = {
    "result": Layer("Result", lambda recording, pane: True, _sound),
    "removed": Layer("What was removed", _processed, _sound),
    "gain": Layer("Gain applied", _processed, _gain),
    "difference": Layer("Difference", lambda recording, pane: True, _difference),
    "presence": _inner_layer("Speech presence", inner.PRESENCE),
    "prior_snr": _inner_layer("Prior SNR ξ", inner.PRIOR_SNR),
    "posterior_snr": _inner_layer("Posterior SNR γ", inner.POSTERIOR_SNR),
    "noise": _inner_layer("Noise estimate", inner.NOISE),
    "mean": _inner_layer("Mean spectrum μ", inner.MEAN),
    "phase": _inner_layer("Phase change", inner.PHASE_CHANGE, needs="mean"),
    "speech_ar": _inner_layer("Speech envelope (AR)", inner.SPEECH_ENVELOPE),
    "noise_ar": _inner_layer("Noise envelope (AR)", inner.NOISE_ENVELOPE),
    "iterations": Layer("Iterations per frame", lambda _, pane: has(pane, "iterations"), _iterations),
}
