"""Playing, and choosing what is heard and where."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from workbench.audio.player import Player, output_devices
from workbench.errors import WorkbenchError
from workbench.ui.commands import add_choice
from workbench.ui.icons import decorate
from workbench.ui.preferences import Preferences
from workbench.ui.session import MOST_PANES

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def fill_devices(menu: QMenu, player: Player, preferences: Preferences) -> None:
    def use(name: str | None) -> None:
        preferences.store.setValue("device", name or "")
        player.device = name  # if that fails in mid-play, `take_failure` says why

    try:
        for name in (None, *output_devices()):
            add_choice(menu, name or "System default", name == player.device, partial(use, name))
    except WorkbenchError as error:
        menu.addAction(str(error)).setEnabled(False)


def install(window: "MainWindow") -> None:
    commands, view, transport, session = window.commands, window.view, window.transport, window.session

    def rewind() -> None:
        view.seek(view.now.selection[0] if view.now.selection else 0.0)
        view.reveal((view.now.playhead, view.now.playhead))

    def hear(index: int) -> None:
        if index < len(session.recording.panes):
            view.choose(session.recording.panes[index])

    start = commands.add("transport", "Back to the &start", rewind, "Home")
    play = commands.add("transport", "&Play or pause", transport.toggle, "Space")
    loop = commands.add(
        "transport",
        "&Loop",
        lambda: transport.set_looping(not transport.looping),
        "L",
        checked=lambda: transport.looping,
        tip="Loop the selection, or the whole recording",
    )
    flip = commands.add(
        "hear", "&Flip between A and B", view.flip, "X", when=lambda: view.now.a and view.now.b
    )
    match = commands.add(
        "hear",
        "&Match levels",
        lambda: transport.set_matching(not transport.matching),
        checked=lambda: transport.matching,
        tip="Play every pane at one speech level, so that louder does not pass for better",
    )
    for action, icon in ((start, "start"), (play, "play"), (loop, "loop")):
        commands.tool("transport", action, icon)
    commands.tool("hear", flip, "flip", "A/B")
    commands.tool("hear", match, "levels", "Match levels")
    transport.changed.connect(lambda: decorate(play, "pause" if transport.playing else "play"))
    for index in range(MOST_PANES):
        commands.add(None, f"Hear pane {index + 1}", partial(hear, index), str(index + 1))
    fill = partial(fill_devices, player=transport.player, preferences=window.preferences)
    commands.submenu("device", "Output &device", fill, anytime=True)
    transport.player.device = window.preferences.text("device") or None
