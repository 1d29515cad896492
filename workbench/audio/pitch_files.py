"""Pitch tracks in files: Praat's PitchTier, and tables of time and frequency."""

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.errors import WorkbenchError
from workbench.files import atomic, reason
from workbench.spreadsheet import write_csv

LARGEST_MB = 100
LOWEST_HZ, HIGHEST_HZ = 20, 4000
_ANALYSIS_STEP_S = 0.05  # points further apart than this were drawn, and do not come one for each frame
_LONGEST_PERIOD_S = 0.025

_TIME = re.compile(r"time|^t\b|^sec", re.IGNORECASE)
_PITCH = re.compile(r"hz|freq|pitch|f0|value", re.IGNORECASE)
_UNIT = re.compile(r"(?<![a-z])(ms|msec|millis\w*|s|sec\w*)(?![a-z])", re.IGNORECASE)
_THOUSANDS = re.compile(r"^([1-9]\d?)([.,'\s])(\d{3}(?!\2)[.,]\d)")
_DIGIT = re.compile(r"\d")
_NO_LABEL = re.compile(r"#.*|\W*(nan|n/?a|inf|infinity|null|none|undefined|[\d.,]+)?\W*", re.IGNORECASE)


def read_pitch(path: Path) -> tuple[Doubles, Floats]:
    """Rising times in seconds, and the pitch in hertz: NaN where the file says unvoiced, or leaves a gap."""
    try:
        if path.stat().st_size > LARGEST_MB * 1e6:
            raise WorkbenchError(f"{path} is too large for a pitch file; the limit is {LARGEST_MB} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error
    text = data.decode(json.detect_encoding(data), errors="replace")  # Praat and Excel also save UTF-16
    try:
        points = _tier_points(text) if re.search("oo(Text|Binary)File", text[:200]) else _table_points(text)
        return _with_gaps(*_checked(points))
    except (ValueError, csv.Error) as error:
        raise WorkbenchError(f"{path} cannot be used as a pitch track: {error}.") from error


def write_pitch(path: Path, times: Doubles, hz: Floats) -> None:
    """A PitchTier if the suffix says so, and otherwise a table whose unvoiced rows have no frequency."""
    points = zip(times.round(6).tolist(), hz.astype(float).round(3).tolist(), strict=True)
    if path.suffix.lower() != ".pitchtier":
        write_csv(path, ["time_s", "pitch_hz"], points)
        return
    with atomic(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write('File type = "ooTextFile"\nObject class = "PitchTier"\n\nxmin = 0\n')
        file.write(f"xmax = {times.max(initial=0.001):.6f}\npoints: size = {np.count_nonzero(hz > 0)}\n")
        for index, (time, pitch) in enumerate((point for point in points if point[1] > 0), 1):
            file.write(f"points [{index}]:\n    number = {time}\n    value = {pitch}\n")


def _tier_points(text: str) -> Doubles:
    """Praat's long, short and spreadsheet forms differ only in the words between the numbers."""
    if '"PitchTier"' not in text[:200]:
        raise ValueError("in Praat, choose Down to PitchTier and save that as a text file")
    words = re.sub("!.*", "", text).replace("=", " ").split()
    numbers = [number for number in map(read_number, words) if number is not None]
    if len(numbers) < 3 or len(numbers) != 3 + 2 * numbers[2]:
        raise ValueError("it does not have as many points as it says, so it may be cut off")
    return np.reshape(numbers[3:], (-1, 2))


def _table_points(text: str) -> Doubles:
    lines = text.splitlines()
    sample = lines[:: len(lines) // 500 + 1]
    delimiter = max("\t;| ,", key=lambda each: _numeric_columns(sample, each).total())
    columns = max(_numeric_columns(sample, delimiter).items(), key=lambda each: each[1], default=((0, 1), 0))[
        0
    ]
    width = max((len(cells) for _, cells in _rows(sample, delimiter) if _is_point(cells, columns)), default=0)
    points: list[tuple[float, float]] = []
    unit, headed = "", False
    timeless = total = 0  # the lines of frequencies without a time: unlabelled, and labelled
    for line, cells in _rows(lines, delimiter):
        if not points and (named := _named_columns(cells)):
            columns, unit = named, "".join(_UNIT.findall(cells[named[0]])[:1]).lower()
            timeless, total, headed = 0, 0, True
            continue
        time_text, pitch_text = (cells[column] if column < len(cells) else "" for column in columns)
        time, pitch = read_number(time_text), read_number(pitch_text)
        if time is None and (not _DIGIT.search(time_text) or (pitch is None and not points)):
            # Where spaces separate the cells, "about 0.016 120" is a point, moved along by its word.
            moved = len(cells) > width and _is_point(cells[1:], columns) and (pitch or 0) % 1
            if moved or (pitch and all(map(_NO_LABEL.fullmatch, [time_text, *cells[: min(columns)]]))):
                timeless = timeless or line
            elif pitch and (headed or points):
                total = line
            continue  # a title, an empty row or a total
        if timeless := timeless or total:  # a total closes the table
            break
        if time is None or (pitch is None and _DIGIT.search(pitch_text)):
            raise ValueError(f"line {line} needs seconds and hertz, not {time_text!r} and {pitch_text!r}")
        points.append((time / 1000 if unit.startswith("m") else time, pitch or math.nan))
    if timeless:
        raise ValueError(f"line {timeless} has a frequency but no time")
    if not unit and len(points) > 1 and all(time.is_integer() for time, _ in points):
        raise ValueError("its times are whole numbers, so head the columns time_s or time_ms, and pitch_hz")
    return np.reshape(points, (-1, 2))


def _rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    spaced = (" ".join(line.split()).replace(" (", "(") if delimiter == " " else line for line in lines)
    reader = csv.reader(spaced, delimiter=delimiter, skipinitialspace=delimiter != " ")
    return ((reader.line_num, cells) for cells in reader if cells and not cells[0].startswith("# "))


def _numeric_columns(lines: list[str], delimiter: str) -> Counter[tuple[int, ...]]:
    """For each pair of columns, in how many rows they hold the first two numbers."""
    rows = (cells for _, cells in _rows(lines, delimiter))
    numeric = ([index for index, cell in enumerate(cells) if read_number(cell) is not None] for cells in rows)
    return Counter(tuple(columns[:2]) for columns in numeric if len(columns) > 1)


def _is_point(cells: list[str], columns: tuple[int, ...]) -> bool:
    return all(column < len(cells) and read_number(cells[column]) is not None for column in columns)


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    """The columns of time and of pitch, if this row is a header."""
    names = [cell.strip() for cell in cells]
    time = next((index for index, name in enumerate(names) if _TIME.search(name)), None)
    pitch = next((index for index, name in enumerate(names) if _PITCH.search(name) and index != time), None)
    return None if time is None or pitch is None else (time, pitch)


def read_number(text: str) -> float | None:
    """A lone point or comma is the decimal sign. Thousands may be grouped before one."""
    plain = text.lower().strip().removesuffix("hz").removesuffix("s").replace("−", "-")
    try:
        number = float(_THOUSANDS.sub(r"\1\3", plain).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _checked(points: Doubles) -> tuple[Doubles, Doubles]:
    """In order of time, each once. Trackers mark unvoiced frames by zero or by a negative pitch."""
    times, hz = np.unique(np.column_stack([points[:, 0], np.fmax(points[:, 1], 0)]), axis=0).T
    if not hz.any():
        raise ValueError("it has no point with a time and a frequency")
    if len(twice := times[1:][np.diff(times) == 0]):
        raise ValueError(f"it has two frequencies at {twice[0]:g} s")
    if len(odd := hz[(hz > 0) & ((hz < LOWEST_HZ) | (hz > HIGHEST_HZ))]):
        raise ValueError(f"pitch must be from {LOWEST_HZ} to {HIGHEST_HZ} Hz, not {odd[0]:g}")
    return times, np.where(hz > 0, hz, np.nan)


def _with_gaps(times: Doubles, hz: Doubles) -> tuple[Doubles, Floats]:
    """Add an unvoiced point at each end of every gap."""
    steps = np.diff(times)
    usual = float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 0.0
    gaps = steps > max(usual * (1.5 if usual <= _ANALYSIS_STEP_S else 4), _LONGEST_PERIOD_S)
    inset = np.minimum(usual, steps[gaps] / 2.001)
    times = np.concatenate([times, times[:-1][gaps] + inset, times[1:][gaps] - inset])
    order = np.argsort(times)
    return times[order], np.pad(hz, (0, 2 * len(inset)), constant_values=np.nan)[order].astype(np.float32)
