"""Small widgets that keep users' text as text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QMessageBox, QProgressBar, QPushButton, QWidget


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """`kind` is "title", "heading", "muted" or "warning"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def button(text: str, clicked: Callable[[], object], kind: str = "") -> QPushButton:
    """`kind` is "primary" or "link"."""
    made = QPushButton(literal(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def frame(name: str) -> QFrame:
    """One that the style sheet knows by name."""
    made = QFrame()
    made.setObjectName(name)
    return made


def literal(text: str) -> str:
    """For menus, tabs and buttons, where & would mark a key."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<span>{html.escape(text)}</span>" if text else ""


def set_on(widget: QWidget, on: bool) -> None:
    """Switch between a widget's two looks in the style sheet."""
    if widget.property("on") != on:
        widget.setProperty("on", on)
        widget.style().polish(widget)
        widget.update()


def on_screen(window: QWidget, width: int, height: int) -> QSize:
    """That size, or as much of it as leaves room on the screen for the title bar and the borders."""
    return QSize(width, height).boundedTo(window.screen().availableSize() - QSize(16, 48))


def confirm(parent: QWidget, question: str, action: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, "Speech Workbench", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    accept = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    return box.clickedButton() is accept


class Elided(QLabel):
    """One line that gives way, ending in an ellipsis, when there is no room."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Progress(QProgressBar):
    """`setValue` alone paints at once, and with it all else that waits, in the midst of a change."""

    def __init__(self, width: int) -> None:
        super().__init__(textVisible=False)
        self.setFixedWidth(width)

    def present(self, share: float | None) -> None:
        """None is for work of unknown length."""
        self.setUpdatesEnabled(False)
        self.setMaximum(0 if share is None else 1000)
        self.setValue(round(1000 * (share or 0)))
        self.setUpdatesEnabled(True)


def clock(seconds: float, decimals: int = 3) -> str:
    """1:02.500, with hours only where there are some."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    tail = f"{rest:0{3 + decimals if decimals else 2}.{decimals}f}"
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{tail}" if minutes >= 60 else f"{minutes:.0f}:{tail}"
