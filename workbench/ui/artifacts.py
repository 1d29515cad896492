"""Scans the panes that show artifacts, and tours their worst spots."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.measures.artifacts import LOST, MUSICAL, worst_first
from workbench.project.pane import Pane
from workbench.project.survey import Survey
from workbench.ui.panes.spots import NAMES
from workbench.ui.turns import in_turns
from workbench.ui.widgets import clock

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

CONTEXT_S = 0.3  # looped on each side of a spot
_LONGEST_REACH_S = 1.0  # from its worst point, of a spot that goes on and on
_WIDEST_VIEW_S = 8.0  # in which a spot can still be made out


def install(window: "MainWindow") -> None:
    tour = Tour(window)
    window.commands.add(
        "artifacts",
        "&Next worst artifact",
        partial(tour.step, 1),
        "N",
        when=tour.subject,
        tip="Go to the next worst artifact of this pane, and loop it",
    )
    window.commands.add(
        "artifacts", "&Previous artifact", partial(tour.step, -1), "Shift+N", when=tour.subject
    )


class Tour:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session, self._view = window, window.session, window.view
        self._scanning: set[Survey] = set()
        self._awaited: tuple[Pane, int] | None = None  # a step that waits for the scan
        self._toured: tuple[object, int] = None, 0  # a survey's key, and the place in it
        session = self._session
        for signal in (session.current_changed, session.panes_changed, self._view.channel_changed):
            signal.connect(self._scan)
        for signal in (session.pane_changed, session.sound_changed):
            signal.connect(lambda _: self._scan())
        for signal in (session.current_changed, self._view.roles_changed, self._view.sought):
            signal.connect(self._give_up)

    def subject(self) -> Pane | None:
        """The chosen pane or, if that is not a result, the first that is."""
        recording, view = self._session.recording, self._view.now
        panes = (view.chosen, view.a, view.b, *recording.panes)
        return next(
            (each for each in panes if each not in (None, recording.noisy, recording.reference)), None
        )

    def step(self, by: int) -> None:
        pane = self.subject()
        assert pane
        self._view.choose(pane)
        self._awaited = pane, by
        if "artifacts" not in pane.overlays:
            self._session.set_overlay(pane, "artifacts", True)
        self._scan()
        if self._awaited:
            self._window.notice.tell(f"Searching {self._session.recording.label(pane)} for artifacts…")

    def _give_up(self) -> None:
        self._awaited = None

    def _scan(self) -> None:
        recording, workers = self._session.current, self._window.workers
        panes = [each for each in recording.panes if "artifacts" in each.overlays] if recording else []
        wanted = {each: Survey.of(self._session.recording, each) for each in panes}
        for survey in self._scanning - set(wanted.values()):
            workers.cancel(survey)
        self._scanning = set(filter(None, wanted.values()))
        for survey in self._scanning:
            if recording and not workers.busy(survey) and survey.ready():
                work = partial(in_turns, survey.scan(lambda: recording.frames(recording.view.time)[0]))
                workers.stream(
                    survey, work, lambda _: self._window.stack.refresh(), self._scanned, pace_s=0.3
                )
        if self._awaited:
            pane, by = self._awaited
            if pane not in wanted or pane.problem:
                self._give_up()
            elif (found := wanted[pane]) and found.finished:
                self._give_up()
                self._visit(pane, found, by)

    def _scanned(self) -> None:
        self._window.stack.refresh()
        self._scan()

    def _visit(self, pane: Pane, survey: Survey, by: int) -> None:
        spots, title = worst_first(survey.spots), self._session.recording.label(pane)
        if not len(spots):
            hint = " Attach a clean reference to look for lost speech and leftover noise too."
            self._window.notice.tell(f"Found no artifacts in {title}." + hint * (len(survey.kinds) == 1))
            return
        key, place = self._toured
        place = (place + by) % len(spots) if key == survey.key else 0
        self._toured = survey.key, place
        self._loop(spots[place])
        self._window.notice.tell(f"{title}, artifact {place + 1} of {len(spots)}. {_describe(spots[place])}")

    def _loop(self, spot: np.void) -> None:
        view, transport = self._view, self._window.transport
        seconds, hz = float(spot["seconds"]), float(spot["hz"])
        start = max(float(spot["start_s"]), seconds - _LONGEST_REACH_S) - CONTEXT_S
        stop = min(float(spot["stop_s"]), seconds + _LONGEST_REACH_S) + CONTEXT_S
        transport.pause()
        view.select((start, stop))
        view.seek(start)
        view.pin_at((seconds, hz))
        if view.now.time[1] - view.now.time[0] > _WIDEST_VIEW_S:
            view.show_time((seconds - _WIDEST_VIEW_S / 4, seconds + _WIDEST_VIEW_S / 4))
        view.reveal((start, stop))
        low, high = view.now.band
        if not low < hz < high:
            view.show_band((min(low, max(0, hz - 500)), max(high, hz + 500)))
        transport.set_looping(True)
        transport.play()


def _describe(spot: np.void) -> str:
    kind, place = int(spot["kind"]), f"{clock(float(spot['seconds']), 2)} and {spot['hz']:.0f} Hz"
    against = "its surroundings" if kind == MUSICAL else "the reference"
    side = "below" if kind == LOST else "above"
    size = f"{abs(spot['excess_db']):.0f} dB" if abs(spot["excess_db"]) < 60 else "far"
    return f"{NAMES[kind]} at {place}, {size} {side} {against}."
