"""Adding, arranging and changing panes. The Pane menu is also each pane's own menu."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from workbench.methods import METHODS
from workbench.project.layers import LAYERS
from workbench.project.pane import MethodPane
from workbench.ui.commands import add_choice
from workbench.ui.panes.overlays import OVERLAYS

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_OVERLAY_KEYS = {"pitch": "P", "harmonics": "H", "artifacts": "R"}


def install(window: "MainWindow") -> None:
    _add_showing(window)
    _add_arranging(window)
    _add_cleaning(window)


def _add_showing(window: "MainWindow") -> None:
    commands, session, view = window.commands, window.session, window.view

    def fill_layers(menu: QMenu) -> None:
        recording, pane = session.recording, view.now.chosen
        for name, layer in LAYERS.items():
            if name != "difference" and layer.offered(recording, pane):
                add_choice(menu, layer.title, pane.layer == name, partial(session.set_layer, pane, name))

    def fill_differences(menu: QMenu) -> None:
        recording, pane = session.recording, view.now.chosen
        for other in dict.fromkeys([*recording.panes, recording.reference]):
            if other and other is not pane:
                subtract = partial(session.set_layer, pane, "difference", other)
                add_choice(menu, recording.label(other), pane.other is other, subtract)

    def shows(name: str) -> bool:
        return name in view.now.chosen.overlays

    def toggle(name: str) -> None:
        session.set_overlay(view.now.chosen, name, not shows(name))

    def mark(letter: str) -> None:
        view.mark(letter, view.now.chosen)

    commands.submenu("show", "&Show", fill_layers)
    commands.submenu("show", "Show the di&fference from", fill_differences)
    for name, overlay in OVERLAYS.items():
        commands.add(
            "show",
            overlay.title,
            partial(toggle, name),
            _OVERLAY_KEYS.get(name, ()),
            checked=partial(shows, name),
        )
    for letter in "ab":
        commands.add("compare", f"Mark as &{letter.upper()}", partial(mark, letter), letter.upper())


def _add_arranging(window: "MainWindow") -> None:
    commands, session, view = window.commands, window.session, window.view

    def add(method: str) -> None:
        if session.add_pane(pane := session.new_pane(method)):
            view.choose(pane)

    def fill_new(menu: QMenu) -> None:
        recording = session.recording
        for method in METHODS.values():
            menu.addAction(f"{method.title}\t{method.summary}").triggered.connect(
                lambda _, name=method.name: add(name)
            )
        menu.addSeparator()
        for pane in (recording.noisy, recording.reference):
            if pane and pane not in recording.panes:
                menu.addAction(pane.title).triggered.connect(lambda _, pane=pane: session.add_pane(pane))

    def duplicate() -> None:
        pane = view.now.chosen
        assert isinstance(pane, MethodPane)
        finished = pane.result if pane.result and pane.result.progress == 1 else None
        if session.add_pane(copy := replace(pane, result=finished, problem=""), after=pane):
            view.choose(copy)

    def place() -> int:
        return session.recording.panes.index(view.now.chosen)

    def move(by: int) -> None:
        session.move_pane(view.now.chosen, place() + by)

    def stopped(pane: MethodPane) -> bool:
        return bool(pane.problem)

    commands.submenu("arrange", "Add a pa&ne", fill_new)
    commands.add(
        "arrange", "&Duplicate", duplicate, "Ctrl+D", when=lambda: isinstance(view.now.chosen, MethodPane)
    )
    commands.add("arrange", "Move &up", lambda: move(-1), "Ctrl+Up", when=lambda: place() > 0)
    commands.add(
        "arrange",
        "Move do&wn",
        lambda: move(1),
        "Ctrl+Down",
        when=lambda: place() < len(session.recording.panes) - 1,
    )
    commands.add(
        "arrange",
        "&Maximise",
        lambda: view.maximise(None if view.now.maximised else view.now.chosen),
        "Z",
        checked=lambda: view.now.maximised,
    )
    commands.add(
        "arrange",
        "&Remove",
        lambda: window.history.remove_pane(view.now.chosen),
        "Ctrl+Del",
        when=lambda: len(session.recording.panes) > 1,
    )
    commands.add(
        "run",
        "Run a&gain",
        lambda: session.rerun(stopped),
        "F5",
        when=lambda: any(map(stopped, session.recording.method_panes)),
    )


def _add_cleaning(window: "MainWindow") -> None:
    session, view = window.session, window.view

    def clean_up() -> None:
        recording = session.recording
        pane = next((each for each in recording.method_panes if each.recipe.method.name == "auto"), None)
        pane = pane or session.new_pane("auto")
        for each in (recording.noisy, pane):
            if each not in recording.panes and not session.add_pane(each):
                return
        if pane.problem:
            session.rerun(lambda each: each is pane)
        view.mark("a", recording.noisy)
        view.mark("b", pane)
        view.choose(pane)

    tip = "Add the cleanest result, ready to compare with the input and to export"
    action = window.commands.add("clean", "&Clean up", clean_up, "Ctrl+Return", tip=tip)
    window.commands.tool("finish", action, "sparkle", "Clean up", primary=True)
