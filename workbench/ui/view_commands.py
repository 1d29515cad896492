"""Zooming, panning and selecting."""

from typing import TYPE_CHECKING

from workbench.project.recording import SPEECH_BAND_HZ

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow


def install(window: "MainWindow") -> None:
    commands, view, preferences = window.commands, window.view, window.preferences

    def selected() -> bool:
        return view.now.selection is not None

    def zoom_to_selection() -> None:
        assert view.now.selection
        view.show_time(view.now.selection)

    def full_band() -> bool:
        return view.now.band == (0, view.top_hz)

    def page(share: float) -> None:
        view.pan(share * (view.now.time[1] - view.now.time[0]))

    def switch(text: str, key: str, name: str, on: str, off: str) -> None:
        def is_on() -> bool:
            return bool(getattr(preferences.display, name) == on)

        def toggle() -> None:
            preferences.set_display(preferences.display.changed(**{name: off if is_on() else on}))

        commands.add("band", text, toggle, key, checked=is_on)

    commands.add("select", "Select &all", lambda: view.select((0, view.duration)), "Ctrl+A")
    commands.add("select", "Select &nothing", lambda: view.select(None), "Esc", when=selected)
    for icon, action in (
        ("zoom-in", commands.add("zoom", "Zoom &in", lambda: view.zoom(0.5), ["Ctrl+1", "+", "="])),
        ("zoom-out", commands.add("zoom", "Zoom &out", lambda: view.zoom(2), ["Ctrl+3", "-"])),
        (
            "fit",
            commands.add(
                "zoom", "&Fit the whole recording", lambda: view.show_time((0, view.duration)), "Ctrl+F"
            ),
        ),
    ):
        commands.tool("zoom", action, icon)
    commands.add("zoom", "Zoom to the &selection", zoom_to_selection, "Ctrl+E", when=selected)
    commands.add(None, "Scroll back", lambda: page(-0.25), "Left")
    commands.add(None, "Scroll on", lambda: page(0.25), "Right")
    band = commands.add(
        "band",
        "Full &band",
        lambda: view.show_band((0, SPEECH_BAND_HZ if full_band() else view.top_hz)),
        "F",
        checked=full_band,
        tip="Show every frequency, instead of 0–4 kHz",
    )
    commands.tool("zoom", band, "band", "Full band")
    switch("&Mel frequency scale", "Ctrl+M", "frequency", "mel", "linear")
    switch("Panes in a &grid", "G", "arrangement", "grid", "stacked")
