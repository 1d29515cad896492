"""Removing the half-written files that a crash left, wherever they lie.

Each has a note in the cache folder, which its writer keeps locked. An unlocked note has lost its writer."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

PREFIX = ".partial-"


@contextmanager
def noted(partial: Path) -> Iterator[None]:
    """Should the program die in this block, `sweep` removes `partial`."""
    with ExitStack() as stack:
        with suppress(OSError):  # the write itself may well succeed without a cache folder
            _notes().mkdir(parents=True, exist_ok=True)
            note = _notes() / partial.name
            stack.callback(note.unlink, missing_ok=True)
            file = stack.enter_context(note.open("wb", buffering=0))
            _lock(file)
            file.write(os.fsencode(partial.absolute()))
        yield


def sweep() -> None:
    for note in _notes().glob(f"{PREFIX}*"):
        with suppress(OSError):
            with note.open("r+b", buffering=0) as file:
                _lock(file)
                partial = Path(os.fsdecode(file.read()))
            if partial.name == note.name:
                partial.unlink(missing_ok=True)
                note.unlink()


def _notes() -> Path:
    return user_cache_path("speech-workbench", appauthor=False) / "writing"


def _lock(file: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
