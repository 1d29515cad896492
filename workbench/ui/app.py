"""Starts the window."""

import ctypes
import gc
import os
import platform
import signal
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_WANTED_LATER = ("ui.scores", "ui.inspector.panel", "ui.figure_dialog", "audio.decoding")


def application() -> QApplication:
    """The one application object, ready for windows whose workers run Python."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores
    if platform.libc_ver()[0] == "glibc":  # M_ARENA_MAX: or each worker's heap hoards a block's freed arrays
        ctypes.CDLL(None).mallopt(-8, 1)
    made = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(made, QApplication)
    made.setApplicationName("speech-workbench")
    made.setDesktopFileName("speech-workbench")
    sys.setswitchinterval(0.001)  # a worker that imports or compiles must not hold up the window or the sound
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from pyqtgraph.util.garbage_collector import GarbageCollector

    made.setProperty("collector", GarbageCollector(0.5))  # a widget that a worker's collection frees crashes
    return made


def warm_up(window: "MainWindow") -> None:
    """Load the kernels, or compile them after an install, while the user looks for a file."""

    def start() -> None:
        window.rehearse()
        load = partial(_load, window.preferences.display.colours)
        window.workers.stream("warm up", load, done=gc.freeze)  # which keeps every later collection short

    QTimer.singleShot(100, window, start)


def _load(colours: str) -> Iterator[None]:
    import numpy as np

    from workbench.engine import run_on_samples
    from workbench.methods.recipe import Recipe
    from workbench.project import raster
    from workbench.ui.panes.shading import colour_map
    from workbench.ui.session import PAPERS_METHODS

    colour_map(colours)
    raster.prepare()
    noise = np.random.default_rng(0).standard_normal(4000, np.float32)
    for method in (*PAPERS_METHODS, "auto"):
        run_on_samples(noise, 8000, Recipe.of(method))
        yield
    for module in _WANTED_LATER:
        import_module(f"workbench.{module}")
        yield


def run(paths: list[Path]) -> int:
    made = application()
    from workbench.ui.window import MainWindow

    window = MainWindow()
    window.show()
    window.open(*paths)
    warm_up(window)
    return made.exec()
