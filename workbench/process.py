"""Settings of the whole process, which only a program may change, and a library must not."""

import gc
import os
import platform
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """Glibc would give each thread a heap that no other can use, and hand every freed array back to the
    system, which then has to clear its pages again for the next."""
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        for option, value in {
            _M_ARENA_MAX: 1,
            _M_MMAP_THRESHOLD: 32 << 20,
            _M_TRIM_THRESHOLD: 128 << 20,
        }.items():
            ctypes.CDLL(None).mallopt(option, value)


@contextmanager
def own_process() -> Iterator[None]:
    """For a command that computes on every core."""
    reuse_freed_memory()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the command's own threads fill the cores
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl+C
    gc.disable()  # while numba and scipy load, it costs a sixth of a short run
    loaded = threading.Timer(5, _resume_collecting)
    loaded.start()
    try:
        yield
    finally:
        loaded.cancel()
        _resume_collecting()
        signal.signal(signal.SIGTERM, handler)


def _resume_collecting() -> None:
    gc.freeze()
    gc.unfreeze()  # everything now counts as old, so no collection makes up for the skipped ones
    gc.enable()
