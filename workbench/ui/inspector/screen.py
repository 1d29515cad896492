"""Draws a chart in the window."""

from typing import Any

import numpy as np
import pyqtgraph
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from workbench.ui.icons import decorate
from workbench.ui.inspector.chart import Chart, Style
from workbench.ui.panes.axes import round_step, small
from workbench.ui.theme import colours
from workbench.ui.widgets import Elided

Look = tuple[str, str, Style]  # a series' name, colour and style

_SWATCH, _GAP = 18, 9
_CLOSEST = 0.02


def _ink(colour: str, style: Style) -> QColor:
    ink = QColor(colour)
    ink.setAlphaF(style.opacity)
    return ink


def _pen(colour: str, style: Style) -> QPen:
    if not style.width:
        return pyqtgraph.mkPen(None)
    return pyqtgraph.mkPen(_ink(colour, style), width=style.width, dash=list(style.dashes) or None)


def _symbol(colour: str, style: Style) -> dict[str, Any]:
    return {
        "symbol": style.symbol,
        "size": style.size,
        "pen": pyqtgraph.mkPen(colour, width=1.5)
        if style.hollow
        else pyqtgraph.mkPen(colours().field, width=0.7),
        "brush": pyqtgraph.mkBrush(None if style.hollow else colour),
    }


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
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (name, colour, style), place in zip(self.looks, self.places(), strict=True):
                painter.save()
                painter.setOpacity(0.35 if name in self.hidden else 1.0)
                painter.setPen(QColor(colours().text))
                painter.drawText(place.adjusted(_SWATCH + 4, 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, name)
                painter.translate(place.left() + _SWATCH / 2, int(place.center().y()) + 0.5)
                if style.filled:
                    painter.fillRect(QRectF(-_SWATCH / 2, -4.5, _SWATCH, 9), _ink(colour, style))
                painter.setPen(_pen(colour, style))
                painter.drawLine(QLineF(-_SWATCH / 2, 0, _SWATCH / 2, 0))
                if style.symbol:
                    drawSymbol(painter, **_symbol(colour, style))
                painter.restore()


class _Axis(pyqtgraph.AxisItem):
    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        apart = 22 if self.orientation == "left" else 40
        return [(round_step((high - low) * apart / max(pixels, 2 * apart)), 0)] if high > low else []

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:z.10g}".replace("-", "−") for value in np.round(values, 12)]


class ChartView(QWidget):
    export_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._zoom = 1.0  # the share of the x axis that is shown, around the marker
        self.title, self.caption, self.legend = Elided("heading"), Elided("muted"), Legend()
        self.legend.toggled.connect(self._redraw)
        self.export = QToolButton(focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=QSize(14, 14))
        self.export.setToolTip("Export this plot as PNG, SVG or PDF")
        self.export.setAccessibleName(self.export.toolTip())
        self.export.setFixedSize(24, 22)
        self.export.clicked.connect(self.export_wanted)
        decorate(self.export, "export", "muted")
        self._axes = {side: _Axis(side, maxTickLength=3) for side in ("bottom", "left")}
        self.plot = pyqtgraph.PlotWidget(axisItems=self._axes, enableMenu=False)
        self._box = self.plot.getViewBox()
        self._marker = pyqtgraph.InfiniteLine()
        self._origin = [pyqtgraph.InfiniteLine(0, angle) for angle in (0, 90)]
        self._excuse = pyqtgraph.TextItem(anchor=(0.5, 0.5))
        self._items: list[
            tuple[tuple[str, Style], list[Any]]
        ] = []  # a curve, symbols or both for each series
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
        for item in (*self._origin, self._marker, self._excuse):
            self._box.addItem(item, ignoreBounds=True)
        font = small(self.font())
        for each in (self.legend, self.caption):  # a change of theme would undo `setFont`
            each.setStyleSheet(f"font-size: {font.pointSizeF():.1f}pt")
        for axis in self._axes.values():
            axis.label.setFont(font)
            axis.setStyle(tickFont=font, maxTickLevel=0, tickTextOffset=3, hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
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
        return self.chart.without(self.legend.hidden).zoomed(self._zoom)

    def present(self, chart: Chart) -> None:
        if self.chart is None:
            self._axes["bottom"].setLabel(chart.x.label)
            self._axes["left"].setLabel(chart.y.label)
            self._box.setAspectLocked(chart.square)
            self._zoom = chart.zoom
            for line in self._origin:
                line.setVisible(chart.square)
        self.chart = chart
        self.title.setText(chart.title)
        self.caption.setText(chart.caption)
        self.caption.setVisible(bool(chart.caption) or chart.square)
        self._marker.setVisible(chart.marker is not None)
        self.setToolTip("" if chart.marker is None else "Scroll to zoom around the cursor")
        self._marker.setValue(chart.marker or 0.0)
        self.export.setEnabled(not chart.excuse)
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom = min(max(self._zoom * 0.8 ** (event.angleDelta().y() / 120), _CLOSEST), 1.0)
        self._redraw()

    def _redraw(self) -> None:
        if self.chart is None:
            return
        theme, chart = colours(), self.shown
        series, (low, high) = chart.series, chart.y.range
        self._box.setRange(xRange=chart.x.range, yRange=chart.y.range, padding=0)
        self._excuse.setText(chart.excuse)
        self._excuse.setPos(sum(chart.x.range) / 2, (low + high) / 2)
        named = (each for each in self.chart.series if each.name)
        self.legend.describe([(each.name, each.colour(theme), each.style) for each in named])
        looks = [(each.colour(theme), each.style) for each in series]
        if looks != [look for look, _ in self._items]:
            for item in (item for _, items in self._items for item in items):
                self._box.removeItem(item)
            self._items = [(look, self._add(*look)) for look in looks]
        foot = low - (high - low) / 20  # silence lies hundreds of decibels down, and would be slow to draw
        for each, (_, items) in zip(series, self._items, strict=True):
            y = each.y if self.chart.square else np.maximum(each.y, foot)
            for item in items:
                if isinstance(item, pyqtgraph.PlotCurveItem):
                    item.setData(
                        each.x, y, connect="finite", **({"fillLevel": foot} if each.style.filled else {})
                    )
                else:
                    item.setData(each.x[np.isfinite(y)], y[np.isfinite(y)])

    def _add(self, colour: str, style: Style) -> list[Any]:
        items = []
        if style.width or style.filled:
            brush = _ink(colour, style) if style.filled else None
            items.append(pyqtgraph.PlotCurveItem(pen=_pen(colour, style), brush=brush, antialias=True))
            items[0].setSegmentedLineMode("on" if style.width > 1 and not style.dashes else "off")
        if style.symbol:
            items.append(pyqtgraph.ScatterPlotItem(antialias=True, **_symbol(colour, style)))
        for item in items:
            self._box.addItem(item, ignoreBounds=True)
        return items

    def _recolour(self) -> None:
        theme = colours()
        self.plot.setBackground(theme.panel)
        self._box.setBackgroundColor(theme.field)
        self._box.setBorder(theme.line)
        self._marker.setPen(_ink(theme.text, Style(opacity=0.45)))
        for line in self._origin:
            line.setPen(theme.line)
        self._excuse.setColor(theme.muted)
        for axis in self._axes.values():
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._recolour()
