"""This machine's worker processes. A job that hangs or crashes takes only its process with it."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from vflow_live.base.errors import VflowError
from vflow_live.batch.jobs import Job, JobResult
from vflow_live.batch.sites import Supply, Wanted

JOBS_PER_PROCESS = 200
"""Whatever a browser leaks is given back after this many."""
_IDLE_LIMIT_S = 60
_CLOSING_LIMIT_S = 5
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class _Process:
    """Playwright closes the browser when this process ends, however it ends."""

    def __init__(self) -> None:
        self.jobs = 0
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "vflow_live.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | os.environ,
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    def do(self, job: Job, supply: Supply) -> JobResult | VflowError:
        assert self.child.stdin and self.child.stdout
        self.jobs += 1
        watchdog = threading.Timer(job.limit_s, self.child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            message: object = job
            while True:
                pickle.dump(message, self.child.stdin)
                self.child.stdin.flush()
                answer: JobResult | VflowError | Wanted = pickle.load(self.child.stdout)
                if not isinstance(answer, Wanted):
                    return answer
                message = supply(answer)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            watchdog.join(0.1)
            if not watchdog.is_alive():
                return job.error(f"The job took more than {job.limit_s:g} seconds. Check the page, or raise --timeout.")
            return job.error("The worker process died, perhaps for lack of memory. Try fewer --workers.", crashed=True)
        finally:
            watchdog.cancel()

    def close(self) -> None:
        assert self.child.stdin and self.child.stdout
        with contextlib.suppress(OSError):
            self.child.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.child.wait(_CLOSING_LIMIT_S)
        self.child.kill()
        self.child.wait()
        self.child.stdout.close()


class Processes:
    """Starts as many as there are callers at once, and lets those go that stay idle."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[_Process, threading.Timer] = {}
        self._busy: set[_Process] = set()
        self._closed = False

    def do(self, job: Job, supply: Supply) -> JobResult:
        """Raises only if no job could run on this machine."""
        with self._lock:
            if self._closed:
                raise VflowError("The batch was stopped.")
            process, timer = self._idle.popitem() if self._idle else (_Process(), None)
            self._busy.add(process)
        if timer:
            timer.cancel()
        answer = process.do(job, supply)
        with self._lock:
            self._busy.remove(process)
            if keep := not self._closed and process.jobs < JOBS_PER_PROCESS and process.child.poll() is None:
                self._idle[process] = timer = threading.Timer(_IDLE_LIMIT_S, self._dismiss, [process])
                timer.daemon = True
                timer.start()
        if not keep:
            process.close()
        if isinstance(answer, VflowError):
            raise answer
        return answer

    def _dismiss(self, process: _Process) -> None:
        with self._lock:
            timer = self._idle.pop(process, None)
        if timer:
            timer.cancel()
            process.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle = list(self._idle)
            for process in self._busy:
                process.child.kill()
        with ThreadPoolExecutor() as threads:
            threads.map(self._dismiss, idle)


class Local:
    def __init__(self, workers: int, processes: Processes, threads: ThreadPoolExecutor, supply: Supply) -> None:
        self._supply = supply
        self._workers = workers
        self._processes = processes
        self._threads = threads

    def capacity(self) -> int:
        return self._workers

    def submit(self, job: Job) -> Future[JobResult]:
        return self._threads.submit(self._processes.do, job, self._supply)

    def result(self, job: Job, future: Future[JobResult]) -> JobResult:
        return future.result()


@contextlib.contextmanager
def local(workers: int | None, supply: Supply) -> Iterator[Local]:
    """By default a worker for each core, up to 8."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = workers or min(cores, 8)
    with ThreadPoolExecutor(workers) as threads, contextlib.closing(Processes()) as processes:
        yield Local(workers, processes, threads, supply)
