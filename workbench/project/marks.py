"""Labelled marks, and Audacity's label files."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.audio.limits import HIGHEST_RATE, LONGEST_HOURS
from workbench.audio.pitch_files import read_number
from workbench.errors import WorkbenchError
from workbench.files import atomic, reason

LARGEST_MB = 5
HIGHEST_HZ = HIGHEST_RATE / 2  # stands for the top of a band that Audacity leaves open

_QUOTED = re.compile('"([^"]|"")*"')
_STARTS_LIKE_A_TIME = re.compile(r"""\s*["']?[-+−]?[.,]?\d""")
# A time in the second cell, after a word, a worded time, a spreadsheet's error, or a gap that is no indent.
_LACKS_ITS_START = re.compile(
    r'"?(?:#[A-Z][A-Z/0]+[!?]?|[^\W\d][\w/]*(?:\.? \d+[.,]\d+)?)"?[\t;,]\s*"?\d[\d.,]*"?\s*[\t;,]'
    r'|[\t;,]"?\d[\d.,]*"?[\t;,]"?[^\W\d]'
)


@dataclass(frozen=True)
class Mark:
    """A stretch of time, or a point if its ends are equal."""

    start_s: float
    stop_s: float
    label: str = ""
    band: tuple[float, float] | None = None  # hertz; makes it a box


def in_order(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """By time, each once."""
    return tuple(sorted(dict.fromkeys(marks), key=lambda mark: (mark.start_s, mark.stop_s)))


def write_labels(path: Path, marks: Iterable[Mark]) -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for mark in marks:
            file.write(f"{mark.start_s:.6f}\t{mark.stop_s:.6f}\t{one_line(mark.label)}\n")
            if mark.band:
                file.write("\\\t{:.6f}\t{:.6f}\n".format(*mark.band))


def read_labels(path: Path) -> tuple[Mark, ...]:
    try:
        if path.stat().st_size > LARGEST_MB * 1e6:
            raise WorkbenchError(f"{path} is too large for a label file; the limit is {LARGEST_MB} MB.")
        data = path.read_bytes()
        return in_order(_marks(data.decode(json.detect_encoding(data))))
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error
    except UnicodeError as error:
        raise WorkbenchError(f"{path} is not UTF-8 text; save it again as UTF-8.") from error
    except ValueError as error:
        raise WorkbenchError(f"{path} cannot be read as Audacity labels: {error}.") from error


def _marks(text: str) -> list[Mark]:
    marks: list[Mark] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        try:
            if marks and line.lstrip(' \t"').startswith("\\"):
                marks[-1] = replace(marks[-1], band=_band(line))
            elif _LACKS_ITS_START.match(line):
                raise ValueError("must start with a time in seconds")
            elif _STARTS_LIKE_A_TIME.match(line):
                marks.append(_mark(line))
            elif marks and line.strip("\t ;,") and not line.lstrip().startswith("#"):  # titles come first
                raise ValueError("must start with a time in seconds")
        except ValueError as error:
            raise ValueError(f"line {number}, {line[:40]!r}, {error}") from error
    if not marks:
        raise ValueError("no line starts with a time in seconds")
    return marks


def _separator(line: str) -> str | None:
    """Audacity puts tabs between the cells; spreadsheets and typists put other things."""
    if "\t" in line.strip():
        return "\t"
    if re.match(r'[-\\\d.,"\s]+;', line):
        return ";"
    return "," if re.match(r'\s*("[^"]*"|\\|\d*\.\d+|\d+(?=,\s*\d+[.,]))\s*,', line) else None


def _cells(line: str) -> list[str]:
    """Two cells and the rest. Audacity never adds quotes, so they go only if they are a spreadsheet's."""
    separator = _separator(line)
    cells = [*(cell.strip() for cell in line.strip().split(separator, 2)), "", ""][:3]
    if separator in (",", ";") or cells[0].startswith('"') or '""' in cells[2]:
        return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]
    return cells


def _mark(line: str) -> Mark:
    first, second, label = _cells(line)
    start, stop = read_number(first), read_number(second)
    if stop is None and not (label and (_separator(line) or _STARTS_LIKE_A_TIME.match(second))):
        stop, label = start, f"{second} {label}"  # a point, with its label straight after the time
    if start is None or stop is None:
        raise ValueError("must give its start and end in seconds, as in 61.5")
    if not 0 <= start <= stop <= LONGEST_HOURS * 3600:
        raise ValueError(f"must lie within 0 s and {LONGEST_HOURS} hours, and end no sooner than it starts")
    return Mark(start, stop, one_line(label))


def _band(line: str) -> tuple[float, float] | None:
    """Audacity writes −1 for an edge that is not set."""
    low, high = map(read_number, _cells(line)[1:])
    if low is None or high is None:
        raise ValueError("must give two frequencies in hertz")
    band = max(low, 0.0), high if 0 <= high < HIGHEST_HZ else HIGHEST_HZ
    return band if band[0] < band[1] and band != (0, HIGHEST_HZ) else None


def one_line(label: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", label).strip()
