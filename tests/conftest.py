import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus():
    """The folder of test recordings, which is no part of the project."""
    folder = Path(os.environ.get("WORKBENCH_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("set WORKBENCH_CORPUS to a folder of test recordings")
    return folder


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test touches the user's settings, cache or recovery files."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "CACHE", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
