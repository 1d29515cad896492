"""One pane: a header over its plot."""

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from workbench.project.pane import MethodPane, Pane
from workbench.project.pictures import LEVEL
from workbench.ui.icons import decorate
from workbench.ui.panes.axes import LEFT, small
from workbench.ui.panes.context import Context
from workbench.ui.panes.painting import legend, legend_width, paint_legend, title
from workbench.ui.panes.plot import Plot
from workbench.ui.panes.shading import Shading
from workbench.ui.theme import colours
from workbench.ui.widgets import Elided, frame, label, set_on, tooltip

_GAP, _BAR, _BUTTONS = 12, 70, 150


class _Legend(QWidget):
    """The overlays' colours and, where the pane does not show levels, its own colour bar."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[str, str]] = []
        self._shading: Shading | None = None
        self._font = small(self.font())  # a change of theme would undo `setFont`

    def describe(self, entries: list[tuple[str, str]], shading: Shading | None) -> None:
        if (entries, shading) != (self.entries, self._shading) or not entries:
            self.entries, self._shading = entries, shading
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        """It is cut short in a narrow pane, and does not widen the window."""
        bar = sum(map(self._width, self._ends)) + _BAR + 8 + _GAP if self._shading else 0
        return QSize(legend_width(QFontMetrics(self._font), self.entries) + bar, 0)

    @property
    def _ends(self) -> list[str]:
        assert self._shading
        low, high = self._shading.shown
        return [
            text.replace("-", "−").strip() for text in (f"{low:g}", f"{high:g} {self._shading.scale.unit}")
        ]

    def _width(self, text: str) -> int:
        return QFontMetrics(self._font).horizontalAdvance(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() // 2
        with QPainter(self) as painter:
            painter.setFont(self._font)
            painter.setPen(QColor(colours().muted))

            def write(text: str, gap: int) -> None:
                painter.drawText(QRectF(0, 0, 400, self.height()), Qt.AlignmentFlag.AlignVCenter, text)
                painter.translate(self._width(text) + gap, 0)

            paint_legend(painter, self.entries, self.height())
            if self._shading:
                write(self._ends[0], 4)
                self._shading.paint_bar(painter, QRectF(0, middle - 4, _BAR, 8))
                painter.translate(_BAR + 4, 0)
                write(self._ends[1], 0)


class PaneView(QWidget):
    menu_wanted = Signal(QPoint)  # on the screen
    dropped = Signal(QPoint)  # where its header was dragged to, on the screen

    def __init__(self, context: Context, pane: Pane) -> None:
        super().__init__()
        self._context, self.pane = context, pane
        self.plot = Plot(context, pane)
        self.plot.sheet_changed.connect(self.describe)
        self.header = frame("header")
        self.header.setFixedHeight(self.fontMetrics().height() + 8)
        self.title, self.detail, self.legend = Elided("heading"), Elided("muted"), _Legend()
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._number = label(kind="muted")
        self._number.setFixedWidth(LEFT - 40)
        self._speaker = self._button("", "Hear this pane")
        self._speaker.clicked.connect(lambda: context.view.choose(pane))
        self.marks = {
            letter: self._button(letter.upper(), f"Make this pane {letter.upper()}") for letter in "ab"
        }
        for letter, mark in self.marks.items():
            mark.setObjectName(letter)
            mark.setCheckable(True)
            mark.clicked.connect(lambda _, letter=letter: context.view.mark(letter, pane))
        more = self._button("", "What this pane shows, and more")
        decorate(more, "more")
        more.clicked.connect(lambda: self._ask_for_menu(more.mapToGlobal(more.rect().bottomLeft())))

        row = QHBoxLayout(self.header)
        row.setContentsMargins(10, 0, 4, 0)
        row.setSpacing(4)
        widget: QWidget
        for widget in (self._number, self._speaker, self.title):
            row.addWidget(widget)
        row.addSpacing(6)
        row.addWidget(self.detail, 1)
        for widget in (self.legend, *self.marks.values(), more):
            row.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.header)
        column.addWidget(self.plot, 1)

    def _button(self, text: str, tip: str) -> QToolButton:
        made = QToolButton()
        made.setText(text)
        made.setToolTip(tip)
        made.setAccessibleName(tip)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        made.setFixedSize(22, self.header.height() - 4)
        return made

    def describe(self) -> None:
        """Bring the header up to date."""
        recording, pane = self._context.session.current, self.pane
        if recording is None or pane not in recording.panes:
            return
        view, scene, sheet = recording.view, self.plot.scene, self.plot.sheet
        self._number.setText(str(recording.panes.index(pane) + 1))
        self.title.setText(title(scene))
        self.detail.setText(recording.detail(pane))
        self.detail.setToolTip(tooltip(self.detail.text()))
        own_scale = sheet.scale if sheet and sheet.scale != LEVEL else None
        self.legend.describe(
            self._fitting(legend(scene)),
            Shading.of(own_scale, recording, scene.display) if own_scale else None,
        )
        if self.header.property("on") != (view.chosen is pane):
            set_on(self.header, view.chosen is pane)
            decorate(self._speaker, "speaker", "accent" if view.chosen is pane else "line")
        for letter, mark in self.marks.items():
            mark.setChecked(getattr(view, letter) is pane)

    def _fitting(self, entries: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """In a narrow header the overlays' legend gives way to the settings that set the pane apart."""
        if not (isinstance(self.pane, MethodPane) and self.pane.changes):
            return entries
        words = self.title.sizeHint().width() + min(self.detail.sizeHint().width(), self.width() // 2)
        room = self.width() - _BUTTONS - words
        return entries if legend_width(QFontMetrics(small(self.font())), entries) <= room else []

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.describe()

    def _ask_for_menu(self, where: QPoint) -> None:
        self._context.view.choose(self.pane)
        self.menu_wanted.emit(where)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._ask_for_menu(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._context.view.choose(self.pane)
        self.plot.setFocus()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.unsetCursor()
        if event.button() == Qt.MouseButton.LeftButton and not self.rect().contains(
            event.position().toPoint()
        ):
            self.dropped.emit(event.globalPosition().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        view = self._context.view
        view.maximise(None if view.now.maximised else self.pane)
