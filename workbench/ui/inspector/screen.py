"""Draws a chart in the window."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from workbench.ui.icons import decorate
from workbench.ui.inspector.chart import Chart, Style
from workbench.ui.inspector.plot import ChartPlot
from workbench.ui.inspector.strokes import paint_series
from workbench.ui.panes.axes import small
from workbench.ui.theme import colours
from workbench.ui.widgets import Elided

Look = tuple[str, str, Style]  # a series' name, colour and style

_SWATCH, _GAP = 18, 9
_CLOSEST = 0.02


class Legend(QWidget):
    """Under the plot, where it hides nothing. A click on an entry hides or shows its series."""

    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.looks: list[Look] = []
        self.hidden: set[str] = set()
        self.setToolTip("Click an entry to hide or show it")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def describe(self, looks: list[Look]) -> None:
        if looks != self.looks:
            self.looks = looks
            self._fit()
            self.update()

    def places(self) -> list[QRectF]:
        metrics, places, corner = self.fontMetrics(), [], QPointF()
        for name, _, _ in self.looks:
            width = _SWATCH + 4 + metrics.horizontalAdvance(name)
            if corner.x() and corner.x() + width > self.width():
                corner = QPointF(0, corner.y() + metrics.height() + 2)
            places.append(QRectF(corner.x(), corner.y(), width, metrics.height() + 2))
            corner += QPointF(width + _GAP, 0)
        return places

    def _fit(self) -> None:
        self.setFixedHeight(int(max((each.bottom() for each in self.places()), default=0)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for (name, _, _), place in zip(self.looks, self.places(), strict=True):
            if place.contains(event.position()):
                self.hidden ^= {name}
                self.update()
                self.toggled.emit()
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for (name, colour, style), place in zip(self.looks, self.places(), strict=True):
                painter.save()
                painter.setOpacity(0.35 if name in self.hidden else 1.0)
                painter.setPen(QColor(colours().text))
                painter.drawText(place.adjusted(_SWATCH + 4, 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, name)
                x = place.left() + np.array([0, _SWATCH / 2, _SWATCH])
                y = np.full(3, int(place.center().y()) + (-4 if style.filled else 0.5))
                paint_series(painter, x[::2], y[::2], y[0] + 9, colour, replace(style, symbol=""))
                paint_series(painter, x[1:2], y[1:2], 0, colour, replace(style, width=0, filled=False))
                painter.restore()


class ChartView(QWidget):
    export_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._zoom: float | None = None  # the user's, instead of the chart's
        self.title, self.caption, self.legend = Elided("heading"), Elided("muted"), Legend()
        self.legend.toggled.connect(self._redraw)
        self.export = QToolButton()
        self.export.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.export.setToolTip("Export this plot as PNG, SVG or PDF")
        self.export.setAccessibleName(self.export.toolTip())
        self.export.setFixedSize(24, 22)
        self.export.setStyleSheet("padding: 0")
        self.export.clicked.connect(self.export_wanted)
        decorate(self.export, "export", "muted")
        self.plot = ChartPlot()
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(300, 260)

    def _lay_out(self) -> None:
        font = small(self.font())
        for each in (self.legend, self.caption):  # a change of theme would undo `setFont`
            each.setStyleSheet(f"font-size: {font.pointSizeF():.1f}pt")
        header = QHBoxLayout()
        header.addWidget(self.title, 1)
        header.addWidget(self.export)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 2, 6, 2)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self.caption)
        column.addWidget(self.plot, 1)
        column.addWidget(self.legend)

    @property
    def shown(self) -> Chart:
        """The chart as the user has it: zoomed, and less the hidden series."""
        assert self.chart
        return self.chart.without(self.legend.hidden).zoomed(self._zoom or self.chart.zoom)

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self.title.setText(chart.title)
        self.caption.setText(chart.caption)
        self.caption.setVisible(bool(chart.caption) or chart.square)
        self.setToolTip("" if chart.marker is None else "Scroll to zoom around the cursor")
        self.export.setEnabled(not chart.excuse)
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.chart:
            zoom = (self._zoom or self.chart.zoom) * 0.8 ** (event.angleDelta().y() / 120)
            self._zoom = min(max(zoom, _CLOSEST), 1.0)
            self._redraw()

    def _redraw(self) -> None:
        if self.chart is None:
            return
        theme = colours()
        self.plot.present(self.shown)
        named = (each for each in self.chart.series if each.name)
        self.legend.describe([(each.name, each.colour(theme), each.style) for each in named])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._redraw()
