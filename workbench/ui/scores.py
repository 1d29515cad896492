"""The score dock: every pane against the reference, over the recording or the selection."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from workbench.audio.track import Track
from workbench.measures import BY_PESQ, MEASURES, WITHOUT_REFERENCE, Score, cells
from workbench.measures.excerpts import EXCERPT_S, Excerpts, Span, spread
from workbench.project.pane import Pane
from workbench.project.recording import Recording
from workbench.spreadsheet import clipboard_text, write_csv
from workbench.ui import dialogs
from workbench.ui.score_table import Row, ScoreTable
from workbench.ui.widgets import Elided, Progress, button, clock
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

CALM_MS = 200  # work starts once a slider or a selection has rested this long
REMEMBERED = 200  # rows, so that going back to a setting or a recording costs nothing

Scores = dict[str, Score]


class ScorePanel(QWidget):
    _advanced = Signal(float)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, session = window, window.session
        self._known: dict[Hashable, Scores] = {}  # by the keys of what was compared
        self._wanted: dict[Hashable, Track] = {}  # being scored, or about to be
        self._basis: Track | None = None  # the reference, or without one the noisy recording
        self._in_full: tuple[Hashable, Span] | None = None  # a long stretch that the user wants all of
        self._panes: list[Pane] = []
        self._calm = QTimer(self, singleShot=True, interval=CALM_MS)
        self._calm.timeout.connect(self._start)
        self.table, self.scope = ScoreTable(), Elided("muted")
        self.attach = button(
            "Attach a clean reference…", window.commands["Attach a clean reference"].trigger, "link"
        )
        self.in_full = button("Score all of it", self._score_in_full, "link")
        self.copy, self.export = button("Copy", self._copy, "link"), button("Export…", self._export, "link")
        self._progress = Progress(90)
        self._advanced.connect(self._progress.present)
        self._lay_out()
        self.table.cellClicked.connect(self._choose)
        self.table.verticalHeader().sectionClicked.connect(self._choose)
        for signal in (
            *(session.current_changed, session.panes_changed, session.pane_changed, session.sound_changed),
            window.view.selection_changed,
        ):
            signal.connect(self._update)

    @property
    def complete(self) -> bool:
        table = self.table
        return bool(table.rows) and all(len(row.scores) == len(table.measures) for row in table.rows)

    def _lay_out(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        bar = QHBoxLayout()
        bar.setContentsMargins(10, 0, 4, 4)
        bar.addWidget(self.scope)
        bar.addWidget(self.attach)
        bar.addWidget(self.in_full)
        bar.addStretch()
        bar.addWidget(self._progress)
        bar.addSpacing(10)
        bar.addWidget(self.copy)
        bar.addWidget(self.export)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.table, 1)
        column.addLayout(bar)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._want({})

    def _update(self) -> None:
        recording = self._window.session.current
        if recording is None or not self.isVisible():
            return self._want({})
        reference = recording.reference if recording.reference and not recording.reference.problem else None
        measures = MEASURES if reference else WITHOUT_REFERENCE
        stretch = recording.frames(recording.view.selection)
        in_full = self._in_full == (recording.track.key, stretch)
        spans = [stretch] if in_full else spread(*stretch, recording.track.rate)
        basis_pane = reference or recording.noisy
        basis = _ready(recording, basis_pane, spans)
        self._panes = [pane for pane in recording.panes if pane is not basis_pane]
        rows = []
        wanted: dict[Hashable, Track] = {}
        for pane in self._panes:
            scores = dict.fromkeys(measures, Score(reason=pane.problem)) if pane.problem else {}
            if not scores and basis and (track := _ready(recording, pane, spans)):
                scores = self._known.get((basis.key, track.key), {})
                if len(scores) < len(measures):
                    wanted[basis.key, track.key] = track
            rows.append(Row(recording.label(pane), recording.detail(pane), scores))
        self.table.present(list(measures.values()), rows)
        self._want(wanted, basis)
        self.scope.setText(_scope(recording, len(spans), reference.path.name if reference else None))
        self.attach.setVisible(reference is None)
        self.attach.setEnabled(recording.decoded)
        self.in_full.setVisible(len(spans) > 1)
        self.copy.setEnabled(self.complete)
        self.export.setEnabled(self.complete)

    def _want(self, wanted: dict[Hashable, Track], basis: Track | None = None) -> None:
        if not wanted or wanted.keys() - self._wanted.keys():
            self._window.workers.cancel(self)
            self._progress.present(0)
            self._calm.start() if wanted else self._calm.stop()
        self._wanted, self._basis = wanted, basis
        self._progress.setVisible(bool(wanted))

    def _start(self) -> None:
        basis, wanted, blind = self._basis, self._wanted, self.table.measures[0].name not in MEASURES
        assert basis is not None

        def failed(problem: str) -> None:
            unknown = {each.name: Score(reason=problem) for each in self.table.measures}
            for key in self._wanted:
                self._arrived((key, unknown | self._known.get(key, {})))

        work = _level_changes if blind else self._scores
        self._window.workers.stream(self, lambda: work(basis, wanted), self._arrived, failed=failed)

    def _scores(self, reference: Track, tracks: dict[Hashable, Track]) -> Iterator[tuple[Hashable, Scores]]:
        """In a worker. The quick measures of every pane come first, and then PESQ, pane by pane."""
        from workbench.measures.scoring import score_tracks

        steps = [([name for name in MEASURES if name not in BY_PESQ], list(tracks))]
        steps += [(list(BY_PESQ), [key]) for key in tracks]
        for step, (names, keys) in enumerate(steps):

            def advance(share: float, step: int = step) -> None:
                stop_if_cancelled()
                self._advanced.emit((step + share) / len(steps))

            scores = score_tracks(reference, [tracks[key] for key in keys], names, progress=advance)
            yield from zip(keys, scores, strict=True)

    def _arrived(self, found: tuple[Hashable, Scores]) -> None:
        key, scores = found
        self._known[key] = self._known.pop(key, {}) | scores
        if len(self._known) > REMEMBERED:
            del self._known[next(iter(self._known))]
        self._update()

    def _score_in_full(self) -> None:
        recording = self._window.session.recording
        self._in_full = recording.track.key, recording.frames(recording.view.selection)
        self._update()

    def _choose(self, row: int) -> None:
        self._window.view.choose(self._panes[row])

    def _copy(self) -> None:
        rows = (
            [row.label, *(round(row.scores[each.name].value, each.decimals) for each in self.table.measures)]
            for row in self.table.rows
        )
        QGuiApplication.clipboard().setText(
            clipboard_text(["Pane", *(each.heading for each in self.table.measures)], rows)
        )
        self._window.notice.tell("Copied the scores.")

    def _export(self) -> None:
        window, names = self._window, [each.name for each in self.table.measures]
        recording = window.session.recording
        header = ["file", "scored", "pane", "settings", *names, "not_available"]
        rows = [
            [recording.name, self.scope.text(), row.label, row.detail, *cells(row.scores, names)]
            for row in self.table.rows
        ]
        suggestion = window.folder / f"{recording.path.stem}-scores.csv"
        if path := dialogs.ask_target(window, "Export the scores", suggestion, {".csv": "CSV"}):
            window.write_file(path, lambda: write_csv(path, header, rows))


def _ready(recording: Recording, pane: Pane, spans: list[Span]) -> Track | None:
    excerpts = Excerpts(pane.track, spans) if recording.decoded and pane.track else None
    return excerpts if excerpts and excerpts.ready else None


def _scope(recording: Recording, excerpts: int, reference: str | None) -> str:
    selection = recording.view.selection
    part = "the selection ({} – {})".format(*map(clock, selection)) if selection else "the whole recording"
    if excerpts > 1:
        part = f"{excerpts} excerpts of {EXCERPT_S} s from {part}"
    return (
        f"Over {part}, against {reference}."
        if reference
        else f"Over {part}. Quality scores need a reference."
    )


def _level_changes(noisy: Track, tracks: dict[Hashable, Track]) -> Iterator[tuple[Hashable, Scores]]:
    from workbench.measures.blind import level_changes

    return ((key, level_changes(noisy, track)) for key, track in tracks.items())
