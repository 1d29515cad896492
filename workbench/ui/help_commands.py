"""The Help menu."""

import html
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QVBoxLayout

from workbench.ui.widgets import on_screen

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_MOUSE = {
    "Click": "Hear this pane, from here",
    "Drag": "Select a stretch of time",
    "Shift+drag": "Select a box in time and frequency, and hear only that",
    "Wheel": "Zoom time or, over the frequency axis, frequency",
    "Shift+wheel, middle drag": "Scroll",
    "Drag a header": "Move the pane",
    "Double-click a header": "Maximise the pane",
    "1 to 9": "Hear that pane",
}
_ABOUT = """<h3>Speech Workbench {}</h3>
<p>See, hear, compare and export speech enhancement results.</p>
<p>M-SPU and M-SD follow McCallum and Guillemin (2013), and EM follows Kuropatwinski and Kleijn (2014).
The demo's voice and noise are synthetic.</p>"""


def install(window: "MainWindow") -> None:
    def show_keys() -> None:
        keys = dict(_MOUSE)
        for action in window.actions():
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            if key and not key.isdigit():
                keys[key] = action.text().replace("&", "").removesuffix("…")
        rows = "".join(
            f"<tr><td><b>{html.escape(key)}</b></td><td>{html.escape(what)}</td></tr>"
            for key, what in keys.items()
        )
        dialog, text = QDialog(window), QTextBrowser()
        dialog.setWindowTitle("Keys and mouse")
        text.setHtml(f'<table cellpadding="4">{rows}</table>')
        QVBoxLayout(dialog).addWidget(text)
        dialog.resize(on_screen(window, 640, 600))
        dialog.show()

    def show_about() -> None:
        QMessageBox.about(window, "About", _ABOUT.format(version("speech-workbench")))

    window.commands.add("help", "&Keys and mouse", show_keys, "F1", anytime=True)
    window.commands.add("help", "&About", show_about, anytime=True)
