"""From recordings to a test's folder: stimuli of one rate and length, aligned and matched in level."""

import secrets
import shutil
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soxr

from workbench.arrays import Floats
from workbench.audio.reel import FADE_SECONDS, channel_mix, fade_in
from workbench.audio.track import Track
from workbench.audio.writing import write
from workbench.dsp.align import LONGEST_DELAY_S, delay
from workbench.dsp.level import active_level_db, matched_gains
from workbench.errors import UsageError, WorkbenchError
from workbench.files import reason
from workbench.listening.anchors import NOISY_ANCHOR_NOTE, anchor, anchors_for
from workbench.listening.kinds import MUSHRA
from workbench.listening.plan import NOISY_ANCHOR, REFERENCE, STIMULI_FOLDER, Design, Item, Plan

LEVEL_DB = -26.0  # the usual active speech level of listening tests
SHORTEST_SECONDS, LONGEST_SECONDS = 0.5, 30
EXCERPT_SECONDS, SEARCHED_SECONDS = 10, 120


@dataclass(frozen=True)
class Material:
    """One recording, and its versions by condition. A clean version goes under `REFERENCE`."""

    name: str
    noisy: Track
    versions: Mapping[str, Track]
    span: tuple[int, int] | None = None  # in the noisy track's frames; None is all of it

    @property
    def seconds(self) -> float:
        """How long its stimuli will be."""
        start, stop = self.span or (0, self.noisy.frames)
        seconds = (stop - start) / self.noisy.rate
        return seconds if seconds <= LONGEST_SECONDS else EXCERPT_SECONDS

    def excerpt(self) -> tuple[int, int]:
        """The span, or if that is too long to judge, the loudest stretch near its start."""
        (start, stop), rate = self.span or (0, self.noisy.frames), self.noisy.rate
        if stop - start <= LONGEST_SECONDS * rate:
            return start, stop
        seconds = self.noisy.chunks(start, start + min((stop - start) // rate, SEARCHED_SECONDS) * rate, rate)
        loudness = np.convolve([second.std() for second in seconds], np.ones(EXCERPT_SECONDS), "valid")
        start += rate * int(loudness.argmax())
        return start, start + EXCERPT_SECONDS * rate


def complete(design: Design, materials: Sequence[Material]) -> Design:
    """The design with the controls that its kind needs, or a `UsageError` if the materials cannot serve."""
    if not materials:
        raise UsageError("Choose at least one recording.")
    for material in materials:
        if material.seconds < SHORTEST_SECONDS:
            raise UsageError(
                f"{material.name} gives {material.seconds:.2f} s to hear; a test needs {SHORTEST_SECONDS} s."
            )
        if design.kind == MUSHRA and REFERENCE not in material.versions:
            raise UsageError(f"MUSHRA needs a clean reference, and {material.name} has none.")
        for condition in design.conditions:
            if condition not in material.versions:
                raise UsageError(f"{material.name} has no version called {condition}.")
    if design.kind != MUSHRA:
        return replace(design, controls=())
    anchors = anchors_for(min(material.versions[REFERENCE].rate for material in materials))
    return replace(design, controls=anchors if REFERENCE in design.conditions else (REFERENCE, *anchors))


def render(
    folder: Path,
    design: Design,
    materials: Sequence[Material],
    seed: int | None = None,
    level_db: float | None = LEVEL_DB,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Plan:
    """Make the test in a new folder. Any error, even one that `progress` raises, leaves nothing behind.

    Without `level_db`, each recording keeps the level of its first version."""
    design = complete(design, materials)
    kept = [[name for name in each.versions if name in (*design.conditions, REFERENCE)] for each in materials]
    rate = max(
        each.versions[name].rate for each, names in zip(materials, kept, strict=True) for name in names
    )
    items: list[Item] = []
    notes = [NOISY_ANCHOR_NOTE] if NOISY_ANCHOR in design.controls else []
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot make the folder {folder}: {reason(error)}.") from error
    try:
        (folder / STIMULI_FOLDER).mkdir()
        for material, names in zip(materials, kept, strict=True):
            progress(len(items) / len(materials))
            clips = _clips(material, names, design.controls, rate, level_db)
            frames = len(clips[names[0]])
            if frames / rate < material.seconds - 0.1:
                notes.append(f"{material.name} is cut to {frames / rate:.1f} s, which all its versions have.")
            name = unused_name(material.name, [item.name for item in items])
            items.append(Item(name, frames, _write(folder / STIMULI_FOLDER, clips, rate)))
        progress(1.0)
        seed = secrets.randbits(32) if seed is None else seed
        plan = Plan(folder, str(uuid.uuid4()), seed, design, rate, tuple(items), tuple(notes))
        plan.save()
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return plan


def unused_name(name: str, taken: Iterable[str]) -> str:
    others = {other.casefold() for other in taken}
    candidates = [name, *(f"{name} ({number})" for number in range(2, len(others) + 2))]
    return next(candidate for candidate in candidates if candidate.casefold() not in others)


def unused_folder(parent: Path, name: str) -> Path:
    return parent / unused_name(name, (path.name for path in parent.glob("*")))


def _clips(
    material: Material, names: list[str], controls: tuple[str, ...], rate: int, level_db: float | None
) -> dict[str, Floats]:
    """One recording's stimuli, ready to write."""
    tracks = [material.versions[name] for name in names]
    noisy, *versions = _aligned(material, tracks, rate)
    clips = dict(zip(names, versions, strict=True))
    clips |= {name: anchor(name, clips[REFERENCE], noisy, rate) for name in controls if name != REFERENCE}
    sounding = next((clip for clip in clips.values() if clip.any()), None)
    if sounding is None:
        raise WorkbenchError(f"{material.name} is silent in the stretch chosen for the test.")
    fade = fade_in(round(FADE_SECONDS * rate))
    for clip in clips.values():
        clip[: len(fade)] *= fade
        clip[-len(fade) :] *= fade[::-1]
    if level_db is not None:
        sounding *= 10 ** ((level_db - active_level_db(sounding, rate)) / 20)  # the others follow this one
    gains = matched_gains(list(clips.values()), rate)
    return {name: clip * np.float32(gain) for (name, clip), gain in zip(clips.items(), gains, strict=True)}


def _aligned(material: Material, tracks: list[Track], rate: int) -> list[Floats]:
    """The excerpt of the noisy track and of each other one, cut to what they all have."""
    start, stop = (frame * rate // material.noisy.rate for frame in material.excerpt())
    # From a whole second, where the frames of every rate coincide.
    first, last = int(max(0, start / rate - LONGEST_DELAY_S)), int(stop / rate + LONGEST_DELAY_S) + 1
    channels = min(2, max(track.channels for track in tracks))
    stretches = []
    for track in (material.noisy, *tracks):
        span = (min(first * track.rate, track.frames), min(last * track.rate, track.frames))
        if track.missing(*span):
            raise WorkbenchError(f"{material.name} is still being processed.")
        samples = track.read(*span) @ channel_mix(track.channels, channels)
        stretches.append(samples if track.rate == rate else soxr.resample(samples, track.rate, rate, "VHQ"))
    lags = [delay(stretches[0], stretch, rate) if len(stretch) else 0 for stretch in stretches]
    start = max(start - first * rate, -min(lags))
    stop = min(stop - first * rate, *(len(each) - lag for each, lag in zip(stretches, lags, strict=True)))
    if stop - start < SHORTEST_SECONDS * rate - 1:
        raise WorkbenchError(
            f"The versions of {material.name} share less than {SHORTEST_SECONDS} s of sound."
        )
    return [stretch[start + lag : stop + lag] for stretch, lag in zip(stretches, lags, strict=True)]


def _write(folder: Path, clips: dict[str, Floats], rate: int) -> dict[str, str]:
    """Neither a file's name, nor its size, nor its place in a listing tells its condition."""
    files = {name: f"{secrets.token_hex(6)}.wav" for name in clips}
    for name in sorted(files, key=lambda name: files[name]):
        write(folder / files[name], [clips[name]], rate, clips[name].shape[1], "PCM_24")
    return files
