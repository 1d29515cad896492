"""The findings, the plot and the tables."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLabel, QScrollArea, QTableWidget, QTableWidgetItem, QWidget

from workbench.errors import WorkbenchError
from workbench.listening import figure
from workbench.listening.exports import write_tidy, write_webmushra
from workbench.listening.findings import caveats, findings
from workbench.listening.kinds import KINDS, MUSHRA
from workbench.listening.results import Results
from workbench.listening.scores import Objective
from workbench.listening.tables import WORDY, Table, tables
from workbench.ui import dialogs
from workbench.ui.listening.look import column, fill_page, row
from workbench.ui.listening.pages import Page, card
from workbench.ui.theme import colours
from workbench.ui.widgets import Elided, button, frame, label

CSV = {".csv": "CSV"}


class ResultsPage(Page):
    """`done` asks for another listener."""

    saved = Signal(str)

    def __init__(self, results: Results) -> None:
        super().__init__("Add a listener")
        self.results, self.keys = results, {}
        self.onward.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        sentences = findings(results)
        self.findings = [_text(each, "verdict" if len(sentences) == 1 else "body") for each in sentences]
        self.canvas = FigureCanvasQTAgg(Figure()) if results.shown else None
        self.tables: dict[str, QTableWidget] = {}
        self.exports = {
            "Export plot…": ("plot.png", figure.FORMATS, figure.write_plot),
            "Export ratings…": ("ratings.csv", CSV, write_tidy),
            **(
                {"Export mushra.csv…": ("mushra.csv", CSV, write_webmushra)} if results.kind == MUSHRA else {}
            ),
        }
        design = results.plan.design
        parts: list[QWidget] = [card(*self.findings, *(_text(each, "muted") for each in caveats(results)))]
        if self.canvas:
            self.canvas.setFixedHeight(100 + 38 * figure.row_count(results))
            self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.canvas.wheelEvent = QEvent.ignore  # type: ignore[method-assign]
            parts.append(card(self.canvas))
            self.recolour()
        for table in tables(results, {}):
            self.tables[table.title] = _table_widget()
            parts.append(card(label(table.title, "heading"), self.tables[table.title]))
        content, self._scroller = frame("room"), QScrollArea(widgetResizable=True)
        buttons = [button(text, self._exporter(*how)) for text, how in self.exports.items()]
        for each in buttons:
            each.setEnabled(bool(results.shown))
        self.onward.setProperty("kind", "")
        heading = Elided("heading")
        heading.setText(f"{KINDS[design.kind].name}   ·   {design.title}")
        fill_page(content, 1000, row(heading, None, *buttons, self.onward, spacing=8), *parts, None)
        self._scroller.setWidget(content)
        column(self, self._scroller)
        self.setFocusProxy(self._scroller)
        self.show_scores({})

    def show_scores(self, objective: Objective) -> None:
        for table in tables(self.results, objective):
            _fill(self.tables[table.title], table)

    def recolour(self) -> None:
        if self.canvas:
            ink = colours()
            inks = figure.Inks(ink.panel, ink.text, ink.muted, ink.line, ink.accent)
            figure.draw(self.canvas.figure, self.results, inks)
            self.canvas.draw_idle()

    def _exporter(
        self, name: str, kinds: dict[str, str], write: Callable[[Results, Path], None]
    ) -> Callable[[], None]:
        def export() -> None:
            if path := dialogs.ask_target(self, "Export", self.results.plan.folder / name, kinds):
                try:
                    write(self.results, path)
                    self.saved.emit(f"Saved {path}.")
                except WorkbenchError as error:
                    self.failed.emit(str(error))

        return export


def _text(text: str, kind: str) -> QLabel:
    made = label(text, kind, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _table_widget() -> QTableWidget:
    widget = QTableWidget()
    widget.setShowGrid(False)
    widget.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    widget.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setSizeAdjustPolicy(QTableWidget.SizeAdjustPolicy.AdjustToContents)
    widget.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.verticalHeader().hide()
    widget.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return widget


def _fill(widget: QTableWidget, table: Table) -> None:
    widget.setRowCount(len(table.rows))
    widget.setColumnCount(len(table.header))
    modes = QHeaderView.ResizeMode
    wide = {"Condition", "Against", "Counted", "Comment"}
    for place, heading in enumerate(table.header):
        side = Qt.AlignmentFlag.AlignLeft if heading in WORDY else Qt.AlignmentFlag.AlignRight
        items = [QTableWidgetItem(text) for text in (heading, *(each[heading] for each in table.rows))]
        for item in items:
            item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        widget.setHorizontalHeaderItem(place, items[0])
        for index, item in enumerate(items[1:]):
            widget.setItem(index, place, item)
        mode = modes.Stretch if heading in wide else modes.ResizeToContents
        widget.horizontalHeader().setSectionResizeMode(place, mode)
    widget.updateGeometry()
