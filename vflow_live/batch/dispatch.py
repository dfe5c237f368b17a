"""Hands jobs to workers as fast as they and each host allow."""

import logging
import time
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from vflow_live.base.patience import Patience
from vflow_live.batch.jobs import Job, JobResult

_log = logging.getLogger(__name__)
_LOOK_AGAIN_S = 1.0


class Workers(Protocol):
    def capacity(self) -> int:
        """How many jobs can run at once just now."""

    def submit(self, job: Job) -> Future[JobResult]: ...

    def result(self, job: Job, future: Future[JobResult]) -> JobResult:
        """Of a finished job. Raises if the batch cannot go on."""


class Queue:
    """Hosts take turns. Each has at most `per_host` jobs running, started `delay_s` apart; files have no limit."""

    def __init__(self, jobs: Iterable[Job], per_host: int, delay_s: float) -> None:
        self._per_host = per_host
        self._delay_s = delay_s
        self._waiting: OrderedDict[str | None, deque[Job]] = OrderedDict()
        self._running = Counter[str | None]()
        self._free_at: dict[str | None, float] = {}
        for job in jobs:
            self.add(job)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, job: Job) -> None:
        self._waiting.setdefault(job.host, deque()).append(job)

    def take(self, now: float) -> Job | None:
        for host, jobs in self._waiting.items():
            if host is None or (self._running[host] < self._per_host and now >= self._free_at.get(host, now)):
                job = jobs.popleft()
                self._running[host] += 1
                self._free_at[host] = now + self._delay_s
                self._waiting.move_to_end(host)
                if not jobs:
                    del self._waiting[host]
                return job
        return None

    def release(self, job: Job) -> None:
        self._running[job.host] -= 1

    def hold(self, job: Job, until: float) -> None:
        """Start nothing more on its host before then."""
        self._free_at[job.host] = max(until, self._free_at.get(job.host, until))

    @property
    def pause_s(self) -> float:
        """How long to wait before asking again, if no job ends first."""
        return min(max(self._delay_s / 10, 0.01), _LOOK_AGAIN_S) if self._delay_s else _LOOK_AGAIN_S


def dispatch(queue: Queue, workers: Workers) -> Iterator[tuple[Job, JobResult]]:
    """Each job's result, as it ends. A job whose browser died gets a second try, and one on a busy host waits."""
    running: dict[Future[JobResult], Job] = {}
    retried: set[str] = set()
    patience = defaultdict[str, Patience](Patience)
    while queue or running:
        capacity = workers.capacity()
        while len(running) < capacity and (job := queue.take(time.monotonic())):
            running[workers.submit(job)] = job
        if not running:
            time.sleep(queue.pause_s)
        for future in wait(running, queue.pause_s, FIRST_COMPLETED).done:
            queue.release(job := running.pop(future))
            result = workers.result(job, future)
            if result.traceback:
                _log.debug("The job %s failed.\n%s", job.name, result.traceback)
            if result.crashed and job.name not in retried:
                retried.add(job.name)
                queue.add(job)
            elif result.wait_s is not None and patience[job.name].grants(result.wait_s):
                queue.hold(job, time.monotonic() + result.wait_s)
                queue.add(job)
            else:
                yield job, result
