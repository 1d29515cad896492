import csv

import numpy as np
import pytest

from workbench.errors import WorkbenchError
from workbench.spreadsheet import clipboard_text, write_csv


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1+1", " =1+1"])
def test_text_is_never_a_formula(tmp_path, text):
    write_csv(tmp_path / "table.csv", [text], [[text]])
    assert read(tmp_path / "table.csv") == [[f"'{text}"]] * 2


def test_other_cells_read_back_as_given(tmp_path):
    row = ['<b>Zoë</b>, "two"\nlines', -1.5, np.float32(0.25), 3, None, np.nan]
    write_csv(tmp_path / "table.csv", "abcdef", [row])
    assert read(tmp_path / "table.csv")[1] == [row[0], "-1.5", "0.25", "3", "", ""]


def test_a_failure_keeps_the_old_table(tmp_path):
    def rows():
        yield [2]
        raise OSError(28, "No space left on device")

    write_csv(tmp_path / "table.csv", ["a"], [[1]])
    with pytest.raises(WorkbenchError, match="no space"):
        write_csv(tmp_path / "table.csv", ["a"], rows())
    assert read(tmp_path / "table.csv") == [["a"], ["1"]]


def test_the_clipboard_gets_tabs():
    assert clipboard_text(["name", "score"], [["=1+1", -2]]) == "name\tscore\n'=1+1\t-2\n"
