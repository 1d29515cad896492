"""Running an order's jobs on every core."""

import math
import threading
import time
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal

from workbench.audio.reading import AudioFile
from workbench.batch.job import READING_SHARE, Job, enhance
from workbench.batch.ledger import Ledger, digest, stamp
from workbench.batch.order import Order
from workbench.batch.planning import plan
from workbench.engine import CORES
from workbench.errors import WorkbenchError
from workbench.files import make_folder

TICK_S = 0.1


@dataclass(frozen=True)
class Outcome:
    job: Job
    state: Literal["enhanced", "current", "failed"]  # "current": an earlier batch made just this output
    notes: tuple[str, ...] = ()  # warnings, or why it failed


class _Cancelled(Exception):
    pass


class Batch:
    """Planning happens here and changes nothing; `run` does the work."""

    def __init__(self, order: Order) -> None:
        self.order = order
        planned = plan(order)
        self.jobs, self.folder = planned.jobs, planned.folder
        self.outcomes: list[Outcome] = []
        self.working: dict[Job, float] = {}  # the share of each running job that is done
        self._ledger = Ledger(self.folder)
        self._cancelled = threading.Event()
        self._weights: dict[Job, int] = {}
        self._total = self._finished = 0
        self._started = time.monotonic()
        self._under_way: tuple[float, float] | None = None  # the time and progress once the method is loaded

    @property
    def progress(self) -> float:
        """From 0 to 1, by the amount of sound. Any thread may ask."""
        running = sum(self._weights[job] * share for job, share in self.working.copy().items())
        return min(1.0, (self._finished + running) / max(1, self._total))

    @property
    def status(self) -> str:
        """Like "3 of 20 files, 1:05 left"."""
        parts = [f"{len(self.outcomes)} of {len(self.jobs)} files"] * (len(self.jobs) > 1)
        if self._under_way:
            elapsed, progress = time.monotonic() - self._under_way[0], self.progress
            if elapsed > 0.5 and (gained := progress - self._under_way[1]) > 0:
                left = timedelta(seconds=math.ceil(elapsed * (1 - progress) / gained))
                parts.append(f"{left} left".removeprefix("0:").removeprefix("0"))
        elif time.monotonic() - self._started > 2:
            reading = any(share < READING_SHARE for share in self.working.copy().values())
            parts.append("reading" if reading else "starting (a method's first run compiles it)")
        return ", ".join(parts)

    @property
    def summary(self) -> str:
        states = [outcome.state for outcome in self.outcomes]
        counts = {
            "enhanced": states.count("enhanced"),
            "already done": states.count("current"),
            "failed": states.count("failed"),
            "left to do": len(self.jobs) - len(states),
        }
        parts = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
        return f"{len(self.jobs)} file{'s' * (len(self.jobs) != 1)}: {parts}."

    def run(self) -> Generator[Outcome | None, None, None]:
        """Each outcome as it comes, and None every tenth of a second between. Closing it cancels."""
        for job in self.jobs:
            if outcome := self._settled(job):
                self.outcomes.append(outcome)
            else:
                self._weights[job] = _weight(job.source)
            yield outcome
        if not self._weights:
            return
        self._total, self._started = sum(self._weights.values()), time.monotonic()
        if self.folder:
            make_folder(self.folder)
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        pool = ThreadPoolExecutor(CORES)
        try:
            for job in self._weights:
                pool.submit(self._attempt, job).add_done_callback(finished.put)
            while len(self.outcomes) < len(self.jobs):
                try:
                    outcome = finished.get(timeout=TICK_S).result()
                except Empty:
                    yield None
                    continue
                self._count(outcome)
                yield outcome
        finally:
            self._cancelled.set()
            pool.shutdown(cancel_futures=True)
            while not finished.empty():
                if not (future := finished.get()).cancelled() and not future.exception():
                    self._count(future.result())

    def _count(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._finished += self._weights[outcome.job]
        self.working.pop(outcome.job, None)

    def _origin(self, job: Job) -> str:
        """Everything that decides what the output holds."""
        order = self.order
        files = filter(None, [job.source, job.reference, order.recipe.pitch_source])
        stamps = [(each.name, stamp(each)) for each in map(Path, files)]
        return digest(order.recipe.to_json(), order.mono, order.bits, order.export_channel, stamps)

    def _settled(self, job: Job) -> Outcome | None:
        """The outcome, if it is known without any work."""
        if job.problem:
            return Outcome(job, "failed", (job.problem,))
        origin, targets = self._origin(job), [job.target, *self.order.exports_beside(job.target).values()]
        stale = [each for each in targets if not self._ledger.is_current(each, origin)]
        if not stale:
            return Outcome(job, "current")
        if stamp(job.source) and not self.order.overwrite:
            for target in filter(stamp, stale):
                why = ", from other settings or changed since" * self._ledger.knows(target)
                return Outcome(job, "failed", (f"{target} exists already{why}; --overwrite replaces it.",))
        return None

    def _attempt(self, job: Job) -> Outcome:
        try:
            return Outcome(job, "enhanced", tuple(self._enhance(job)))
        except _Cancelled:
            raise
        except WorkbenchError as error:
            problem = str(error)
        except Exception as error:  # whatever one file does, the others go on
            problem = f"Something went wrong inside the workbench: {error!r}."
        return Outcome(job, "failed", (job.naming(problem),))

    def _enhance(self, job: Job) -> list[str]:
        def advance(share: float) -> None:
            if self._cancelled.is_set():
                raise _Cancelled
            self.working[job] = share
            if share > READING_SHARE and not self._under_way:
                self._under_way = time.monotonic(), self.progress

        if self.folder:
            make_folder(job.target.parent)
        # Files run side by side; one that is most of the remaining work also takes most of the cores.
        threads = max(1, math.ceil(CORES * self._weights[job] / (self._total - self._finished) - 0.2))
        return enhance(job, self.order, threads, advance, partial(self._ledger.record, self._origin(job)))


def _weight(source: Path) -> int:
    """About how many samples the file holds; never none."""
    size, _ = stamp(source) or (0, 0)
    with suppress(WorkbenchError), AudioFile(source, in_place=True) as file:
        return file.track.frames * file.track.channels or 8 * size
    return 1
