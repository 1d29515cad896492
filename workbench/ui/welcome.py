"""What the window shows while nothing is open."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout

from workbench.ui.icons import application_icon
from workbench.ui.preferences import Preferences
from workbench.ui.widgets import button, frame, label, tooltip

_CENTRE = Qt.AlignmentFlag.AlignCenter


class Welcome(QFrame):
    recent_chosen = Signal(Path)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self._preferences = preferences
        card, icon = frame("drop"), QLabel()
        icon.setPixmap(application_icon().pixmap(72, 72))
        self.buttons, self._recent = QHBoxLayout(), QVBoxLayout()
        self._recent.setSpacing(0)
        column = QVBoxLayout(card)
        column.setContentsMargins(64, 40, 64, 32)
        column.setSpacing(12)
        for widget in (
            icon,
            label("Drop a noisy recording here", "title"),
            label("See it beside its enhanced versions, compare them by ear, and export the best.", "muted"),
        ):
            column.addWidget(widget, alignment=_CENTRE)
        column.addSpacing(8)
        column.addLayout(self.buttons)
        self.buttons.setAlignment(_CENTRE)
        column.addWidget(
            label("WAV, FLAC, MP3, Ogg, Opus, M4A, the sound of a video, and more", "muted"),
            alignment=_CENTRE,
        )
        column.addLayout(self._recent)
        QVBoxLayout(self).addWidget(card, alignment=_CENTRE)

    def showEvent(self, event: QEvent) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        for path in self._preferences.recent[:5]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 420)
            link = button(name, lambda path=path: self.recent_chosen.emit(path), "link")  # type: ignore[misc]
            link.setToolTip(tooltip(str(path)))
            self._recent.addWidget(link, alignment=_CENTRE)
