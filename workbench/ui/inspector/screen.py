"""Draws a chart in the window."""

from dataclasses import replace

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from workbench.ui.icons import decorate
from workbench.ui.inspector.chart import Chart, Style
from workbench.ui.inspector.strokes import paint_series
from workbench.ui.panes.axes import round_step, small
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


class _Axis(pyqtgraph.AxisItem):
    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        apart = 22 if self.orientation == "left" else 40
        return [(round_step((high - low) * apart / max(pixels, 2 * apart)), 0)] if high > low else []

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:z.10g}".replace("-", "−") for value in np.round(values, 12)]


class _Curves(pyqtgraph.GraphicsObject):
    """All of a chart as one item: an item for each series costs more to keep up than to paint."""

    def __init__(self, box: pyqtgraph.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self.chart: Chart | None = None
        box.sigResized.connect(lambda: self.prepareGeometryChange())

    def boundingRect(self) -> QRectF:
        return self._box.rect()

    def paint(self, painter: QPainter, *_: object) -> None:
        if (chart := self.chart) is None:
            return
        theme, area, ((left, right), (low, high)) = colours(), self.boundingRect(), self._box.viewRange()
        across, up = area.width() / (right - left), area.height() / (high - low)
        painter.setClipRect(area)
        painter.fillRect(area, QColor(theme.field))
        painter.setPen(QColor(theme.line))
        painter.drawRect(area.adjusted(0, 0, -1, -1))
        if chart.square:
            x, y = -left * across, high * up
            painter.drawLines([QLineF(x, 0, x, area.height()), QLineF(0, y, area.width(), y)])
        if chart.marker is not None:
            painter.setPen(QColor(theme.muted))
            painter.drawLine(QLineF(x := (chart.marker - left) * across, 0, x, area.height()))
        foot = area.height() + 20  # silence lies hundreds of decibels down, and would be slow to draw
        for each in chart.series:
            x, y = (each.x - left) * across, np.minimum((high - each.y) * up, foot)
            if not chart.square and len(x):
                near = np.convolve((x >= 0) & (x <= area.width()), np.ones(3))[1:-1] > 0
                x, y = x[near], y[near]
            paint_series(painter, x, y, foot, each.colour(theme), each.style)
        if chart.excuse:
            painter.setPen(QColor(theme.muted))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, chart.excuse)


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
        self._axes = {side: _Axis(side, maxTickLength=3) for side in ("bottom", "left")}
        self.plot = pyqtgraph.PlotWidget(axisItems=self._axes, enableMenu=False)
        self._box = self.plot.getViewBox()
        self._curves = _Curves(self._box)
        self._set_up()
        self._recolour()

    def sizeHint(self) -> QSize:
        return QSize(300, 260)

    def _set_up(self) -> None:
        self.plot.hideButtons()
        self.plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMinimumHeight(110)
        self.plot.getPlotItem().setContentsMargins(0, 6, 14, 0)
        self._box.disableAutoRange()
        font = small(self.font())
        for each in (self.legend, self.caption):  # a change of theme would undo `setFont`
            each.setStyleSheet(f"font-size: {font.pointSizeF():.1f}pt")
        for axis in self._axes.values():
            axis.label.setFont(font)
            axis.enableAutoSIPrefix(False)
            for item in (axis, axis.label):
                item.setCacheMode(axis.CacheMode.DeviceCoordinateCache)
            axis.setStyle(tickFont=font, maxTickLevel=0, tickTextOffset=3, hideOverlappingLabels=False)
        line = QFontMetrics(font).height()
        self._axes["left"].setWidth(3.7 * line)
        self._axes["bottom"].setHeight(2 * line + 8)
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
        if self.chart is None:
            self._axes["bottom"].setLabel(chart.x.label)
            self._axes["left"].setLabel(chart.y.label)
            self._box.setAspectLocked(chart.square)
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
        theme, chart = colours(), self.shown
        self._box.setRange(xRange=chart.x.range, yRange=chart.y.range, padding=0)
        self._curves.chart = chart
        self._curves.update()
        named = (each for each in self.chart.series if each.name)
        self.legend.describe([(each.name, each.colour(theme), each.style) for each in named])

    def _recolour(self) -> None:
        theme = colours()
        self.plot.setBackground(theme.panel)
        for axis in self._axes.values():
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._recolour()
