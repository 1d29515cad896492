"""Undo and Redo in the Edit menu."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    history, commands = window.history, window.commands
    undo = commands.add("undo", "&Undo", history.undo, "Ctrl+Z", when=history.canUndo)
    redo = commands.add("undo", "&Redo", history.redo, ["Ctrl+Shift+Z", "Ctrl+Y"], when=history.canRedo)

    def name(undone: str = "", redone: str = "") -> None:
        undo.setText(f"&Undo {undone}".strip())
        redo.setText(f"&Redo {redone}".strip())

    commands.menus["undo"].aboutToShow.connect(lambda: name(history.undoText(), history.redoText()))
    commands.menus["undo"].aboutToHide.connect(name)
    history.canUndoChanged.connect(undo.setEnabled)
    history.canRedoChanged.connect(redo.setEnabled)
