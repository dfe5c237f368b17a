"""The same jobs on a Dask cluster. Each thread of a Dask worker drives a worker process, as a local batch does."""

import contextlib
import functools
import importlib.metadata
import logging
import re
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from typing import Any
from urllib.parse import urlsplit

from vflow_live.base.errors import InputError, VflowError
from vflow_live.base.urls import without_secrets
from vflow_live.batch import transfer
from vflow_live.batch.jobs import Job, JobResult
from vflow_live.batch.processes import Processes
from vflow_live.batch.sites import Reply, Supply, Wanted

CONNECT_LIMIT_S = 10
EMPTY_LIMIT_S = 120
"""How long a cluster may have no workers."""
_PROCESSES = Processes()
"""In a Dask worker, its own."""


def _do(parcel: transfer.Parcel, channel: str) -> JobResult | VflowError:
    import distributed

    queue: Any = distributed.Queue
    replies = f"{channel}-{secrets.token_hex(8)}"
    opened = functools.cache(queue)

    def supply(wanted: Wanted) -> Reply:
        opened(replies)
        opened(channel).put([replies, *wanted])
        reply: Reply = opened(replies).get(timeout=parcel.job.limit_s)
        return reply

    try:
        return transfer.unpacked(parcel, lambda job: _PROCESSES.do(job, supply))
    except VflowError as error:
        return error


def _supplying(client: Any, supply: Supply) -> str:
    """Answer the workers' requests for files. Returns the name of the scheduler's queue that takes them."""
    import distributed

    queue: Any = distributed.Queue
    requests = queue(f"vflow-{secrets.token_hex(16)}", client)

    def answer() -> None:
        with contextlib.suppress(Exception):  # it ends with the client, and `Cluster` reports a lost scheduler
            opened = functools.lru_cache(256)(lambda name: queue(name, client))
            while True:
                replies, job, file = requests.get()
                opened(replies).put(supply(Wanted(job, file)))

    threading.Thread(target=answer, daemon=True).start()
    return str(requests.name)


class Cluster:
    def __init__(self, client: Any, address: str, most: int | None, channel: str) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._most = most
        self._channel = channel
        self._staffed_at = time.monotonic()
        self._address = address

    def capacity(self) -> int:
        """Workers may join and leave during a run."""
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, RuntimeError, AttributeError) as error:  # a closed client has no scheduler to ask
            raise self._lost() from error
        if threads:
            self._staffed_at = time.monotonic()
        elif time.monotonic() - self._staffed_at > EMPTY_LIMIT_S:
            raise VflowError(f"The cluster has no workers. Start one with `dask worker {self._address}`.")
        return min(threads, self._most or threads)

    def submit(self, job: Job) -> Future[JobResult]:
        try:
            parcel = transfer.pack(job)
        except InputError as error:
            refused = Future[JobResult]()
            refused.set_result(job.error(str(error)))
            return refused
        future: Future[JobResult] = self._executor.submit(_do, parcel, self._channel)
        return future

    def result(self, job: Job, future: Future[JobResult]) -> JobResult:
        from distributed import KilledWorker

        try:
            result: JobResult | VflowError = future.result()
        except KilledWorker:
            return job.error("Each Dask worker that tried this job died. Give the workers more memory.")
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except Exception as error:
            raise VflowError(
                f"A worker could not run a job ({type(error).__name__}). "
                "Install the same vflow-live[cluster] on every machine, and see the worker's log."
            ) from error
        if isinstance(result, VflowError):
            raise VflowError(f"On a worker of the cluster: {result}") from result
        if result.baseline:
            transfer.store_baseline(job.page, result.baseline)
        return result

    def _lost(self) -> VflowError:
        return VflowError(f"Lost the scheduler at {self._address}. Start it again, and run the same command to resume.")


@contextlib.contextmanager
def cluster(address: str, most: int | None, jobs: Sequence[Job], supply: Supply) -> Iterator[Cluster]:
    try:
        import dask
        import distributed
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install it with `pip install 'vflow-live[cluster]'`.") from error
    _check_privacy(address, jobs)
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # each failure has one message of ours
    connect: Any = distributed.Client
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": 2 * transfer.MAX_PICTURE_BYTES}):
        try:
            client = connect(address, timeout=CONNECT_LIMIT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address that "
                "it prints, such as tcp://127.0.0.1:8786. For tls://, set up Dask's certificates first."
            ) from error
        with contextlib.closing(client):
            _check_versions(client)
            yield Cluster(client, address, most, _supplying(client, supply))


def _check_privacy(address: str, jobs: Sequence[Job]) -> None:
    with contextlib.suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in ("tls", "wss") or parts.hostname in ("localhost", "127.0.0.1", "::1"):
            return
    if any(_has_secrets(job) for job in jobs):
        raise InputError(
            f"These jobs carry a login or a token, which would travel to {address} unencrypted. "
            "Use a tls:// scheduler, or reach it through an SSH tunnel on localhost."
        )


def _has_secrets(job: Job) -> bool:
    access = job.page.access
    in_address = any(
        without_secrets(url) != url or re.match(r"\w+://[^/?#]*@", url) for url in (job.page.target, *access.allow)
    )
    return bool(access.storage_state or access.headers or in_address)


def _check_versions(client: Any) -> None:
    """Another version could predict other numbers."""
    version = importlib.metadata.version
    ours = version("vflow-live")
    for worker, theirs in client.run(version, "vflow-live", on_error="return").items():
        if theirs != ours and not isinstance(theirs, OSError):  # one that has just died gets no jobs
            raise InputError(f"The worker at {worker} does not have vflow-live {ours}. Install that version there.")
