"""The one writer of tables. Numbers stay numbers, and text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from workbench.files import atomic

Row = Iterable[Any]


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Row], encoding: str = "utf-8-sig") -> None:
    """Write atomically. None and NaN become empty cells. Excel needs the byte-order mark to read UTF-8."""
    with (
        atomic(path) as partial,
        partial.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def clipboard_text(header: Sequence[str], rows: Iterable[Row]) -> str:
    """The same table with tabs, which a spreadsheet pastes into separate cells."""
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def _cell(value: Any) -> Any:
    if value is None or value != value:
        return ""
    if isinstance(value, str | Path) and str(value).lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or it would be run as a formula
    return value
