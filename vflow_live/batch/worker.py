"""The process that does jobs, one at a time, in a browser that it keeps. `processes.py` starts and feeds it."""

import contextlib
import functools
import os
import pickle
import sys
import tempfile
import threading
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from vflow_live.api import calls
from vflow_live.base.errors import Busy, VflowError
from vflow_live.base.outputs import REPORT
from vflow_live.batch.jobs import OUTPUTS, THUMBNAIL, Job, JobResult
from vflow_live.batch.sites import Reply, Wanted, remote_site
from vflow_live.browser.gates import PAST_A_BOT_CHECK, WITHOUT_ATTACHING
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers
from vflow_live.browser.targets import found_by
from vflow_live.measure.request import Request
from vflow_live.regression.api import check_page
from vflow_live.regression.rerun import NeedsRecording

if TYPE_CHECKING:
    from vflow_live.api.results import Attention


def serve() -> None:
    """Answer each Job on standard input with a Result, or with the error that no job here could get past."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the answers
    turn = threading.Lock()
    running: list[Job] = []

    def supply(wanted: Wanted) -> Reply:
        """A page may ask for several files at once, and after its job has ended."""
        with turn:
            if not running:
                return None
            pickle.dump(wanted, answers)
            answers.flush()
            reply: Reply = pickle.load(sys.stdin.buffer)
            return reply

    with contextlib.closing(Browsers()) as browsers, contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            running.append(job := pickle.load(sys.stdin.buffer))
            answer: JobResult | VflowError
            try:
                site = functools.cache(functools.partial(remote_site, job, supply))
                with found_by(lambda _: site()):  # noqa: B023
                    answer = do(job, browsers)
            except Exception as error:
                answer = VflowError(_message(error))
                answer.add_note(f"In the worker process:\n{traceback.format_exc()}")
            with turn:
                running.clear()
                pickle.dump(answer, answers)
                answers.flush()


def do(job: Job, browsers: Browsers) -> JobResult:
    """Raises only if no job could run here, as when no browser starts."""
    session = browsers.session(job.page.access)
    from vflow_live.batch import summaries  # the numerical libraries load while the browser starts

    session.wait_until_started()
    started, page = time.monotonic(), job.page
    try:
        with reusing(browsers), tempfile.TemporaryDirectory(prefix="vflow-") as folder:
            if page.job == "check":
                summary = summaries.of_check(job, check_page(page, browsers, update=job.update))
            elif page.job == "optimize":
                variant = calls.optimize(page.target, viewport=page.viewports, access=page.access, **page.options)
                summary = summaries.of_optimization(job, variant.optimization)
            else:
                summary = summaries.of_inspection(job, _inspect(job).inspection)
            summary.output.save(folder)
            Path(folder, THUMBNAIL).write_bytes(summary.thumbnail)
            row = replace(summary.row, final_url=browsers.final_url)
            files = {name: Path(folder, name).read_bytes() for name in OUTPUTS[page.job]}
            result = JobResult(row, files | {REPORT: summaries.linked_back(files[REPORT])})
    except Exception as error:
        row = job.row(status="error", message=job.told(_message(error)), approvable=isinstance(error, NeedsRecording))
        wait_s = error.wait_s if isinstance(error, Busy) else None
        result = JobResult(row, crashed=session.lost, wait_s=wait_s, traceback=traceback.format_exc())
    return replace(result, row=replace(result.row, seconds=round(time.monotonic() - started, 2)))


def _inspect(job: Job) -> "Attention":
    page, given = job.page, job.page.options
    request = Request.of(given)
    device = page.viewports[0] if page.viewports else None
    return calls.inspect_page(page.target, request, device, given.get("model"), page.access, job.asked)


def _message(error: Exception) -> str:
    """Another library's message could quote a cookie or a URL's password."""
    if isinstance(error, VflowError):
        return str(error).replace(PAST_A_BOT_CHECK, WITHOUT_ATTACHING)
    return f"The job stopped with an unexpected {type(error).__name__}. --verbose shows where."


if __name__ == "__main__":
    serve()
