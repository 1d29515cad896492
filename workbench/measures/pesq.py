"""PESQ (ITU-T P.862), by the optional `pesq` package.

Its C code holds the GIL, and overruns its arrays beyond 50 utterances. So it gets short pieces, in a
process of its own for each thread that asks."""

import math
import multiprocessing
import signal
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection
from types import ModuleType

import numpy as np
import soxr

from workbench.arrays import Doubles, Floats
from workbench.measures import Unavailable

NARROW, WIDE = 8_000, 16_000
SHORTEST_S = 0.25
LONGEST_PIECE_S = 16  # an utterance and its pause take at least 0.4 s
SPEECH_RANGE_DB = 30  # a piece this far under the loudest is a pause
_NO_UTTERANCES = -7

_idle: list[Connection] = []
_starting = threading.Lock()


def piece_values(clean: Floats, processed: Floats, rate: int, wide: bool) -> Doubles:
    """The MOS-LQO of each piece that holds speech. `wide` is P.862.2, which needs 16 kHz or more."""
    if find_spec("pesq") is None:
        raise Unavailable("PESQ needs the optional extra “pesq”, which is not installed.")
    if len(clean) < SHORTEST_S * rate:
        raise Unavailable(f"PESQ needs at least {SHORTEST_S:g} s.")
    band = WIDE if rate >= WIDE else NARROW
    count = math.ceil(len(clean) / rate / LONGEST_PIECE_S)
    references, pieces = (
        np.array_split(each if rate == band else soxr.resample(each, rate, band), count)
        for each in (clean, processed)
    )
    levels = [np.square(each, dtype=float).mean() for each in references]
    scores = []
    for level, reference, piece in zip(levels, references, pieces, strict=True):
        if level > max(levels) * 10 ** (-SPEECH_RANGE_DB / 10):
            if not piece.any():
                raise Unavailable("PESQ cannot score silence in place of speech.")
            scores.append(_ask(band, reference, piece, "wb" if wide else "nb"))
    mos = np.array([score for score in scores if score != _NO_UTTERANCES])
    if not (mos > 0.999).all():
        raise Unavailable("PESQ gives no score for this sound.")
    return mos


def raw(mos: Doubles) -> Doubles:
    """The P.862 score behind a narrow-band MOS-LQO: the inverse of P.862.1."""
    return (4.6607 - np.log(4 / (mos - 0.999) - 1)) / 1.4945


def _ask(rate: int, clean: Floats, processed: Floats, mode: str) -> float:
    try:
        with _starting:
            worker = _idle.pop() if _idle else _start()
        worker.send((rate, clean, processed, mode))
        score: float = worker.recv()
    except (EOFError, OSError) as error:
        _idle.clear()  # whatever ended this one may have ended the others
        raise Unavailable("PESQ's process ended without a score.") from error
    _idle.append(worker)
    return score


def _start() -> Connection:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    # A spawned process runs its parent's script again, unless it finds none.
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        context.Process(target=_serve, args=(theirs,), name="pesq", daemon=True).start()
    finally:
        sys.modules["__main__"] = script
        theirs.close()
    return ours


def _serve(parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from pesq import PesqError, pesq

    with suppress(EOFError, OSError):
        while True:
            parent.send(pesq(*parent.recv(), on_error=PesqError.RETURN_VALUES))
