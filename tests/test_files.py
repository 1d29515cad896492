import sys

import pytest

from workbench.files import atomic


@pytest.mark.skipif(sys.platform == "win32", reason="has no such modes")
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    path = tmp_path / "interview.wav"
    path.touch(0o600)
    with atomic(path) as partial:
        assert partial.stat().st_mode & 0o777 == 0o600
        partial.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
