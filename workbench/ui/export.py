"""Exporting a pane's sound."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLineEdit, QVBoxLayout

from workbench.arrays import Floats
from workbench.audio.track import MixedTrack
from workbench.project.pane import MethodPane, Pane
from workbench.project.recording import Range, Recording
from workbench.ui import dialogs
from workbench.ui.forms import Choice, form_layout
from workbench.ui.widgets import button, clock, label
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

KINDS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "Ogg Vorbis", ".mp3": "MP3"}
_SAMPLES = {"PCM_16": "16-bit", "PCM_24": "24-bit", "FLOAT": "32-bit float"}


@dataclass(frozen=True)
class Export:
    recording: Recording
    pane: Pane
    removed: bool
    stretch: Range | None
    path: Path
    subtype: str | None

    def write(self) -> list[str]:
        """In a worker. Cancelling it leaves no file."""
        from workbench.audio.writing import write

        track = self.recording.finished_track(self.pane, stop_if_cancelled)
        if self.removed:
            track = MixedTrack((1, self.recording.track), (-1, track))
        start, stop = self.recording.frames(self.stretch)

        def chunks() -> Iterator[Floats]:
            for chunk in track.chunks(start, stop):
                stop_if_cancelled()
                yield chunk

        return write(self.path, chunks(), track.rate, track.channels, self.subtype, stop - start)


class ExportDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._window = window
        recording = self._recording = window.session.recording
        view = recording.view
        self._sounds = [(pane, False) for pane in recording.panes]
        self._sounds += [(pane, True) for pane in recording.panes if pane.layer == "removed"]
        names = (recording.label(pane) + ": what was removed" * removed for pane, removed in self._sounds)
        self.sound = Choice({str(index): name for index, name in enumerate(names)})
        results = (
            each for each in (view.chosen, view.b, *recording.panes) if each and each is not recording.noisy
        )
        wanted = next(results, view.chosen)
        self.sound.setCurrentIndex(self._sounds.index((wanted, wanted.layer == "removed")))
        parts = {"all": f"The whole recording ({clock(recording.track.duration, 1)})"}
        if view.selection:
            parts["selection"] = "The selection ({} – {})".format(*map(clock, view.selection))
        self.part, self.kind = Choice(parts), Choice(KINDS)
        subtype = recording.file.subtype
        self.kind.present(".flac" if recording.path.suffix.lower() == ".flac" else ".wav")
        self.samples = Choice(
            {subtype: f"As the input ({_SAMPLES.get(subtype, subtype)})"} if subtype else {}
        )
        for value, name in _SAMPLES.items():
            if value != subtype:
                self.samples.addItem(name, value)
        self.path, self._suggested = QLineEdit(), ""
        self._problem = label(kind="warning", wrap=True)
        self._agreed: Path | None = None  # the file dialog has asked about replacing this one
        for choice in (self.sound, self.part, self.kind):
            choice.currentIndexChanged.connect(self._suggest)
        self.path.textEdited.connect(self._follow_suffix)
        self._suggest()
        self._lay_out()

    def _lay_out(self) -> None:
        place = QHBoxLayout()
        place.addWidget(self.path, 1)
        place.addWidget(button("Browse…", self._browse))
        rows = form_layout()
        for title, field in (
            ("Sound", self.sound),
            ("Part", self.part),
            ("Format", self.kind),
            ("Samples", self.samples),
        ):
            rows.addRow(title, field)
        rows.addRow("Save as", place)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addLayout(rows)
        column.addWidget(self._problem)
        column.addWidget(buttons)
        self.setMinimumWidth(580)

    def _suggest(self) -> None:
        suffix, typed = self.kind.currentData(), self.path.text()
        self.samples.setEnabled(suffix in (".wav", ".flac"))
        if typed == self._suggested:
            pane, removed = self._sounds[self.sound.currentIndex()]
            name = pane.recipe.method.name if isinstance(pane, MethodPane) else pane.title.lower()
            name += "-removed" * removed + "-selection" * (self.part.currentData() == "selection")
            self._suggested = str(self._window.folder / f"{self._recording.path.stem}-{name}{suffix}")
            self.path.setText(self._suggested)
        elif (old := Path(typed).suffix).lower() in KINDS.keys() - {suffix}:
            self.path.setText(typed.removesuffix(old) + suffix)

    def _follow_suffix(self) -> None:
        if (suffix := Path(self.path.text()).suffix.lower()) in KINDS:
            self.kind.present(suffix)

    def _browse(self) -> None:
        if path := dialogs.ask_target(self, "Export", Path(self.path.text()), KINDS):
            self._agreed = path
            self.path.setText(str(path))
            self._follow_suffix()

    def accept(self) -> None:
        path = dialogs.typed_path(self._window.folder, self.path.text())
        if dialogs.is_folder(path):
            self._problem.setText(f"{path} is a folder; add a name for the file.")
            return
        if path.suffix.lower() not in KINDS:
            path = path.with_name(path.name + self.kind.currentData())
        if path == self._agreed or dialogs.may_write(self, path):
            stretch = self._recording.view.selection if self.part.currentData() == "selection" else None
            pane, removed = self._sounds[self.sound.currentIndex()]
            export = Export(self._recording, pane, removed, stretch, path, self.samples.currentData())
            self._window.write_file(path, export.write)
            super().accept()


def install(window: "MainWindow") -> None:
    action = window.commands.add(
        "export",
        "&Export…",
        lambda: dialogs.present(ExportDialog(window)),
        "Ctrl+Shift+E",
        when=lambda: window.session.recording.decoded,
    )
    window.commands.tool("finish", action, "export", "Export")
