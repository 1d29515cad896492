"""`workbench.enhance`: the engine, for arrays."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.arrays import Floats
from workbench.audio.limits import LOUDEST, MOST_CHANNELS, check_limits
from workbench.audio.track import ArrayTrack
from workbench.dsp.pitch_track import PitchTrack
from workbench.engine import Guides, Run
from workbench.errors import UsageError, WorkbenchError
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe

GUIDED_METHOD = "m-sd"  # the default once a noise or a pitch is given, since Auto takes neither


@dataclass(frozen=True, eq=False)
class Result:
    audio: Floats  # in the input's shape
    pitch: PitchTrack | None  # of the first channel; None for a method without one


def enhance(
    samples: ArrayLike,
    rate: int,
    method: str | None = None,
    preset: str | Path | None = None,
    noise: ArrayLike | str | None = None,
    pitch: PitchTrack | tuple[ArrayLike, ArrayLike] | str | Path | None = None,
    *,
    reference: ArrayLike | None = None,
    **settings: Any,
) -> Result:
    """Enhance (frames,) or (frames, channels) samples. Signed integers of up to 32 bits are scaled to ±1.

    `method` is a name with optional settings: by default "auto", or "m-sd" if `noise` or `pitch` is given.
    `preset` is "paper" or a preset file.
    `noise` is a stretch of noise alone, as (start, end) in seconds or as an array, or a tracker's name.
    `pitch` is a track to use instead of the estimate: a `PitchTrack`, (times, hz) or a file; or it is
    "random", or "clean" to estimate it from `reference`."""
    if not isinstance(rate, Real) or rate % 1:
        raise UsageError(f"rate must be a whole number of hertz, not {rate!r}.")
    source = _GivenTrack(samples, int(rate), "samples")
    check_limits("The audio", rate, source.channels, source.frames)
    noise_track, pitch_tracks = None, {}
    if isinstance(noise, str):
        settings["noise"] = noise
    elif np.shape(noise) == (2,):  # type: ignore[arg-type]
        settings["noise"] = "{}:{}".format(*np.asarray(noise))
    elif noise is not None:
        noise_track = _GivenTrack(noise, source.rate, "noise")
    if isinstance(pitch, str | PathLike):
        settings["pitch"] = fspath(pitch)
    elif pitch is not None:
        pitch_tracks = dict.fromkeys(range(source.channels), _as_track(pitch))
    guides = [name for name, guide in (("noise", noise), ("pitch", pitch)) if guide is not None]
    recipe = recipe_taking(guides, method, preset).changed(**settings)
    if (span := recipe.settings.noise_span()) and span[1] > source.duration + 1:
        raise UsageError(f"noise is in seconds, and ends at {span[1]:g} s of only {source.duration:g} s.")
    if reference is None and recipe.pitch_source == "clean":
        raise UsageError('pitch="clean" needs the clean samples as reference.')
    clean = None if reference is None else _GivenTrack(reference, source.rate, "reference")
    enhanced = np.empty((source.frames, source.channels), np.float32)
    run = Run(source, recipe, Guides(noise_track, pitch_tracks, clean), enhanced)
    for warning in run.warnings:
        warnings.warn(warning, stacklevel=2)

    times, hz = [], []
    for piece in run.pieces():
        if "pitch" in piece.traces[0]:
            times.append(piece.times)
            hz.append(piece.traces[0]["pitch"])
    track = PitchTrack(np.concatenate(times), np.concatenate(hz)) if hz else None
    return Result(enhanced.reshape(source.shape), track)


def recipe_taking(guides: Collection[str], method: str | None, preset: str | Path | None) -> Recipe:
    """`Recipe.parse`, for a method that takes the `guides`: "noise", "pitch", both or neither."""
    unnamed = not method and preset in (None, "paper")
    recipe = Recipe.parse(GUIDED_METHOD if guides and unnamed else method, preset)
    for guide in guides:
        if guide not in recipe.settings.declarations():
            able = ", ".join(name for name in METHODS if guide in Recipe.of(name).settings.declarations())
            raise UsageError(f"The method {recipe.method.name} takes no {guide}; these do: {able}.")
    return recipe


class _GivenTrack(ArrayTrack):
    """The caller's array. It is converted and checked as it is read, so by every thread and with no copy."""

    def __init__(self, samples: ArrayLike, rate: int, name: str) -> None:
        array = np.asarray(samples)
        if array.ndim not in (1, 2) or array.dtype.kind not in "fi":
            raise UsageError(f"{name} must be floats or signed integers, as (frames,) or (frames, channels).")
        if array.ndim == 2 and (array.shape[1] > MOST_CHANNELS or array.shape[1] > max(2, len(array)) > 1):
            raise UsageError(f"{name} has the shape {array.shape}; transpose it to (frames, channels).")
        if array.ndim == 2 and not array.shape[1]:
            raise UsageError(f"{name} has no channels.")
        self.shape, self._name = array.shape, name
        super().__init__(array, rate)

    def _fill(self, start: int, samples: Floats) -> None:
        with np.errstate(over="ignore"):
            super()._fill(start, samples)
        if not -LOUDEST < samples.min() <= samples.max() < LOUDEST:
            raise WorkbenchError(f"{self._name} holds NaN, infinite or absurdly large values.")


def _as_track(pitch: PitchTrack | tuple[ArrayLike, ArrayLike]) -> PitchTrack:
    refusal = UsageError("pitch needs (times, hz): rising times in seconds, and one frequency for each.")
    try:
        times, hz = (pitch.times, pitch.hz) if isinstance(pitch, PitchTrack) else pitch
        track = PitchTrack(np.asarray(times, np.float64), np.asarray(hz, np.float32))
    except (TypeError, ValueError) as error:
        raise refusal from error
    if track.times.ndim != 1 or track.times.shape != track.hz.shape or not (np.diff(track.times) > 0).all():
        raise refusal
    return track
