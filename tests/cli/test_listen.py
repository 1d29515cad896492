from random import Random

import pytest

from tests.listening.panel import judge, rendered, sit
from workbench.cli import main
from workbench.listening.kinds import ABX, MUSHRA


def test_results_and_exports_need_no_window(tmp_path, capsys):
    plan = rendered(tmp_path, MUSHRA)
    sit(plan, "Ann", judge({"Good": 0.9}, Random(0), 0.02), comment="dull\x1b[2J").keep_draft([])
    files = {
        "--plot": tmp_path / "plot.pdf",
        "--csv": tmp_path / "all.csv",
        "--mushra-csv": tmp_path / "m.csv",
    }
    assert (
        main(["listen", str(plan.folder), "--results", *(f"{key}={path}" for key, path in files.items())])
        == 0
    )
    printed = capsys.readouterr().out
    assert printed.startswith("Ann rated Good ")
    assert "STOI" in printed and "dull [2J" in printed
    assert files["--plot"].read_bytes().startswith(b"%PDF")
    assert [len(files[key].read_text().splitlines()) for key in ("--csv", "--mushra-csv")] == [16, 16]


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        (["."], 1, "not a listening test"),
        (["test", "--mushra-csv", "m.csv"], 2, "Only a MUSHRA test"),
        (["test", "--plot", "plot.png"], 2, "nobody has finished"),
        (["test", "--csv", "test/plan.json"], 2, "must end in .csv"),
        (["test"], 1, ".wav is missing"),
    ],
)
def test_what_cannot_be_done_gets_one_sentence(tmp_path, monkeypatch, capsys, words, status, complaint):
    next((rendered(tmp_path, ABX, recordings=1).folder / "stimuli").iterdir()).unlink()
    monkeypatch.chdir(tmp_path)
    assert main(["listen", *words]) == status
    [line] = capsys.readouterr().err.splitlines()
    assert complaint in line
