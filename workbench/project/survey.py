"""The artifacts of a pane, gathered block by block."""

from collections.abc import Callable, Hashable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from workbench.audio.track import Track
from workbench.measures import artifacts
from workbench.measures.artifacts import Spots
from workbench.project.levels import quietest_db
from workbench.project.pane import Pane
from workbench.project.recording import Recording

BLOCK_S = 10.0

_surveys: "WeakKeyDictionary[Pane, Survey]" = WeakKeyDictionary()


class Survey:
    """One thread scans while others read."""

    def __init__(
        self, noisy: Track, processed: Track, clean: Track | None, channel: int, floor_db: float
    ) -> None:
        self._tracks = [noisy, processed, *([clean] if clean else [])]
        self._channel, self._floor_db = channel, floor_db
        self.key: Hashable = (*(each.key for each in self._tracks), channel, floor_db)
        self.kinds = artifacts.KINDS if clean else [artifacts.MUSICAL]
        hop = artifacts.framing_for(noisy.rate).hop
        self._size, self._margin = (
            round(each * noisy.rate / hop) * hop for each in (BLOCK_S, artifacts.MARGIN_S)
        )
        self._starts = range(0, noisy.frames, self._size)
        self._found: dict[int, Spots] = {}
        self.spots: Spots = np.zeros(0, artifacts.SPOT)

    @classmethod
    def of(cls, recording: Recording, pane: Pane) -> "Survey | None":
        """That of the pane's present sound, which may be yet to be scanned. The reference has none."""
        if pane.track is None or pane is recording.reference or not recording.decoded:
            return None
        clean = recording.reference.track if recording.reference else None
        fresh = cls(recording.track, pane.track, clean, recording.view.channel, quietest_db(recording))
        if pane not in _surveys or _surveys[pane].key != fresh.key:
            _surveys[pane] = fresh
        return _surveys[pane]

    @staticmethod
    def share(pane: Pane, copy: Pane) -> None:
        """Spare a pane's copy the scan, if it is over."""
        if (survey := _surveys.get(pane)) and survey.finished:
            _surveys[copy] = survey

    @property
    def finished(self) -> bool:
        return len(self._found) == len(self._starts)

    def ready(self) -> list[int]:
        """The starts of the blocks that are not scanned yet, and whose sound is there."""
        sound, reach = self._tracks[1], self._size + self._margin
        waiting = (start for start in self._starts if start not in self._found)
        return [start for start in waiting if not sound.missing(start - self._margin, start + reach)]

    def scan(self, focus: Callable[[], int] = lambda: 0) -> Iterator[None]:
        """Scan what is ready, from the frame that `focus` names onwards."""
        while ready := self.ready():
            start = next((each for each in ready if each + self._size > focus()), ready[-1])
            found = self._found | {start: self._find(start)}
            self.spots, self._found = np.concatenate([found[each] for each in sorted(found)]), found
            yield

    def _find(self, start: int) -> Spots:
        rate, frames = self._tracks[0].rate, self._tracks[0].frames
        first, stop = start - self._margin, min(start + self._size, frames) + self._margin
        noisy, processed, *clean = (each.read(first, stop)[:, self._channel] for each in self._tracks)
        spots = artifacts.find(
            noisy, processed, rate, self._floor_db, clean[0] if clean else None, self._margin
        )
        for name in ("start_s", "stop_s", "seconds"):
            spots[name] += first / rate
        return spots
