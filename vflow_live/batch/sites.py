"""The files of local pages. A worker gets each one only when its page requests it, and we note which those were."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from vflow_live.base.errors import InputError
from vflow_live.batch.jobs import Job
from vflow_live.browser.targets import Site, local_site, split_fragment

Stamps = dict[str, list[int] | None]
"""The size and time of each file, or None for one that is not there."""
Reply = bytes | str | None
"""A file, or the page's path in its folder; an error's message; or nothing."""


class Wanted(NamedTuple):
    job: str
    file: str | None
    """None asks where the page itself is."""


Supply = Callable[[Wanted], Reply]


def stamp_of(file: Path) -> list[int] | None:
    try:
        stat = file.stat()
    except (OSError, ValueError):
        return None
    return [stat.st_size, stat.st_mtime_ns]


class Sites:
    def __init__(self, jobs: Iterable[Job]) -> None:
        self._jobs = {job.name: job for job in jobs}
        logins = (job.page.access.storage_state for job in self._jobs.values())
        self._logins = {Path(login).resolve() for login in logins if login}
        self._open: dict[str, Site] = {}
        self._stamps: dict[str, Stamps] = {}

    def supply(self, wanted: Wanted) -> Reply:
        if wanted.file is not None:
            return site.read(wanted.file) if (site := self._open.get(wanted.job)) else None
        target, stamps = self._jobs[wanted.job].page.target, self._stamps.setdefault(wanted.job, {})

        def on_read(file: Path) -> bool:
            stamps.setdefault(str(file), stamp_of(file))
            return file.resolve() not in self._logins

        try:
            if not (site := local_site(split_fragment(target)[0], on_read)):
                return None
        except InputError as error:
            return str(error)
        self._open[wanted.job] = site
        return site.page.encode(errors="surrogateescape")

    def close(self, job: Job) -> Stamps:
        """Returns the files that its page requested."""
        self._open.pop(job.name, None)
        return dict(self._stamps.pop(job.name, {}))


def remote_site(job: Job, supply: Supply) -> Site | None:
    """A worker's view of a job's local page."""

    def read(name: str) -> bytes | None:
        if name not in files:
            files[name] = content if isinstance(content := supply(Wanted(job.name, name)), bytes) else None
        return files[name]

    files: dict[str, bytes | None] = {}
    if isinstance(page := supply(Wanted(job.name, None)), str):
        raise InputError(page)
    return None if page is None else Site(page.decode(errors="surrogateescape"), read)
