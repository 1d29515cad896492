"""Opening and closing recordings, and attaching other files to them."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from workbench.bundled import RESOURCES
from workbench.ui import dialogs
from workbench.ui.widgets import button, literal

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    commands, session, preferences = window.commands, window.session, window.preferences

    def open_files() -> None:
        window.open(*dialogs.ask_files(window, "Open recordings", preferences.folder))

    def open_demo() -> None:
        noisy, clean = (RESOURCES / f"demo-{kind}.flac" for kind in ("noisy", "clean"))
        session.open(noisy, reference=clean, name="Demo (synthetic voice and noise)")

    def fill_recent(menu: QMenu) -> None:
        for path in preferences.recent:
            menu.addAction(literal(str(path))).triggered.connect(lambda _, path=path: window.open(path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def attach_reference() -> None:
        if path := dialogs.ask_file(window, "Attach the clean version", session.recording.path.parent):
            session.attach_reference(path)

    def import_results() -> None:
        for path in dialogs.ask_files(window, "Import another tool's output", session.recording.path.parent):
            session.import_file(path)

    def step(by: int) -> None:
        recordings = session.recordings
        session.show(recordings[(recordings.index(session.recording) + by) % len(recordings)])

    commands.tool("open", commands.add("open", "&Open…", open_files, "Ctrl+O", anytime=True), "open", "Open")
    commands.submenu("open", "Open &recent", fill_recent, anytime=True)
    commands.add("open", "Open the &demo", open_demo, anytime=True)
    commands.add(
        "attach",
        "&Attach a clean reference…",
        attach_reference,
        "Ctrl+R",
        when=lambda: session.recording.decoded,
    )
    commands.add("attach", "&Import another tool's output…", import_results, "Ctrl+Shift+I")
    several = lambda: len(session.recordings) > 1  # noqa: E731
    commands.add("close", "&Next recording", lambda: step(1), ["Ctrl+Tab", "Ctrl+PgDown"], when=several)
    commands.add(None, "Previous recording", lambda: step(-1), ["Ctrl+Shift+Tab", "Ctrl+PgUp"], when=several)
    commands.add("close", "&Close recording", lambda: window.close_recording(session.recording), "Ctrl+W")
    commands.add("quit", "&Quit", window.close, "Ctrl+Q", anytime=True)
    window.welcome.buttons.addWidget(button("Open a recording…", open_files, "primary"))
    window.welcome.buttons.addWidget(button("Try the demo", open_demo))
