"""The output folder of a batch, and its memory of which jobs are done.

A job is done once its folder has a job.json of this run, which is written after its other files.
"""

import contextlib
import hashlib
import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.base.files import claim, discard, kind_in, occupied, set_aside, to_json, write_atomically, write_outputs
from vflow_live.batch.jobs import OUTPUTS, Job, JobResult, Row
from vflow_live.batch.sites import Stamps, stamp_of
from vflow_live.batch.transfer import FILE_OPTIONS

FORMAT = 1
RUN = ".vflow-batch.json"
RECORD = "job.json"
REPORTS = ("report.html", "result.json")
PREVIOUS = {name: f"previous-{name}" for name in REPORTS}
_CREDENTIAL = re.compile("auth|cookie|token|key|secret|pass|session", re.I)


class Resume:
    def __init__(self, out: Path, jobs: Sequence[Job], *, restart: bool, retry: bool) -> None:
        """Takes up an unfinished run, unless told to `restart`. With `retry`, any run, but without its failures."""
        self._out = out
        claim(out, REPORTS)
        for job in jobs:
            claim(out / job.name, [*OUTPUTS[job.page.job], RECORD])
        last = _stored(out / RUN)
        goes_on = {"id", "started"} <= last.keys() and not restart and (retry or not last.get("finished"))
        self._id: str = last["id"] if goes_on else secrets.token_hex(8)
        self.started: str = last["started"] if goes_on else datetime.now().astimezone().isoformat(" ", "minutes")
        self._prints = {job.name: _fingerprint(job) for job in jobs}
        rows = [row for job in jobs if goes_on and (row := self._done(job))]
        self.rows = {row.name: row for row in rows if not (retry and row.bad)}

    def begin(self) -> None:
        """An earlier report stays until this run has one."""
        self._mark(finished=False)

    def add(self, job: Job, result: JobResult, files: Stamps | None = None) -> None:
        """`files` are those that a local page requested."""
        folder = self._out / job.name
        record = {"format": FORMAT, "run": self._id, "inputs": self._prints[job.name], "row": asdict(result.row)}
        record |= {"files": files or {}}
        discard(folder, {RECORD}.union(*OUTPUTS.values()) - result.files.keys())
        write_outputs(folder, {**result.files, RECORD: to_json(record)})
        self.rows[job.name] = result.row

    def finish(self, report: str, result: str) -> None:
        write_outputs(self._out, dict(zip(REPORTS, (report, result), strict=True)))
        discard(self._out, PREVIOUS.values())
        self._mark(finished=True)

    def _mark(self, finished: bool) -> None:
        run = {"format": FORMAT, "id": self._id, "started": self.started, "finished": finished}
        write_atomically(self._out / RUN, to_json(run))

    def _done(self, job: Job) -> Row | None:
        folder = self._out / job.name
        record = _stored(folder / RECORD)
        if record.get("run") != self._id or record.get("inputs") != self._prints[job.name]:
            return None
        files = record.get("files", {})
        if (not job.host and not files) or any(stamp_of(Path(file)) != stamp for file, stamp in files.items()):
            return None
        row = Row(**record["row"])
        whole = row.status == "error" or all((folder / name).is_file() for name in OUTPUTS[job.page.job])
        return row if whole else None


def retire_report(out: Path) -> None:
    """After a batch that could not run, the one before must not pass for it."""
    if kind_in(out) == "batch":
        with contextlib.suppress(InputError), occupied(out, wait_s=0):
            set_aside(out, PREVIOUS)


def _stored(file: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        if (data := json.loads(file.read_bytes()))["format"] == FORMAT:
            return dict(data)
    return {}


def _fingerprint(job: Job) -> str:
    """Changes with the job's settings and files. Passwords stay out, since they can be guessed from a hash."""
    page = job.page
    files = [Path(page.options[key]) for key in FILE_OPTIONS if page.options.get(key)]
    if page.job == "check" and not job.update:
        files += sorted(page.baseline.glob("*/baseline.json"))
    stamps = [(stat.st_size, stat.st_mtime_ns) for file in files if file.exists() and (stat := file.stat())]
    headers = {name: "" if _CREDENTIAL.search(name) else value for name, value in page.access.headers.items()}
    public = replace(page, target=re.sub(r"//[^/?#]*@", "//", page.target, count=1))
    return hashlib.sha256(repr((public, headers, job.update, stamps)).encode(errors="replace")).hexdigest()
