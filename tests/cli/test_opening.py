"""What is said where no window can open."""

import sys

import pytest

from workbench.cli import main


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_commands_are_named(monkeypatch, capsys):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 1
    assert "needs a display; without one, use enhance" in capsys.readouterr().err


def test_a_qt_that_cannot_load_is_a_message(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    assert main([]) == 1
    assert "Qt cannot start: " in capsys.readouterr().err
