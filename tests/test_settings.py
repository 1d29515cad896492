import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench import UsageError, WorkbenchError
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe


def values(declared):
    if declared.choices:
        return st.sampled_from(list(declared.choices))
    numbers = (st.integers if declared.whole else st.floats)(declared.low, declared.high)
    return numbers | st.none() if declared.unset else numbers


@given(st.sampled_from(list(METHODS)), st.booleans(), st.data())
def test_a_recipe_survives_being_written_down(method, paper, data):
    recipe = Recipe.of(method, paper)
    name, declared = data.draw(st.sampled_from(list(recipe.settings.declarations().items())))
    recipe = recipe.changed(**{name: data.draw(values(declared))})
    assert Recipe.parse(recipe.spec, "paper" if paper else None) == recipe
    assert Recipe.from_json(json.loads(json.dumps(recipe.to_json()))) == recipe


def test_a_spec_may_be_typed_loosely():
    settings = Recipe.parse(" M-SD: beta = 0.7, pitch=a,b.csv,noise=1:2.5").settings
    assert (settings.beta, settings.pitch, settings.noise_span()) == (0.7, "a,b.csv", (1, 2.5))


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ("m-xx", "m-xx"),
        ("m-sd:gamma=1", "gamma"),
        ("m-sd:beta=2", "beta"),
        ("m-sd:beta=nan", "beta"),
        ("m-sd:beta=0,7", "beta"),
        ("m-sd:beta", "name=value"),
        ("em:iterations=1.5", "iterations"),
        ("em:noise=2:1", "noise"),
        ("em:window=square", "window"),
    ],
)
def test_a_wrong_spec_is_refused_by_name(spec, named):
    with pytest.raises(UsageError, match=named):
        Recipe.parse(spec)


def test_a_preset_file_gives_its_recipe_back(tmp_path):
    recipe, path = Recipe.parse("m-sd:beta=0.5", "paper"), tmp_path / "mine.json"
    recipe.save(path)
    assert Recipe.parse(None, path) == recipe
    assert Recipe.parse("m-sd:q=0.5", path) == recipe.changed(q=0.5)
    with pytest.raises(UsageError, match="is for m-sd"):
        Recipe.parse("em", path)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"format": "speech-workbench preset", "version": 99}',
        '{"format": "speech-workbench preset", "version": 1}',
        '{"format": "speech-workbench preset", "version": 1, "method": "em", "paper": 0, "settings": 1}',
    ],
)
def test_a_damaged_preset_is_named(tmp_path, text):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(WorkbenchError, match=r"mine\.json"):
        Recipe.load(tmp_path / "mine.json")


def test_settings_load_neither_numba_nor_qt():
    code = (
        "import sys; from workbench.methods import METHODS; [each.module for each in METHODS.values()];"
        "print([name for name in ('numba', 'PySide6', 'scipy.signal', 'scipy.fft') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
