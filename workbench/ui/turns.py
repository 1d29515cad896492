"""Shares out the cores among the workers that compute.

With more of them than cores, the system sets one aside while it holds the GIL, and the window has to wait."""

import itertools
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from workbench.engine import CORES
from workbench.ui.workers import stop_if_cancelled

_PATIENCE_S = 0.25  # of urgent work, behind a step that takes long, such as compiling
_BREATH_S = 0.01  # for urgent work to come back with its next step

_changed = threading.Condition()
_tickets = itertools.count()
_waiting: set[tuple[bool, int]] = set()
_running: set[tuple[bool, int]] = set()
_urgent_ended = 0.0


@contextmanager
def turn(urgent: bool = False) -> Iterator[None]:
    """Wait for a core: urgent work first, and otherwise in the order of asking."""
    global _urgent_ended
    ticket, asked = (not urgent, next(_tickets)), time.monotonic()

    def due() -> bool:
        free = len(_running) < CORES and ticket == min(_waiting)
        if urgent:
            return free or time.monotonic() > asked + _PATIENCE_S
        return free and time.monotonic() > _urgent_ended + _BREATH_S

    try:
        with _changed:
            _waiting.add(ticket)
            while not _changed.wait_for(due, 2 * _BREATH_S):
                stop_if_cancelled()
            _waiting.remove(ticket)
            _running.add(ticket)
            _changed.notify_all()
        stop_if_cancelled()
        yield
    finally:
        with _changed:
            _waiting.discard(ticket)
            _running.discard(ticket)
            _urgent_ended = time.monotonic() if urgent else _urgent_ended
            _changed.notify_all()


def in_turns(steps: Iterable[object]) -> Iterator[None]:
    """Take a turn for each step."""
    rest, end = iter(steps), object()
    while True:
        with turn():
            if next(rest, end) is end:
                return
        yield
