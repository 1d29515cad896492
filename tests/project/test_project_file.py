import json
from pathlib import Path

import pytest

from workbench.errors import WorkbenchError
from workbench.project.entries import Entry
from workbench.project.places import Places
from workbench.project.project_file import read_project, write_project

FIRST_VERSION = Path(__file__).with_name("version-1.workbench")


def entries(value):
    """Every container in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from entries(value[key])


@pytest.mark.parametrize(
    "damage", [None, "text\0", float("nan"), -1, 10**400, [], {}], ids=lambda each: str(each)[:4]
)
def test_damage_to_any_entry_is_harmless_or_named(tmp_path, damage):
    document, path, refused = json.loads(FIRST_VERSION.read_bytes()), tmp_path / "bad.workbench", 0
    for container, key in entries(document):
        sound, container[key] = container[key], damage
        path.write_text(json.dumps(document))
        container[key] = sound
        try:
            read_project(path)
        except WorkbenchError as error:
            refused += 1
            assert "bad.workbench" in str(error)
    assert refused > 100


def test_a_project_is_written_as_it_was_read(tmp_path):
    path = tmp_path / "study.workbench"
    path.write_bytes(FIRST_VERSION.read_bytes())
    project = read_project(path)
    write_project(path, project)
    assert repr(read_project(path)) == repr(project)


def test_a_file_is_found_when_the_project_moves_alone_and_a_namesake_is_not_taken(tmp_path):
    for name in ("a/audio", "a/projects", "b/audio", "b/projects"):
        (tmp_path / name).mkdir(parents=True)
    (real := tmp_path / "a/audio/talk.wav").write_text("ours")
    (tmp_path / "b/audio/talk.wav").write_text("someone else's")
    stored = Entry(Places(tmp_path / "a/projects/p.workbench").store(real))
    moved = Places(tmp_path / "b/projects/p.workbench")
    assert moved.find(stored) == real and not moved.changed
    real.unlink()
    assert [moved.find(stored)] == moved.changed == [tmp_path / "b/audio/talk.wav"]


def test_a_copied_folder_uses_its_own_files(tmp_path):
    for name in ("old", "copy"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "talk.wav").write_text(name)
    stored = Entry(Places(tmp_path / "old/p.workbench").store(tmp_path / "old/talk.wav"))
    assert Places(tmp_path / "copy/p.workbench").find(stored) == tmp_path / "copy/talk.wav"
