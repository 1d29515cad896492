"""Shares out the cores among the workers that compute.

With more of them than cores, the system sets one aside while it holds the GIL, and the window has to wait."""

import itertools
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from workbench.engine import CORES
from workbench.ui.workers import stop_if_cancelled

_PATIENCE_S = 0.25  # urgent work does not wait for a step that has taken longer, as compiling does
_BREATH_S = 0.01  # for urgent work to come back with its next step

_changed = threading.Condition()
_tickets = itertools.count()
_waiting: set[tuple[bool, int]] = set()
_running: dict[tuple[bool, int], float] = {}  # since when
_quiet_until = 0.0


def make_way(seconds: float) -> None:
    """Only urgent work starts for that long."""
    global _quiet_until
    _quiet_until = max(_quiet_until, time.monotonic() + seconds)


@contextmanager
def turn(urgent: bool = False) -> Iterator[None]:
    """Wait for a core: urgent work first, and otherwise in the order of asking."""
    ticket = not urgent, next(_tickets)

    def due() -> bool:
        now = time.monotonic()
        busy = sum(not urgent or now < since + _PATIENCE_S for since in _running.values())
        return busy < CORES and ticket == min(_waiting) and (urgent or now > _quiet_until)

    try:
        with _changed:
            _waiting.add(ticket)
            while not _changed.wait_for(due, 2 * _BREATH_S):
                stop_if_cancelled()
            _waiting.remove(ticket)
            _running[ticket] = time.monotonic()
            _changed.notify_all()
        stop_if_cancelled()
        yield
    finally:
        with _changed:
            _waiting.discard(ticket)
            _running.pop(ticket, None)
            if urgent:
                make_way(_BREATH_S)
            _changed.notify_all()


def in_turns(steps: Iterable[object]) -> Iterator[None]:
    """Take a turn for each step."""
    rest, end = iter(steps), object()
    while True:
        with turn():
            if next(rest, end) is end:
                return
        yield
