"""Exporting the panes as a figure."""

from typing import TYPE_CHECKING

from workbench.ui import dialogs

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    def ask() -> None:
        from workbench.ui.figure_dialog import FigureDialog

        dialogs.present(FigureDialog(window))

    window.commands.add(
        "export",
        "Export the panes as a &figure…",
        ask,
        "Ctrl+Shift+F",
        when=lambda: window.session.recording.decoded,
    )
