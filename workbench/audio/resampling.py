"""Changing the rate of sound that comes a stretch at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from workbench.arrays import Floats


def resampled(chunks: Iterable[Floats], rate: int, new_rate: int, channels: int) -> Iterator[Floats]:
    """Without delay, and to the last sample."""
    if rate == new_rate:
        yield from chunks
        return
    import soxr

    stream = soxr.ResampleStream(rate, new_rate, channels)
    yield from map(stream.resample_chunk, chunks)
    yield stream.resample_chunk(np.empty((0, channels), np.float32), last=True)
