"""A minute that stands for a long stretch, so that its scores come as soon as a short one's."""

from collections.abc import Hashable, Sequence

from workbench.arrays import Floats
from workbench.audio.track import Track

COUNT, EXCERPT_S = 15, 4
WHOLE_UP_TO_S = 90
_GOLDEN = (5**0.5 - 1) / 2

Span = tuple[int, int]


def spread(start: int, stop: int, rate: int) -> list[Span]:
    """The stretch itself if it is short, and else an excerpt from each of `COUNT` equal parts."""
    if stop - start <= WHOLE_UP_TO_S * rate:
        return [(start, stop)]
    length, part = EXCERPT_S * rate, (stop - start) // COUNT
    # At even steps, a recording that repeats itself would show the same place every time.
    firsts = (
        start + index * part + int((0.5 + index * _GOLDEN) % 1 * (part - length)) for index in range(COUNT)
    )
    return [(first, first + length) for first in firsts]


class Excerpts(Track):
    """Stretches of a track, end to end."""

    def __init__(self, track: Track, spans: Sequence[Span]) -> None:
        super().__init__(track.rate, track.channels, sum(stop - start for start, stop in spans))
        self._track, self._spans = track, tuple(spans)

    @property
    def key(self) -> Hashable:
        return self._track.key, self._spans

    @property
    def ready(self) -> bool:
        return not any(self._track.missing(*span) for span in self._spans)

    def _fill(self, start: int, samples: Floats) -> None:
        offset = -start  # of the next stretch, in `samples`
        for first, last in self._spans:
            left, right = max(offset, 0), min(offset + last - first, len(samples))
            if left < right:
                self._track.read_into(first + left - offset, samples[left:right])
            offset += last - first
