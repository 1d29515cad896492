"""Labelled marks, and Audacity's label files."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files import atomic, reason

LARGEST_MB = 5
HIGHEST_HZ = 192_000.0  # stands for the top of a band that Audacity leaves open

_NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_STARTS_LIKE_A_TIME = re.compile(r"""\s*["']?[-+−]?[.,]?\d""")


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
            file.write(f"{mark.start_s:.6f}\t{mark.stop_s:.6f}\t{_one_line(mark.label)}\n")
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
            if marks and line.lstrip().startswith("\\"):
                marks[-1] = replace(marks[-1], band=_band(line))
            elif _STARTS_LIKE_A_TIME.match(line):
                marks.append(_mark(line))
            elif marks and line.strip("\t ;,") and not line.lstrip().startswith("#"):  # titles come first
                raise ValueError("must start with a time in seconds")
        except ValueError as error:
            raise ValueError(f"line {number}, {line[:40]!r}, {error}") from error
    if not marks:
        raise ValueError("no line starts with a time in seconds")
    return marks


def _cells(line: str) -> list[str]:
    """Two cells and the rest. Audacity puts tabs between them; spreadsheets and typists put other things."""
    if "\t" in line.strip():
        separator = "\t"
    elif re.match(rf"\s*(\\|{_NUMBER})\s*;", line):
        separator = ";"
    else:
        separator = "," if re.match(r"\s*(\\|\d*\.\d+|\d+(?=,\s*\d*\.))\s*,", line) else None
    return [*(cell.strip() for cell in line.strip().split(separator, 2)), "", ""][:3]


def _mark(line: str) -> Mark:
    first, second, label = _cells(line)
    start, stop = _number(first), _number(second)
    if start is None or (stop is None and label and _STARTS_LIKE_A_TIME.match(second)):
        raise ValueError("must give its times in seconds, as in 61.5")
    if stop is None:  # a point, with its label straight after the time
        stop, label = start, f"{second} {label}"
    if not 0 <= start <= stop:
        raise ValueError("must start at 0 s or later, and end no sooner than it starts")
    return Mark(start, stop, _one_line(label))


def _band(line: str) -> tuple[float, float] | None:
    """Audacity writes −1 for an edge that is not set."""
    low, high = map(_number, _cells(line)[1:])
    if low is None or high is None:
        raise ValueError("must give two frequencies in hertz")
    band = max(low, 0.0), high if high >= 0 else HIGHEST_HZ
    return band if band[0] < band[1] and band != (0, HIGHEST_HZ) else None


def _number(text: str) -> float | None:
    if not re.fullmatch(_NUMBER, text):
        return None
    number = float(text.replace(",", ".").replace("−", "-"))
    return number if math.isfinite(number) else None


def _one_line(label: str) -> str:
    return re.sub(r"[\t\r\n]+", " ", label).strip()
