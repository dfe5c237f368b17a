"""`run_batch`, which the command line calls too."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vflow_live.base.errors import FolderBusy, InputError, VflowError
from vflow_live.base.outputs import OUT
from vflow_live.base.progress import Listener, silent
from vflow_live.base.urls import without_secrets
from vflow_live.batch.planning import plan
from vflow_live.batch.resume import retire_report
from vflow_live.batch.running import Batch, RunOptions, run
from vflow_live.browser.access import Access
from vflow_live.measure.devices import Viewport, devices
from vflow_live.measure.invocation import Invocation, spelt
from vflow_live.measure.request import Request, SelectorLike, selectors

PER_HOST, TIMEOUT_S = 4, 300


def run_batch(
    jobs: str | Path | Sequence[str | Path],
    out: str | Path = OUT,
    *,
    path: Sequence[SelectorLike] = (),
    strict: bool = False,
    start: SelectorLike | None = None,
    viewport: Viewport | Sequence[Viewport] | None = None,
    access: Access | None = None,
    model: str | Path | None = None,
    everywhere: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    per_host: int = PER_HOST,
    delay: float = 0,
    timeout: float = TIMEOUT_S,
    restart: bool = False,
    retry: bool = False,
    update: bool = False,
    baseline: str | Path | None = None,
    base: str | None = None,
    progress: Listener = silent,
) -> Batch:
    """Do a job for every page, and write their results and one report into `out`, worst page first.

    `jobs` is a sitemap, a list's file, a project file, or a Python list of targets. A page that cannot be done is a row
    with the status `error`, and raises nothing. The options are those of `vflow batch`; see docs/batch.md.
    """
    try:
        options = RunOptions(workers, scheduler, per_host, delay, timeout, update, restart, retry)
        access, steps, chosen = access or Access(), selectors(path), devices(viewport)
        _check(options, access)
        request = Request.checked((), strict=strict, start=start)
        given = {"path": steps, "strict": strict, "start": request.start, "model": model, "everywhere": everywhere}
        source = str(jobs) if isinstance(jobs, str | Path) else [str(each) for each in jobs]
        folder = Path(baseline) if baseline else None
        given = {name: value for name, value in given.items() if value}
        planned = plan(source, chosen, access, given, base, folder, Path(out))
        if update and all(page.job != "check" for page in planned.pages):
            raise InputError("--update is for the checks of a project file, and there are none. Leave it out.")
        if everywhere and all(page.job != "optimize" for page in planned.pages):
            raise InputError('--everywhere is for pages with job = "optimize", and there are none. Leave it out.')
        words = spelt(
            {
                "--path": [*steps],
                "--viewport": chosen,
                "--everywhere": everywhere,
                "--base": without_secrets(base or ""),
                "--baseline": baseline,
                "--scheduler": without_secrets(scheduler or ""),
                "--workers": workers,
                "--per-host": per_host != PER_HOST and per_host,
                "--delay": delay and f"{delay:g}",
                "--timeout": timeout != TIMEOUT_S and f"{timeout:g}",
                "--out": out,
                "--update": update,
            }
        )
        asked = Invocation(str(source), (), access, model=model).asking(request)
        again = asked.command("batch", *words) if isinstance(source, str) else ""
        if again and asked.note:
            planned = replace(planned, notes=[*planned.notes, asked.note])
        return run(planned, Path(out), options, progress, again)
    except VflowError as error:
        if not isinstance(error, FolderBusy):
            retire_report(Path(out))
        raise


def _check(options: RunOptions, access: Access) -> None:
    if not isinstance(access, Access):
        raise InputError("access takes a vflow_live.Access, such as Access(hide=['#consent']).")
    if options.restart and options.retry:
        raise InputError("--restart does every job again, and --retry only some. Choose one.")
    seconds = options.delay, options.timeout
    if not all(isinstance(each, int | float) and 0 <= each < math.inf for each in seconds) or not options.timeout:
        raise InputError("--delay and --timeout take a number of seconds.")
    counts = options.per_host, 1 if options.workers is None else options.workers
    if not all(isinstance(each, int) and each >= 1 for each in counts):
        raise InputError("--workers and --per-host take a whole number, 1 or more.")
