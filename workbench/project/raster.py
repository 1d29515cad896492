"""The loops over pixels. They run in the GUI thread, so a worker calls `prepare` before the first paint."""

from functools import cache

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import inlined, kernel

Bytes = NDArray[np.uint8]


@cache
def prepare() -> None:
    image, edges, line = np.zeros((2, 2), np.uint8), np.arange(3.0), np.zeros((1, 1), f32)
    stretch(image, edges, edges, True, image.copy())
    draw_lines(np.zeros(1, np.intp), line, line, 1.0, image)


@kernel
def stretch(values: Bytes, rows: Doubles, columns: Doubles, pooled: bool, image: Bytes) -> None:
    """Each pixel lies between two of the edges `rows` and two of `columns`, and the last row is on top.

    If `pooled`, it takes the highest of the values under it. Where there is no choice, it interpolates."""
    height, width = image.shape
    firsts, lasts, shares = np.empty((3, width), np.uint32)
    for x in range(width):
        firsts[x], lasts[x], shares[x] = _source(columns[x], columns[x + 1], values.shape[1] - 1)
    wide = pooled and columns[1] - columns[0] >= 1
    line = np.empty_like(values[0])
    for y in range(height):
        first, last, share = _source(rows[y], rows[y + 1], len(values) - 1)
        if pooled and rows[y + 1] - rows[y] >= 1:
            line[:] = 0
            for row in values[first : last + 1]:
                for c in range(len(line)):
                    line[c] = max(line[c], row[c])
        else:
            below, above = values[share >> 8], values[min((share >> 8) + 1, len(values) - 1)]
            for c in range(len(line)):
                line[c] = _between(below[c], above[c], share & 255)
        out, end = image[height - 1 - y], np.uint64(len(line) - 1)
        if wide:  # a sheet that was made for this view has at most three columns under a pixel
            for x in range(width):
                out[x] = max(line[firsts[x]], line[np.uint64((firsts[x] + lasts[x]) >> 1)], line[lasts[x]])
        else:
            for x in range(width):
                left = np.uint64(shares[x] >> 8)
                out[x] = _between(line[left], line[min(left + np.uint64(1), end)], shares[x] & 255)


@inlined
def _source(low: float, high: float, end: int) -> tuple[int, int, int]:
    """The first and last index between two edges, and their centre in 256ths."""
    first, last = min(max(int(np.ceil(low)), 0), end), min(max(int(np.ceil(high)) - 1, 0), end)
    return first, last, int(min(max((low + high) / 2, 0), end) * 256)


@inlined
def _between(first: int, second: int, share: int) -> np.uint8:
    return np.uint8(np.uint16(first * (256 - share) + second * share) >> 8)


@kernel
def draw_lines(
    columns: NDArray[np.intp], rows: Floats, strengths: Floats, ratio: float, opacity: Bytes
) -> None:
    """Smooth lines through `rows`, (columns, lines); wider and more opaque as the strength goes to 1."""
    for index, x in enumerate(columns):
        for row, strength in zip(rows[index], strengths[index]):  # noqa: B905
            if strength > 0:
                reach = (0.35 + 0.3 * strength) * ratio + 0.5
                for y in range(max(0, int(row - reach) + 1), min(len(opacity), int(row + reach + 1))):
                    covered = min(max(reach - abs(y - row), 0), 1) * (0.25 + 0.75 * strength)
                    opacity[y, x] = max(opacity[y, x], int(255 * covered))
