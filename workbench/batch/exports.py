"""The inner values that a batch writes beside an output."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO

from workbench.batch.order import EXPORTS, Order
from workbench.engine import Piece
from workbench.errors import WorkbenchError


class Exports:
    """The traces wait in a nameless file until the sound is done, since hours of them fill the memory."""

    def __init__(self, order: Order, target: Path) -> None:
        self._order, self._target, self._count = order, target, 0

    @cached_property
    def _spool(self) -> IO[bytes]:
        spool = tempfile.TemporaryFile(dir=self._target.parent)  # noqa: SIM115
        weakref.finalize(self, spool.close)
        return spool

    def add(self, piece: Piece) -> None:
        order = self._order
        if not order.exports:
            return
        if order.export_channel > len(piece.traces):
            raise WorkbenchError(f"There is no channel {order.export_channel} to export.")
        traces = piece.traces[order.export_channel - 1]
        pickle.dump(replace(piece, audio=piece.audio[:0], traces=[traces]), self._spool)
        self._count += 1

    def write(self) -> Iterator[Path]:
        """Yields each file once it is there."""
        for name, path in self._order.exports_beside(self._target).items():
            from workbench.trace_files import write_traces

            write_traces(path, EXPORTS[name][0], self._pieces())
            yield path

    def _pieces(self) -> Iterator[Piece]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))
