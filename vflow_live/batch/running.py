"""The whole of `batch`: the jobs of a plan that are not yet done, then one report."""

import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vflow_live.base.files import occupied, to_json
from vflow_live.base.progress import Listener, Progress
from vflow_live.batch.cluster import cluster
from vflow_live.batch.dispatch import Queue, dispatch
from vflow_live.batch.jobs import Job, Row
from vflow_live.batch.planning import BatchPlan
from vflow_live.batch.processes import local
from vflow_live.batch.resume import FORMAT, Resume
from vflow_live.batch.sites import Sites


@dataclass(frozen=True)
class RunOptions:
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
    """True if no job ended in an error and no check failed. Findings of `inspect` do not make it false."""

    name: str
    started: str
    rows: list[Row]
    """Worst first."""
    notes: list[str]
    command: str = ""
    """The one that runs it again. A Python list of targets has none."""

    def __repr__(self) -> str:
        """The summary that the terminal shows."""
        from vflow_live.batch.report import plain

        return plain(self.rows, self.notes, self.command)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def passed(self) -> bool:
        return not any(row.bad for row in self.rows)

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        head = {"format": FORMAT, "kind": "batch", "source": self.name, "started": self.started, "passed": self.passed}
        return head | {"jobs": [asdict(row) for row in self.rows], "notes": self.notes}


def run(plan: BatchPlan, out: Path, options: RunOptions, progress: Listener, command: str = "") -> Batch:
    with occupied(out, wait_s=1):
        return _run(plan, out, options, progress, command)


def _run(plan: BatchPlan, out: Path, options: RunOptions, progress: Listener, command: str) -> Batch:
    jobs = [Job.of(page, options.update, options.timeout, plan.reruns.get(page.name), out) for page in plan.pages]
    resume = Resume(out, jobs, restart=options.restart, retry=options.retry)
    left, kept = [job for job in jobs if job.name not in resume.rows], len(resume.rows)
    notes = list(plan.notes)
    if kept:
        notes.append(f"Kept {kept} of {len(jobs)} results from the run of {resume.started}. --restart does them again.")
    sites = Sites(jobs)
    with (
        cluster(options.scheduler, options.workers, left, sites.supply)
        if options.scheduler
        else local(options.workers, sites.supply) as workers
    ):
        resume.begin()
        for note in notes[len(plan.notes) :]:
            progress(Progress("page", note))
        if not workers.capacity():
            progress(Progress("page", "Waiting for a worker to join the cluster"))
        began = time.monotonic()
        for count, (job, result) in enumerate(dispatch(Queue(left, options.per_host, options.delay), workers), start=1):
            resume.add(job, result, sites.close(job))
            remaining_s = (time.monotonic() - began) / count * (len(left) - count)
            outlook = f"  (about {round(remaining_s / 60)} min left)" if count >= 10 and remaining_s > 45 else ""
            progress(Progress("page", f"[{kept + count}/{len(jobs)}] {result.row.status:8} {job.name}{outlook}"))
    from vflow_live.batch.report import batch_report

    rows = sorted([*plan.unread, *resume.rows.values()], key=lambda row: row.rank)
    batch = Batch(plan.name, resume.started, rows, notes, command)
    resume.finish(batch_report(batch.name, batch.started, rows, notes, command), to_json(batch.to_dict()))
    return batch
