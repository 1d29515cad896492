"""Changing the rate of sound that comes a stretch at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from workbench.arrays import Floats


def resampled(chunks: Iterable[Floats], rate: int, new_rate: int, channels: int) -> Iterator[Floats]:
    """Without delay, and to the last sample."""
    stream = soxr.ResampleStream(rate, new_rate, channels)
    yield from map(stream.resample_chunk, chunks)
    yield stream.resample_chunk(np.empty((0, channels), np.float32), last=True)
