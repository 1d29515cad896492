"""Choosing a figure's size, with a preview."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout

from workbench.ui import dialogs
from workbench.ui.figure import FORMATS, Figure, Paper
from workbench.ui.forms import Choice, Form
from workbench.ui.widgets import label, on_screen

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_PREVIEW_DPI = 144
_AROUND_PREVIEW = QSize(330, 25)  # the form and the margins


class FigureDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Export the panes as a figure")
        self._window, self._recording, self._paper = window, window.session.recording, Paper()
        with suppress(ValueError, TypeError):
            self._paper = Paper(**json.loads(window.preferences.text("figure")))
        self.form, self.kind = Form(self._paper), Choice(FORMATS)
        self.form.rows.insertRow(0, "Format", self.kind)
        self.form.edited.connect(self._edit)
        self.preview, self._size = label("Working…", "muted", wrap=True), label(kind="muted", wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(on_screen(window, 970, 565) - _AROUND_PREVIEW)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.setSpacing(14)
        grid.addWidget(self.preview, 0, 0, 4, 1)
        grid.addWidget(self.form, 0, 1)
        grid.addWidget(self._size, 1, 1)
        grid.addWidget(buttons, 3, 1)
        grid.setRowStretch(2, 1)
        grid.setColumnMinimumWidth(1, 290)
        self.finished.connect(lambda: window.workers.cancel(self))
        self._draw()

    def _figure(self) -> Figure:
        return Figure(self._recording, self._window.preferences.display, self._paper, self.font())

    def _edit(self, name: str, value: Any) -> None:
        self._paper = self._paper.changed(**{name: value})
        self._draw()

    def _draw(self) -> None:
        figure, ratio = self._figure(), self.devicePixelRatioF()
        room = self.preview.size() * ratio

        def work() -> tuple[QImage, QSizeF]:
            whole, smoothly = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            return figure.image(_PREVIEW_DPI * ratio).scaled(room, whole, smoothly), figure.size_mm

        def show(drawn: tuple[QImage, QSizeF]) -> None:
            image, size = drawn
            image.setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(image))
            self._size.setText(
                f"{size.width():.0f} × {size.height():.0f} mm, with 8-point text. "
                "The range, colours, overlays and arrangement are those of the window."
            )

        self._window.workers.call(self, work, show, self.preview.setText)

    def accept(self) -> None:
        window = self._window
        suggestion = window.folder / f"{self._recording.path.stem}-panes{self.kind.currentData()}"
        if path := dialogs.ask_target(self, "Export the figure", suggestion, FORMATS):
            figure = self._figure()
            window.preferences.store.setValue("figure", json.dumps(asdict(self._paper)))
            window.write_file(path, lambda: figure.write(path))
            super().accept()
