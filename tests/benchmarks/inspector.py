"""How fast the inspector follows the mouse over a long 48 kHz stereo file, and the window's peak memory.

    xvfb-run -a python -m tests.benchmarks.inspector [MINUTES]

A frame counts once its plots are painted. The rate by CPU time is what one core of its own would give."""

import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from tests.benchmarks.stage import staged_window
from workbench.bundled import RESOURCES
from workbench.ui.inspector.panel import PAGES

RATE, FRAMES, MOUSE_HZ = 48000, 100, 125


def write_long(kind, folder, minutes):
    """The demo over and over, at another level in each channel."""
    samples, rate = soundfile.read(RESOURCES / f"demo-{kind}.flac", dtype="float32")
    samples = soxr.resample(samples, rate, RATE)[:, None] * np.float32([1, 0.8])
    with soundfile.SoundFile(folder / f"{kind}.wav", "w", RATE, 2, "PCM_16") as file:
        for _ in range(round(60 * minutes * RATE / len(samples))):
            file.write(samples)
    return folder / f"{kind}.wav"


class Counter(QObject):
    """Notes, for each fresh set of plots that is painted, whether it had all its inner values."""

    def __init__(self, inspector, page):
        super().__init__()
        self.frames, self._fresh = [], None
        inspector.presented.connect(self._note)
        inspector.views[page][1].plot.installEventFilter(self)

    def _note(self, probe):
        self._fresh = probe

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self._fresh:
            self.frames.append(not self._fresh.lacking)
            self._fresh = None
        return False


def sweep(user, inspector, page):
    """Move the mouse across the view, two pixels for each frame."""
    inspector.setCurrentIndex(list(PAGES).index(page))
    start, stop = user.view.time
    user.hover("M-SD", start + 0.1 * (stop - start), 700)
    user.settle()
    counter, mouse = Counter(inspector, page), QTimer(interval=1000 // MOUSE_HZ)
    width, moves = user.pane_view("M-SD").plot.scene.canvas.width, iter(range(10**9))

    moved = 0.0

    def move():
        nonlocal moved
        if time.process_time() - moved < 1 / MOUSE_HZ and not inspector.settled:
            return  # on a busy machine, the mouse slows down as much as the window does
        moved = time.process_time()
        share = 0.1 + 2 * len(counter.frames) / width
        place = user.point("M-SD", start + share * (stop - start), 700 + 40 * (next(moves) % 20))
        QTest.mouseMove(user.pane_view("M-SD").plot, place)

    mouse.setTimerType(Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(move)
    wall, cpu = time.perf_counter(), time.process_time()
    mouse.start()
    user.qtbot.waitUntil(lambda: len(counter.frames) >= FRAMES)
    mouse.stop()
    wall, cpu, count = time.perf_counter() - wall, time.process_time() - cpu, len(counter.frames)
    print(
        f"{page:14} {stop - start:5.0f} s in view: {count / wall:4.0f} frames/s by the clock, "
        f"{count / cpu:4.0f} by CPU time; {np.mean(counter.frames):4.0%} with inner values"
    )


@contextmanager
def stage(user, name):
    cpu = time.process_time()
    yield
    user.settle()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{name}: {time.process_time() - cpu:.1f} s of CPU time; peak memory so far {peak:.0f} MB", flush=True
    )


def main(minutes=10.0):
    with tempfile.TemporaryDirectory() as folder, staged_window() as user:
        session = user.window.session
        noisy, clean = (write_long(kind, Path(folder), float(minutes)) for kind in ("noisy", "clean"))
        with stage(user, "Opening and enhancing"):
            session.open(noisy, reference=clean)
        with stage(user, "Inspecting"):
            user.command("Inspector")
            for seen in (user.view.time, (0, user.recording.track.duration)):
                user.window.view.show_time(seen)
                for page in PAGES:
                    sweep(user, user.window.dock("Inspector").widget(), page)
        with stage(user, "The artifacts of one pane"):
            session.set_overlay(user.pane("M-SD"), "artifacts", True)
        with stage(user, "Three inner layers of the whole file"):
            for title, layer in (("M-SPU", "gain"), ("M-SD", "mean"), ("EM", "speech_ar")):
                session.set_layer(user.pane(title), layer)


if __name__ == "__main__":
    main(*sys.argv[1:])
