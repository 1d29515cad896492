"""The panes as a figure for paper. Lengths are in pixels of 1/96 inch, as on a screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter, QPen

from workbench.errors import WorkbenchError
from workbench.files import atomic
from workbench.project.layers import LAYERS
from workbench.project.pane import MethodPane
from workbench.project.pictures import LEVEL
from workbench.project.recording import Recording
from workbench.project.still import catch_up, frozen
from workbench.project.tiles import Coverage, Sheet, Tiles
from workbench.settings import Declared, setting
from workbench.ui.panes import axes, painting
from workbench.ui.panes.canvas import Canvas
from workbench.ui.panes.mark_painting import MarkPainter
from workbench.ui.panes.overlays import Scene
from workbench.ui.panes.shading import Shading
from workbench.ui.preferences import Display
from workbench.ui.workers import stop_if_cancelled

FORMATS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG"}
MOST_PIXELS = 60e6
_PER_INCH = 96
_PER_MM = _PER_INCH / 25.4
_TEXT_PX, _LINE = 11, 15  # 8.25 points
_EDGE, _LEFT, _PITCH, _BAR, _GUTTER, _HEADER, _BOTTOM = 3, 42, 45, 60, 14, 24, 36
_INK, _MUTED = QColor("black"), QColor("#555555")
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Paper(Declared):
    width_mm: int = setting(
        180, 80, 400, unit="mm", label="Width", help="In most journals, one column is 88 mm and two are 180"
    )
    pane_mm: int = setting(30, 18, 200, unit="mm", label="Pane height", help="Of each spectrogram")
    dpi: int = setting(
        300, 72, 1200, unit="dpi", label="Resolution", help="In PDF and SVG, that of the spectrograms alone"
    )
    titles: str = setting(
        "changes",
        choices={"changes": "With changed settings", "names": "Names alone"},
        label="Titles",
        help="What stands above each pane, after its letter",
    )
    marks: str = setting(
        "shown", choices={"shown": "Shown", "hidden": "Hidden"}, label="Marks", help="Your labelled marks"
    )


class Figure:
    """The panes as they are when it is made. A worker does the rest, while the user goes on."""

    def __init__(self, recording: Recording, display: Display, paper: Paper, font: QFont) -> None:
        self._recording, self._display, self._paper = frozen(recording), display, paper
        view = self._recording.view
        self._panes = [view.maximised] if view.maximised else self._recording.panes
        self._columns = 2 if display.arrangement == "grid" and len(self._panes) > 1 else 1
        self._font = QFont(font.family())
        self._font.setPixelSize(_TEXT_PX)
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._scenes: list[tuple[Scene, Sheet]] = []
        self._legend: list[list[tuple[str, str]]] = []  # by row
        self._width, self._pane_height = round(paper.width_mm * _PER_MM), round(paper.pane_mm * _PER_MM)
        self._rows = -(-len(self._panes) // self._columns)
        self._own_bars, self._cell_width, self._pitch_width = False, 0.0, 0

    @property
    def size(self) -> QSize:
        """Once it has been drawn."""
        panes = self._rows * (_HEADER + self._pane_height)
        return QSize(self._width, panes + _BOTTOM + len(self._legend) * _LINE + _EDGE)

    @property
    def size_mm(self) -> QSizeF:
        return self.size.toSizeF() / _PER_MM

    def image(self, dpi: float) -> QImage:
        self._prepare(dpi)
        image = QImage(self.size * (dpi / _PER_INCH), QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(dpi / _PER_INCH, dpi / _PER_INCH)
            self._paint(painter)
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(round(dpi / 0.0254))
        return image

    def write(self, path: Path) -> None:
        """Qt draws into memory, as its writers do not tell of a full disk."""
        writers: dict[str, Callable[[QBuffer], None]] = {
            ".pdf": self._pdf,
            ".svg": self._svg,
            ".png": self._png,
        }
        data = QByteArray()
        buffer = QBuffer(data)
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writers[path.suffix.lower()](buffer)
        with atomic(path) as partial:
            partial.write_bytes(data.data())

    def _png(self, buffer: QBuffer) -> None:
        self.image(self._paper.dpi).save(buffer, "PNG")  # type: ignore[call-overload]

    def _pdf(self, buffer: QBuffer) -> None:
        self._prepare(self._paper.dpi)
        writer = QPdfWriter(buffer)
        writer.setCreator("Speech Workbench")
        writer.setResolution(_PER_INCH)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(self.size_mm, QPageSize.Unit.Millimeter, "", exactly))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self._paint(painter)

    def _svg(self, buffer: QBuffer) -> None:
        from PySide6.QtSvg import QSvgGenerator

        self._prepare(self._paper.dpi)
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the earlier one cannot clip
        generator.setOutputDevice(buffer)
        generator.setResolution(_PER_INCH)
        generator.setSize(self.size)
        generator.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        generator.setTitle(self._recording.name)
        generator.setDescription("Made with Speech Workbench")
        with QPainter(generator) as painter:
            self._paint(painter)

    def _prepare(self, dpi: float) -> None:
        """Compute what is lacking, and lay it out."""
        recording, view, display = self._recording, self._recording.view, self._display
        if self.size.width() * self.size.height() * (dpi / _PER_INCH) ** 2 > MOST_PIXELS:
            raise WorkbenchError(
                f"This figure is too large at {dpi:g} dpi; lower its size or its resolution."
            )
        for _ in catch_up(recording):
            stop_if_cancelled()
        pictures = [LAYERS[each.layer].picture(recording, each, display.window_ms) for each in self._panes]
        canvas = Canvas(view.time, view.band, display.frequency == "mel", 1, self._pane_height, titled=True)
        scenes = [Scene(recording, pane, canvas, display) for pane in self._panes]
        self._own_bars = any(picture and picture.scale != LEVEL for picture in pictures)
        self._pitch_width = _PITCH if any(scene.pitch_axis for scene in scenes) else 0
        room = self._width - 2 * _EDGE - (0 if self._own_bars else _BAR) + _GUTTER
        self._cell_width = room / self._columns
        width = int(self._cell_width - _GUTTER - _LEFT - self._pitch_width - _BAR * self._own_bars)
        if width < 70:
            raise WorkbenchError("This figure is too narrow for a grid; widen it, or stack the panes.")
        canvas, self._scenes = replace(canvas, width=width, ratio=dpi / _PER_INCH), []
        for scene, picture in zip(scenes, pictures, strict=True):
            if picture is None:
                why = scene.pane.problem or "It is still being read."
                raise WorkbenchError(f"The pane {recording.label(scene.pane)} has nothing to draw. {why}")
            tiles, coverage = Tiles(), Coverage.of(picture, view.time, canvas.device_size[0])
            for index in coverage.indices:
                stop_if_cancelled()
                tiles.compute(coverage, index)
            if (sheet := tiles.sheet(coverage)) is None:
                raise WorkbenchError(f"This figure is too large at {dpi:g} dpi; lower its resolution.")
            self._scenes.append((replace(scene, canvas=canvas), sheet))
        self._legend = []
        for entry in dict.fromkeys(entry for scene, _ in self._scenes for entry in painting.legend(scene)):
            row = [*self._legend[-1], entry] if self._legend else []
            if row and painting.legend_width(QFontMetrics(self._font), row) < self._width - _LEFT:
                self._legend[-1] = row
            else:
                self._legend.append([entry])

    def _paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 0, self._width, self.size.height()), QColor("white"))
        painter.setFont(self._font)
        step = _HEADER + self._pane_height
        for index in range(len(self._scenes)):
            row, column = divmod(index, self._columns)
            painter.save()
            painter.translate(_EDGE + _LEFT + round(column * self._cell_width), row * step + _HEADER)
            self._paint_pane(painter, index)
            painter.restore()
        if not self._own_bars:
            painter.save()
            painter.translate(self._width - _EDGE - _BAR, _HEADER)
            self._paint_bar(painter, *self._scenes[0], self._rows * step - _HEADER)
            painter.restore()
        painter.setPen(_INK)
        for index, entries in enumerate(self._legend):
            painter.save()
            painter.translate(_EDGE + _LEFT, self._rows * step + _BOTTOM + index * _LINE)
            painting.paint_legend(painter, entries, _LINE)
            painter.restore()

    def _paint_pane(self, painter: QPainter, index: int) -> None:
        scene, sheet = self._scenes[index]
        canvas = scene.canvas
        area = QRectF(0, 0, canvas.width, canvas.height)
        painting.paint_pane(painter, scene, sheet, _INK)
        if self._paper.marks == "shown":
            painter.save()
            painter.setClipRect(area)
            MarkPainter(scene.recording.marks).paint(painter, canvas, labelled=index < self._columns)
            painter.restore()
        painter.setPen(QPen(_INK, 0.7))
        painter.drawRect(area)
        self._paint_title(painter, scene, index)
        axes.paint_upright(painter, -_LEFT, canvas.height, "Frequency (kHz)", "f (kHz)")
        if scene.pitch_axis:
            axes.paint_upright(painter, canvas.width + _PITCH - _LINE, canvas.height, "Pitch (Hz)")
        if self._own_bars:
            painter.save()
            painter.translate(canvas.width + self._pitch_width, 0)
            self._paint_bar(painter, scene, sheet, self._pane_height)
            painter.restore()
        if index + self._columns >= len(self._scenes):  # nothing lies below it
            painter.translate(0, canvas.height)
            axes.paint_time_axis(painter, canvas)
            unit = "h:min:s" if canvas.time[1] >= 3600 else "min:s" if axes.by_the_clock(canvas) else "s"
            painter.drawText(QRectF(0, 19, canvas.width, _LINE), _Align.AlignCenter, f"Time ({unit})")

    def _paint_title(self, painter: QPainter, scene: Scene, index: int) -> None:
        letter = f"({ascii_lowercase[index]}) " if len(self._scenes) > 1 else ""
        detail = scene.recording.detail(scene.pane).removeprefix("default preset").removeprefix(" · ")
        told = isinstance(scene.pane, MethodPane) and self._paper.titles == "changes"
        bold, room = QFont(self._font), QRectF(0, -_LINE - 3, self._cell_width - _LEFT - _GUTTER, _LINE)
        bold.setBold(True)
        for text, font, ink in (
            (letter + painting.title(scene), bold, _INK),
            (detail * told, self._font, _MUTED),
        ):
            painter.setFont(font)
            painter.setPen(ink)
            metrics = painter.fontMetrics()
            fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, max(0, int(room.width())))
            painter.drawText(room, _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)
            room.setLeft(room.left() + metrics.horizontalAdvance(fitted) + 8)
        painter.setPen(_INK)

    def _paint_bar(self, painter: QPainter, scene: Scene, sheet: Sheet, height: int) -> None:
        shading, bar = Shading.of(sheet.scale, scene.recording, scene.display), QRectF(8, 0, 8, height)
        shading.paint_bar(painter, bar)
        painter.setPen(QPen(_INK, 0.7))
        painter.drawRect(bar)
        axes.paint_value_axis(painter, bar.right(), height, shading.shown, "", 20 + height // 30, titled=True)
        name, unit = "Level" if sheet.scale == LEVEL else LAYERS[scene.pane.layer].title, sheet.scale.unit
        axes.paint_upright(painter, _BAR - _LINE + 2, height, f"{name} ({unit})" if unit else name, unit)
