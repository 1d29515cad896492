"""A curve as separate strokes, which Qt draws many times faster than one wide path."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from workbench.arrays import Doubles, Flags


def draw_segments(painter: QPainter, x: Doubles, y: Doubles, joined: Flags) -> None:
    """From each point to the next, where the two are `joined`."""
    ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])[joined]
    lines = pyqtgraph.Qt.internals.PrimitiveArray(QLineF, 4)
    lines.resize(len(ends))
    lines.ndarray()[:] = ends
    painter.drawLines(*lines.drawargs())
