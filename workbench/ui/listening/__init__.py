"""Blind listening tests in the window. Only this module is loaded until one is wanted."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ui.listening.launcher import Launcher
    from workbench.ui.window import MainWindow

LAST_TEST = "listening/last"


def install(window: "MainWindow") -> None:
    commands, view, session = window.commands, window.view, window.session

    def launcher() -> "Launcher":
        from workbench.ui.listening.launcher import Launcher

        return window.findChild(Launcher) or Launcher(window)

    commands.add(
        "listen",
        "&Quick ABX check of A and B",
        lambda: launcher().quick_check(),
        "T",
        when=lambda: view.now.a and view.now.b and session.recording.decoded,
    )
    new = commands.add(
        "listen",
        "&New listening test…",
        lambda: launcher().set_up(),
        "Ctrl+T",
        when=lambda: session.recording.decoded,
        tip="Compare blind: ABX, preference, MUSHRA or P.835",
    )
    commands.tool("hear", new, "headphones", "Blind test")
    commands.add("listen", "&Take a listening test…", lambda: launcher().choose(results=False), anytime=True)
    commands.add(
        "listen", "&Results of a listening test…", lambda: launcher().choose(results=True), anytime=True
    )
    commands.add(
        "listen",
        "Reopen the &last listening test",
        lambda: launcher().open(Path(window.preferences.text(LAST_TEST))),
        when=lambda: window.preferences.text(LAST_TEST),
        anytime=True,
    )
