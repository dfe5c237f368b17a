"""The whole of `batch`: the jobs of a plan that are not yet done, then one report."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vflow_live.batch.cluster import cluster
from vflow_live.batch.dispatch import Queue, dispatch
from vflow_live.batch.jobs import Job, Row
from vflow_live.batch.ledger import FORMAT, Ledger
from vflow_live.batch.planning import Plan
from vflow_live.batch.processes import local
from vflow_live.files import to_json


@dataclass(frozen=True)
class Manner:
    """How to run the jobs; docs/batch.md describes the options of these names."""

    workers: int | None
    scheduler: str | None
    per_host: int
    delay: float
    timeout: float
    update: bool
    restart: bool
    retry: bool


@dataclass(frozen=True)
class Batch:
    name: str
    started: str
    rows: list[Row]
    """Worst first."""
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not any(row.bad for row in self.rows)

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        head = {"format": FORMAT, "kind": "batch", "source": self.name, "started": self.started, "passed": self.passed}
        return head | {"jobs": [asdict(row) for row in self.rows], "notes": self.notes}


def run(plan: Plan, out: Path, manner: Manner, progress: Callable[[str], None]) -> Batch:
    jobs = [Job.of(page, manner.update, manner.timeout) for page in plan.pages]
    ledger = Ledger(out, jobs, restart=manner.restart, retry=manner.retry)
    left, kept = [job for job in jobs if job.name not in ledger.rows], len(ledger.rows)
    notes = list(plan.notes)
    if kept:
        notes.append(f"Kept {kept} of {len(jobs)} results from the run of {ledger.started}. --restart does them again.")
    with cluster(manner.scheduler, manner.workers, left, out) if manner.scheduler else local(manner.workers) as workers:
        ledger.begin()
        for note in notes[len(plan.notes) :]:
            progress(note)
        if not workers.capacity():
            progress("Waiting for a worker to join the cluster")
        began = time.monotonic()
        for count, (job, result) in enumerate(dispatch(Queue(left, manner.per_host, manner.delay), workers), start=1):
            ledger.add(job, result)
            remaining_s = (time.monotonic() - began) / count * (len(left) - count)
            outlook = f"  (about {round(remaining_s / 60)} min left)" if count >= 10 and remaining_s > 45 else ""
            progress(f"[{kept + count}/{len(jobs)}] {result.row.status:8} {job.name}{outlook}")
    from vflow_live.report.batch import batch_report

    batch = Batch(plan.name, ledger.started, sorted([*plan.unread, *ledger.rows.values()], key=lambda r: r.rank), notes)
    ledger.finish(batch_report(batch.name, batch.started, batch.rows, notes), to_json(batch.to_dict()))
    return batch
