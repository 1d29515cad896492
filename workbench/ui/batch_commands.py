"""Taking settings out of the window: to a preset file, a command line or a batch."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from workbench.batch.order import Order, command_line
from workbench.errors import WorkbenchError
from workbench.methods.recipe import Recipe
from workbench.project.pane import MethodPane, estimates_pitch
from workbench.ui import dialogs

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def ask_preset(parent: QWidget, folder: Path) -> Path | None:
    return dialogs.ask_file(parent, "Load preset", folder, "Presets (*.json);;All files (*)")


def install(window: "MainWindow") -> None:
    session, commands = window.session, window.commands

    def has_method() -> bool:
        return bool(session.recording.method_panes)

    def tuned() -> MethodPane:
        """The one whose settings are on screen, also while the noisy input is heard."""
        pane = window.settings_panel.shown
        assert pane
        return pane

    def save_preset() -> None:
        recipe = tuned().recipe
        suggestion = window.folder / f"{recipe.method.name}-preset.json"
        if path := dialogs.ask_target(window, "Save preset", suggestion, {".json": "Preset"}):
            window.write_file(path, lambda: recipe.save(path))

    def load_preset() -> None:
        if not (path := ask_preset(window, window.folder)):
            return
        try:
            recipe = Recipe.load(path)
        except WorkbenchError as error:
            window.notice.warn(str(error))
            return
        # Another method's preset gets a pane of its own, so that no tuned settings are lost.
        if has_method() and tuned().recipe.method == recipe.method:
            window.history.set_recipe(tuned(), recipe, "loading the preset")
        elif session.add_pane(pane := MethodPane(recipe)):
            window.view.choose(pane)

    def copy_command() -> None:
        recording, recipe = session.recording, tuned().recipe
        target = window.folder / f"{recording.path.stem}-{recipe.method.name}.wav"
        wants_reference = recipe.pitch_source == "clean"
        reference = recording.reference.path if wants_reference and recording.reference else None
        line = command_line(Order((recording.path,), target, recipe, reference=reference))
        QGuiApplication.clipboard().setText(line)
        if recording.pitch_edits and estimates_pitch(recipe):
            window.notice.warn("Copied, without your pitch edits: export the track, and add pitch=FILE.")
        else:
            window.notice.tell(f"Copied: {line}")

    @cache
    def batch_dialog() -> QDialog:
        """One for good, so that it remembers its files, and a batch runs on beside other work."""
        from workbench.ui.batch_dialog import BatchDialog

        return BatchDialog(window)

    def show_batch() -> None:
        batch_dialog().show()
        batch_dialog().raise_()
        batch_dialog().activateWindow()

    commands.add("batch", "&Batch…", show_batch, "Ctrl+B", anytime=True, tip="Enhance many files or folders")
    commands.add("preset", "Save p&reset…", save_preset, when=has_method)
    commands.add("preset", "&Load preset…", load_preset)
    commands.add("preset", "&Copy as command", copy_command, "Ctrl+Shift+C", when=has_method)
