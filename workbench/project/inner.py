"""A method's inner values, computed again for the blocks that are looked at.

A method is a pure function of its block, so these are the very values that made the sound."""

import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from workbench.arrays import Rows
from workbench.project.result import Result

KEPT_BYTES = 128 << 20

_kept: OrderedDict[Hashable, NDArray[Any]] = OrderedDict()  # the least recently used first
_keeping = threading.Lock()
_computing = threading.Lock()  # one block at a time, however many panes ask, since each takes much memory


@dataclass(frozen=True)
class InnerBlock:
    """The maps and traces of one block of one channel. Making one costs nothing."""

    result: Result
    channel: int
    index: int  # among the run's spans

    @classmethod
    def holding(cls, result: Result, channel: int, frame: int) -> "InnerBlock":
        run = result.run
        later = bisect_right(run.spans, frame * run.framing.hop, key=lambda span: span[0])
        return cls(result, channel, max(0, later - 1))

    @property
    def frames(self) -> range:
        """The method's frames that the rows stand for."""
        (start, stop), hop = self.result.run.spans[self.index], self.result.run.framing.hop
        return range(start // hop, -(-stop // hop))

    def kept(self, names: Sequence[str]) -> Rows | None:
        """These values, if they are at hand."""
        keys = list(map(self._key, names))
        with _keeping:
            if not all(key in _kept for key in keys):
                return None
            for key in keys:
                _kept.move_to_end(key)
            return {name: _kept[key] for name, key in zip(names, keys, strict=True)}

    def compute(self, names: Sequence[str]) -> Rows:
        """These values, which may take a moment. The block's others are kept too while there is room."""
        if rows := self.kept(names):
            return rows
        with _computing:
            return self.kept(names) or self._process(names)

    def _process(self, names: Sequence[str]) -> Rows:
        run = self.result.run
        piece = run.process(run.spans[self.index], inspect=True, channel=self.channel)
        rows = piece.traces[0] | piece.maps[0]
        with _keeping:
            for name, values in rows.items():
                if name in names or self._key(name) not in _kept:
                    _kept[self._key(name)] = values
                    _kept.move_to_end(self._key(name), last=name in names)
            while len(_kept) > len(names) and kept_bytes() > KEPT_BYTES:
                _kept.popitem(last=False)
        return {name: rows[name] for name in names}

    def _key(self, name: str) -> Hashable:
        return self.result.audio.key, self.channel, self.index, name


def kept_bytes() -> int:
    return sum(values.nbytes for values in _kept.values())
