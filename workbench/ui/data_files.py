"""Taking the pitch from a file, and exporting a method's inner values."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from workbench.audio.pitch_files import read_pitch
from workbench.project.pane import MethodPane
from workbench.project.result import Result
from workbench.ui import dialogs
from workbench.ui.workers import stop_if_cancelled

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_PITCH_FILES = "Pitch tracks (*.PitchTier *.pitchtier *.csv *.tsv *.txt);;All files (*)"
_FORMATS = {".csv": "CSV", ".PitchTier": "Praat PitchTier"}


def install(window: "MainWindow") -> None:
    _add_pitch_file(window)
    window.commands.submenu("export", "Export da&ta", partial(_fill_exports, window))


def _add_pitch_file(window: "MainWindow") -> None:
    session = window.session

    def taker() -> MethodPane | None:
        pane = session.current and session.current.view.chosen
        return pane if isinstance(pane, MethodPane) and pane.recipe.pitch_source else None

    def use(path: Path) -> None:
        """It is read first, so that a bad file changes nothing."""

        def readable(_: object) -> None:
            if pane and session.current and pane in session.current.panes:
                session.set_recipe(pane, pane.recipe.changed(pitch=str(path.absolute())))
                session.rerun(lambda each: each is pane)  # the same file may have other content now

        if pane := taker():
            window.workers.call("pitch file", lambda: read_pitch(path), readable)
        else:
            window.notice.warn(f"To use {path.name}, first click the M-SD or W-SD pane that it is for.")

    def ask() -> None:
        if path := dialogs.ask_file(window, "Use a pitch file", window.folder, _PITCH_FILES):
            use(path)

    window.commands.add("run", "Use a &pitch file…", ask, when=taker)
    window.openers[".pitchtier"] = use


def _fill_exports(window: "MainWindow", menu: QMenu) -> None:
    from workbench.trace_files import KINDS  # it loads numba

    recording = window.session.recording
    for kind in KINDS.values():
        result = recording.result_with(kind.trace, recording.view.chosen)
        action = menu.addAction(f"{kind.title}…")
        action.setEnabled(result is not None and recording.decoded)
        action.triggered.connect(lambda _, name=kind.name, result=result: _export(window, name, result))


def _export(window: "MainWindow", name: str, result: Result) -> None:
    from workbench.trace_files import KINDS, write_traces

    recording, kind, recipe = window.session.recording, KINDS[name], result.run.recipe
    channel = recording.view.channel
    part = f"-channel-{channel + 1}" if recording.track.channels > 1 else ""
    suggestion = window.folder / f"{recording.path.stem}-{recipe.method.name}-{name}{part}.csv"
    formats = {suffix: _FORMATS[suffix] for suffix in kind.suffixes}

    def write(path: Path) -> None:
        whole = result if result.progress == 1 else recording.finish(recipe, stop_if_cancelled)
        write_traces(path, name, whole.pieces, channel)

    if path := dialogs.ask_target(window, f"{kind.title} of {recipe.method.title}", suggestion, formats):
        window.write_file(path, partial(write, path))
