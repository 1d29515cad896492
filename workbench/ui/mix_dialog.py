"""Mixing clean speech with noise. The mixture opens with its reference attached."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLineEdit, QProgressBar, QVBoxLayout

from workbench.measures.mix_settings import LOSSLESS, NOISES, MixSettings, reference_beside
from workbench.ui import dialogs
from workbench.ui.forms import Form
from workbench.ui.widgets import button, label, tooltip
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

INTRODUCTION = (
    "Adds noise to clean speech at a known SNR, by the speech's active level (ITU-T P.56). The mixture "
    "opens with the speech as its reference, so that every method can be scored."
)
A_RECORDING = ""  # among the kinds of noise


class MixDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Mix speech with noise")
        self._window, self.settings = window, MixSettings()
        self._suggested = ""
        self._agreed: Path | None = None  # the file dialog has asked about replacing this one
        self._writing: Path | None = None
        self.speech, self.path = QLineEdit(placeholderText="A recording without noise"), QLineEdit()
        self.form, self.problem = Form(self.settings), label(kind="warning", wrap=True)
        self.form.fields["noise"].offer({**NOISES, A_RECORDING: "A recording…"})
        self.form.fields["lead_in_s"].setDecimals(3)  # the paper's is 0.495 s
        self.form.fields["lead_in_s"].setSingleStep(0.5)
        self.form.fields["seed"].setSingleStep(1)
        self._beside, self._busy = label(kind="muted", wrap=True), QProgressBar(maximum=0, textVisible=False)
        self._lay_out()
        self.form.edited.connect(self._edit)
        self.speech.textChanged.connect(self._suggest)
        self.path.textChanged.connect(self._describe)
        if recording := window.session.current:
            self.speech.setText(str((recording.reference or recording.noisy).path))
        self._describe()
        self._set_busy(None)

    def _lay_out(self) -> None:
        for index, title, field, browse in (
            (0, "Clean speech", self.speech, self._browse_speech),
            (-1, "Save as", self.path, self._browse_target),
        ):
            line = QHBoxLayout()
            line.addWidget(field, 1)
            line.addWidget(button("Browse…", browse))
            field.setAccessibleName(title)
            self.form.rows.insertRow(index, title, line)
        self.form.rows.addRow("", self._beside)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Mix and open", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        for widget in (label(INTRODUCTION, "muted", wrap=True), self.form, self.problem, self._busy):
            column.addWidget(widget)
        column.addStretch()
        column.addWidget(buttons)
        self.setMinimumWidth(600)

    def _edit(self, name: str, value: Any) -> None:
        if value == A_RECORDING:
            path = dialogs.ask_file(self, "Choose a recording of noise", self._window.preferences.folder)
            value = str(path) if path else self.settings.noise
        self.settings = self.settings.changed(**{name: value})
        noise = self.form.fields["noise"]
        noise.present(self.settings.noise)
        if self.settings.noise not in NOISES:
            noise.setItemText(noise.currentIndex(), Path(self.settings.noise).name)
            noise.setToolTip(tooltip(self.settings.noise))
        self._suggest()

    def _typed(self, field: QLineEdit) -> Path:
        return dialogs.typed_path(self._window.folder, field.text())

    def _target(self) -> Path:
        path = self._typed(self.path)
        return path if path.suffix.lower() in LOSSLESS else Path(f"{path}.wav")

    def _suggest(self) -> None:
        if self.path.text() == self._suggested and self.speech.text().strip():
            speech, current = self._typed(self.speech), self._window.session.current
            folder = (
                self._window.folder if current and current.path.parent == speech.parent else speech.parent
            )
            self._suggested = str(folder / f"{speech.stem}_{self.settings.condition}.wav")
            self.path.setText(self._suggested)

    def _describe(self) -> None:
        name = f", as {reference_beside(self._target()).name}" if self.path.text().strip() else ""
        self._beside.setText(f"The reference is saved beside it{name}.")

    def _browse_speech(self) -> None:
        if path := dialogs.ask_file(self, "Choose the clean speech", self._window.preferences.folder):
            self.speech.setText(str(path))

    def _browse_target(self) -> None:
        if path := dialogs.ask_target(self, "Save the mixture", self._typed(self.path), LOSSLESS):
            self._agreed = path
            self.path.setText(str(path))

    def accept(self) -> None:
        speech, target, settings = self._typed(self.speech), self._target(), self.settings
        targets = target, reference_beside(target)
        if not self.speech.text().strip():
            self._set_busy(None, "Choose the clean speech first.")
        elif dialogs.is_folder(self._typed(self.path)):
            self._set_busy(None, "Give the mixture a file name.")
        elif {each.resolve() for each in targets} & {speech.resolve(), Path(settings.noise).resolve()}:
            self._set_busy(None, "That would replace the speech or the noise; choose another name.")
        elif all(each == self._agreed or dialogs.may_write(self, each) for each in targets):
            self._set_busy(target)
            work = lambda: _make(speech, settings, target)  # noqa: E731
            self._window.workers.call(target, work, self._open, lambda problem: self._set_busy(None, problem))

    def reject(self) -> None:
        self._window.workers.cancel(self._writing)
        super().reject()

    def _set_busy(self, writing: Path | None, problem: str = "") -> None:
        self._writing = writing
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._busy.setVisible(writing is not None)
        for widget in (self.form, self.go):
            widget.setEnabled(writing is None)

    def _open(self, warnings: list[str]) -> None:
        window, target = self._window, self._target()
        super().accept()
        for stale in [each for each in window.session.recordings if each.path == target]:
            window.close_recording(stale)
        window.session.open(target, reference=reference_beside(target))
        if warnings:
            window.notice.warn(" ".join(warnings))


def _make(speech: Path, settings: MixSettings, target: Path) -> list[str]:
    from workbench.audio.reading import load
    from workbench.measures.mixing import TURNED_DOWN, mix, save

    file = load(speech)
    mixture = mix(file.track, settings, progress=stop_if_cancelled)
    warnings = [*file.warnings, *mixture.warnings, *[TURNED_DOWN] * (mixture.gain < 1)]
    return warnings + save({target: mixture.noisy, reference_beside(target): mixture.clean}, file.subtype)
