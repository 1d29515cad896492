"""What a pane can show. A new layer is one row of `LAYERS`."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.audio.track import MixedTrack, Track
from workbench.project.pane import Pane
from workbench.project.pictures import Picture, Spectrogram
from workbench.project.recording import Recording


@dataclass(frozen=True)
class Layer:
    title: str
    offered: Callable[[Recording, Pane], bool]
    picture: Callable[[Recording, Pane, float], Picture | None]  # the float is the window length in ms


def heard(recording: Recording, pane: Pane) -> Track | None:
    """What a pane plays: what was removed if it shows that, or else its own sound."""
    track = pane.track
    return MixedTrack((1, recording.track), (-1, track)) if track and pane.layer == "removed" else track


def _sound(recording: Recording, pane: Pane, window_ms: float) -> Picture | None:
    track = heard(recording, pane)
    return Spectrogram(track, recording.view.channel, window_ms) if track else None


LAYERS = {
    "result": Layer("Result", lambda recording, pane: True, _sound),
    "removed": Layer("What was removed", lambda recording, pane: pane is not recording.noisy, _sound),
}
