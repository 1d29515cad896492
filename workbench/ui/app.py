"""Starts the window."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.process import reuse_freed_memory

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

_WANTED_LATER = (
    *("workbench.audio.decoding", "scipy.fft", "scipy.ndimage"),
    *("workbench.ui.scores", "workbench.ui.inspector.panel", "workbench.ui.figure_dialog"),
)


def application() -> QApplication:
    """The one application object, ready for windows whose workers run Python."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores
    reuse_freed_memory()
    made = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(made, QApplication)
    made.setApplicationName("speech-workbench")
    made.setDesktopFileName("speech-workbench")
    sys.setswitchinterval(0.001)  # a worker that imports or compiles must not hold up the window or the sound
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _collector()
    return made


@cache
def _collector() -> Any:
    """Collects garbage in the GUI thread alone: a widget that a worker's collection frees crashes."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    return GarbageCollector(0.5)


def warm_up(window: "MainWindow") -> None:
    """Load the kernels, or compile them after an install, while the user looks for a file."""
    collector, sweeper = _collector().timer, QTimer(window, interval=100)

    def sweep() -> None:
        """Going through all that is imported or compiled would take up to a fifth of a second."""
        gc.collect(0)
        gc.freeze()
        if not window.workers.busy("warm up"):
            sweeper.stop()
            collector.start()

    def start() -> None:
        window.rehearse()
        window.workers.stream("warm up", partial(_load, window.preferences.display.colours))
        gc.freeze()
        sweeper.start()

    collector.stop()
    sweeper.timeout.connect(sweep)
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
    noise = np.random.default_rng(0).standard_normal(24000, np.float32)
    for method, rate in product((*PAPERS_METHODS, "auto"), (8000, 48000)):  # a high band has its own kernels
        run_on_samples(noise[: rate // 2], rate, Recipe.of(method))
        yield
    for module in _WANTED_LATER:
        import_module(module)
        yield


def run(paths: list[Path]) -> int:
    made = application()
    from workbench.ui.window import MainWindow

    window = MainWindow()
    window.show()
    window.open(*paths)
    warm_up(window)
    return made.exec()
