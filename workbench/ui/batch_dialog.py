"""Enhancing many files: a form, and then how each file fares."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QProgressBar,
    QStackedWidget,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from workbench.batch.job import Job
from workbench.batch.order import Order, command_line
from workbench.batch.running import Batch, Outcome
from workbench.errors import WorkbenchError
from workbench.ui import theme
from workbench.ui.batch_form import BatchForm
from workbench.ui.widgets import button, confirm, label, tooltip

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_STATES = {"enhanced": "Done", "current": "Already done", "failed": "Failed"}
_STEPS = 1000


class Results(QAbstractTableModel):
    """A row for each job. At the end, those that need a look come first."""

    def __init__(self) -> None:
        super().__init__()
        self.batch: Batch | None = None
        self.jobs: list[Job] = []
        self._outcomes: dict[Job, Outcome] = {}
        self._ended = False

    def follow(self, batch: Batch | None, ended: bool = False) -> None:
        if fresh := ended or batch is not self.batch:
            self.beginResetModel()
            self.batch, self.jobs, self._outcomes = batch, batch.jobs[:] if batch else [], {}
        self._ended = ended
        self._outcomes |= {each.job: each for each in batch.outcomes[len(self._outcomes) :]} if batch else {}
        if ended:
            self.jobs.sort(key=lambda job: (self.state(job) != "Failed", not self.notes(job)))
        if fresh:
            self.endResetModel()
        elif self.jobs:
            self.dataChanged.emit(self.index(0, 1), self.index(len(self.jobs) - 1, 2))

    def notes(self, job: Job) -> str:
        outcome = self._outcomes.get(job)
        return " ".join(outcome.notes).replace("--overwrite", "“Overwrite”") if outcome else ""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.jobs)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        horizontal = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("File", "State", "Notes")[section] if horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        job, column = self.jobs[index.row()], index.column()
        if role == Role.DisplayRole:
            notes = self.notes(job).removeprefix(f"{job.source}: ")
            for path in (job.source, job.target):  # the folders would crowd out the cause
                notes = notes.replace(str(path), path.name)
            return (self._name(job), self.state(job), notes)[column]
        if role == Role.ToolTipRole:
            return tooltip(self.notes(job) if column else f"{job.source} → {job.target}")
        if role == Role.ForegroundRole and column:
            colours = theme.colours()
            by_state = {"Failed": colours.warning, "Done": colours.a}
            return QColor(by_state.get(self.state(job), colours.muted) if column == 1 else colours.muted)
        return None

    def _name(self, job: Job) -> str:
        inside = self.batch and self.batch.folder in job.target.parents
        folder = job.target.parent.relative_to(self.batch.order.output) if self.batch and inside else Path()
        return str(folder / job.source.name)

    def state(self, job: Job) -> str:
        if outcome := self._outcomes.get(job):
            return _STATES[outcome.state]
        share = self.batch.working.get(job) if self.batch else None
        return "Not done" if self._ended else "Waiting" if share is None else f"{share:.0%}"


class BatchDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Batch")
        self._window = window
        self._stopping: threading.Event | None = None  # while a batch runs
        self.form, self.results = BatchForm(window), Results()
        self.headline, self.status = label(kind="heading"), label(kind="muted")
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.table, self.message = QTableView(), label(wrap=True)
        self.copy = button("Copy as command", self._copy)
        self.reveal = button("Open the folder", self._reveal)
        self.back = button("Back", self._go_back)
        self.start = button("Start", self._start, "primary")
        self.stop = button("Stop", self._stop)
        self._lay_out()
        self.form.edited.connect(lambda: self._turn_to(self.form))
        self.form.failed.connect(lambda problem: self._say(problem, "warning"))
        self.table.doubleClicked.connect(self._open)
        self.table.selectionModel().currentRowChanged.connect(self._explain)
        window.closing.connect(self.hide)
        self._turn_to(self.form)

    def _go_back(self) -> None:
        self.form.offer_settings()
        self._turn_to(self.form)

    def _order(self) -> Order | None:
        try:
            return self.form.order()
        except WorkbenchError as error:
            self._say(str(error), "warning")
            return None

    def _copy(self) -> None:
        if order := self._order():
            QGuiApplication.clipboard().setText(command_line(order))
            self._say("The command is on the clipboard.")

    def _start(self) -> None:
        if not (order := self._order()):
            return
        stopping = self._stopping = threading.Event()

        def work() -> Iterator[Batch]:
            batch = Batch(order)
            yield batch
            with closing(batch.run()) as events:
                for _ in events:
                    if stopping.is_set():
                        return
                    yield batch

        self.results.follow(None)
        self.headline.setText("Looking for recordings…")
        self.status.clear()
        self.bar.setValue(0)
        self._turn_to(self._progress)
        self._window.workers.stream(order.output, work, self._follow, self._ended, self._failed, pace_s=0.15)

    def _follow(self, batch: Batch) -> None:
        self.results.follow(batch)
        if self.stop.isEnabled():
            self.headline.setText(f"Enhancing with {batch.order.recipe.method.title}")
        self.status.setText(batch.status)
        self.bar.setValue(round(_STEPS * batch.progress))

    def _stop(self) -> None:
        if self._stopping:
            self._stopping.set()
            self.headline.setText("Stopping…")
            self.stop.setEnabled(False)

    def _ended(self) -> None:
        batch, self._stopping = self.results.batch, None
        assert batch
        self.results.follow(batch, ended=True)
        self._turn_to(self._progress)
        self.headline.setText(batch.summary)
        self.status.clear()
        if self._unfinished:
            self._say("Nothing half-written was kept. Continue now, or start the same batch another day.")
        else:
            self.bar.setValue(_STEPS)
            self.table.selectRow(0)

    def _explain(self, index: QModelIndex) -> None:
        """In full, as the table has room only for the start of a note."""
        job = self.results.jobs[index.row()] if index.isValid() else None
        if job and (notes := self.results.notes(job)):
            self._say(notes, "warning")
        else:
            self._say("Double-click a finished file to open its output in the window.")

    def _failed(self, problem: str) -> None:
        self._stopping = None
        self._turn_to(self.form)
        self._say(problem, "warning")

    @property
    def _unfinished(self) -> bool:
        batch = self.results.batch
        return bool(batch and len(batch.outcomes) < len(batch.jobs))

    def _open(self, index: QModelIndex) -> None:
        if self.results.state(job := self.results.jobs[index.row()]) in ("Done", "Already done"):
            self._window.open(job.target)

    def _reveal(self) -> None:
        if batch := self.results.batch:
            QDesktopServices.openUrl(QUrl.fromLocalFile(batch.order.output))

    def _say(self, text: str, kind: str = "muted") -> None:
        self.message.setProperty("kind", kind)
        self.message.style().polish(self.message)
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _turn_to(self, page: QWidget) -> None:
        """Show a page, with the buttons that make sense on it now."""
        self._pages.setCurrentWidget(page)
        running, editing = self._stopping is not None, page is self.form
        for each, shown, enabled in (
            (self.copy, editing, self.form.complete),
            (self.reveal, not editing, True),
            (self.back, not editing and not running, True),
            (self.start, editing or (not running and self._unfinished), self.form.complete),
            (self.stop, running, True),
        ):
            each.setVisible(shown)
            each.setEnabled(enabled)
        self.start.setText("Start" if editing else "Continue")
        self._say("")

    def _lay_out(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setModel(self.results)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setShowGrid(False)
        table.setAlternatingRowColors(True)
        table.setWordWrap(False)
        table.setStyleSheet("QTableView::item { padding: 0 5px; }")
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        for section, digits in enumerate((26, 14)):
            header.resizeSection(section, digits * self.fontMetrics().horizontalAdvance("0"))
        self._pages, self._progress = QStackedWidget(), QWidget()
        top, page = QHBoxLayout(), QVBoxLayout(self._progress)
        top.addWidget(self.headline, 1)
        top.addWidget(self.status)
        page.setContentsMargins(0, 4, 0, 0)
        page.setSpacing(10)
        page.addLayout(top)
        page.addWidget(self.bar)
        page.addWidget(table, 1)
        self._pages.addWidget(self.form)
        self._pages.addWidget(self._progress)
        buttons = QHBoxLayout()
        for each in (
            self.copy,
            self.reveal,
            None,
            self.back,
            button("Close", self.reject),
            self.stop,
            self.start,
        ):
            buttons.addWidget(each) if each else buttons.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        column.addWidget(self._pages, 1)
        column.addWidget(self.message)
        column.addLayout(buttons)
        self.resize(780, 560)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate) and self.form.isVisibleTo(self):
            opened = event.type() == QEvent.Type.Show and not event.spontaneous()
            self.form.offer_settings(pick_chosen=opened)  # the panes may have been tuned meanwhile
        return super().event(event)

    def reject(self) -> None:
        if not self._stopping or confirm(self, "Stop the batch? It can be continued later.", "Stop"):
            if not (self._stopping or self._unfinished):
                self._turn_to(self.form)
            self._stop()
            super().reject()
