"""A method's inner values as files that other programs read. docs/data-files.md describes them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Doubles, Rows
from workbench.audio.pitch_files import write_pitch
from workbench.dsp.lpc import line_spectral_frequencies
from workbench.engine import Piece
from workbench.errors import UsageError
from workbench.spreadsheet import write_csv

Columns = dict[str, NDArray[Any]]
Stretches = Iterable[tuple[Doubles, Rows]]


def _write_pitch(path: Path, stretches: Stretches) -> None:
    times, hz = zip(*((times, traces["pitch"]) for times, traces in stretches), strict=True)
    write_pitch(path, np.concatenate(times), np.concatenate(hz))


def _write_harmonics(path: Path, stretches: Stretches) -> None:
    _write_columns(path, (_harmonic_columns(*stretch) for stretch in stretches))


def _write_models(path: Path, stretches: Stretches) -> None:
    _write_columns(path, (_model_columns(*stretch) for stretch in stretches))


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    trace: str  # a result can be exported in this kind if it has this trace
    suffixes: tuple[str, ...]
    write: Callable[[Path, Stretches], None]


KINDS = {
    kind.name: kind
    for kind in (
        Kind("pitch", "Pitch track", "pitch", (".csv", ".PitchTier"), _write_pitch),
        Kind("harmonics", "Harmonic means", "harmonics", (".csv",), _write_harmonics),
        Kind("ar", "AR parameters", "speech_ar", (".csv",), _write_models),
    )
}


def write_traces(path: Path, kind: str, pieces: Iterable[Piece], channel: int = 0) -> None:
    """Export one of `KINDS` for one channel. The pieces come in order of time, and are read one by one."""
    if kind not in KINDS:
        raise UsageError(f"There is no export {kind!r}; the exports are {', '.join(KINDS)}.")
    chosen = KINDS[kind]
    if path.suffix.lower() not in map(str.lower, chosen.suffixes):
        raise UsageError(f"The name {path} must end in {' or '.join(chosen.suffixes)}.")
    waiting = iter(pieces)
    first = next(waiting, None)
    if first and not 0 <= channel < len(first.traces):
        raise UsageError(f"There is no channel {channel + 1}; the recording has {len(first.traces)}.")
    if not first or chosen.trace not in first.traces[channel]:
        raise UsageError(f"This result has no {chosen.title} to write to {path}.")
    chosen.write(path, ((piece.times, piece.traces[channel]) for piece in chain([first], waiting)))


def _harmonic_columns(times: Doubles, traces: Rows) -> Columns:
    frames, places = np.nonzero(traces["harmonics"] * (traces["pitch"] > 0)[:, None])
    means = traces["harmonics"][frames, places]
    return {
        "time_s": times[frames],
        "harmonic": places + 1,
        "frequency_hz": ((places + 1) * traces["pitch"][frames]).astype(np.float32),
        "amplitude": 2 * np.abs(means),
        "phase_rad": np.angle(means),
    }


def _model_columns(times: Doubles, traces: Rows) -> Columns:
    columns = {"time_s": times, "iterations": traces["iterations"], "band_hz": traces["ar_band_hz"]}
    for model in ("speech", "noise"):
        polynomials = traces[f"{model}_ar"]
        lsf_hz = line_spectral_frequencies(polynomials) * traces["ar_band_hz"][:, None] / np.pi
        columns[f"{model}_gain"] = np.sqrt(traces[f"{model}_variance"])
        columns |= {f"{model}_a{order}": each for order, each in enumerate(polynomials.T[1:], 1)}
        columns |= {f"{model}_lsf{order}_hz": each for order, each in enumerate(lsf_hz.T.round(3), 1)}
    return columns


def _write_columns(path: Path, tables: Iterator[Columns]) -> None:
    first = next(tables)
    rows = (row for table in chain([first], tables) for row in zip(*map(_plain, table.values()), strict=True))
    write_csv(path, list(first), rows)


def _plain(column: NDArray[Any]) -> Iterable[Any]:
    """Numbers without the last digits, which only rounding put there."""
    if column.dtype.kind != "f":
        return column.tolist()
    return (float(f"{value:.{7 if column.dtype == np.float32 else 12}g}") for value in column.tolist())
