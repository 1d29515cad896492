"""Undo and Redo in the Edit menu."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    history, commands = window.history, window.commands
    undo = commands.add("undo", "&Undo", history.undo, "Ctrl+Z", when=history.undo_text)
    redo = commands.add("undo", "&Redo", history.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], when=history.redo_text)

    def name(undone: str = "", redone: str = "") -> None:
        undo.setText(f"&Undo {undone}".strip())
        redo.setText(f"&Redo {redone}".strip())

    commands.menus["undo"].aboutToShow.connect(lambda: name(history.undo_text(), history.redo_text()))
    commands.menus["undo"].aboutToHide.connect(name)
