"""From a sitemap, a list or a project file to pages that are ready to run. Mistakes are found before any runs."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from vflow_live.base.errors import InputError
from vflow_live.base.files import reading
from vflow_live.base.outputs import OUT
from vflow_live.base.urls import origin, web_address, without_secrets
from vflow_live.batch import sitemaps
from vflow_live.batch.jobs import Row
from vflow_live.batch.lists import read_list
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.measure.invocation import Invocation, next_folder, spelt
from vflow_live.measure.request import Request
from vflow_live.project.check_settings import CheckOptions
from vflow_live.project.file import JOBS, ProjectPage, folder_name, is_project, name_for, read_project
from vflow_live.regression.api import overridden
from vflow_live.regression.rerun import Rerun, rerun_of

_TAKEN = ("report.html", "result.json")
"""No job's folder can have these names."""


@dataclass(frozen=True)
class BatchPlan:
    name: str
    pages: list[ProjectPage]
    unread: list[Row] = field(default_factory=list)
    """An error for each sitemap of an index that could not be read."""
    notes: list[str] = field(default_factory=list)
    reruns: Mapping[str, Rerun | None] = field(default_factory=dict)
    """For each check, the commands that repeat and approve it alone."""


def plan(
    jobs: str | list[str],
    devices: list[Device],
    access: Access,
    options: Mapping[str, Any],
    base: str | None = None,
    baseline: Path | None = None,
    out: Path = Path(OUT),
) -> BatchPlan:
    """`devices`, `access` and `options` are for every page, over a project file's own."""
    if access.attach:
        raise InputError("A batch starts its own browsers. Leave out --attach, and log in with --storage-state.")
    if is_project(jobs):
        found = BatchPlan(str(jobs), read_project(Path(str(jobs)), base=base, baseline=baseline))
    elif base or baseline:
        raise InputError("--base and --baseline are for a project file. Leave them out.")
    else:
        found = _listed(jobs, access) if isinstance(jobs, str) else _given(jobs, access)
    pages, reruns = [], {}
    place = spelt({"--baseline": baseline, "--base": without_secrets(base or ""), "--viewport": devices})
    for own in found.pages:
        page = overridden(own, devices, access if is_project(jobs) else Access(), cast(CheckOptions, options))
        page = replace(
            page,
            name=f"{page.name}@page" if page.name.lower() in _TAKEN else page.name,
            access=page.access if is_project(jobs) else own.access,
            options={key: value for key, value in page.options.items() if key in JOBS[page.job]},
        )
        pages += _by_viewport(page)
        if page.job == "check":
            asked = Invocation(str(jobs), (), access, model=options.get("model"), out=next_folder(out / page.name))
            reruns[page.name] = rerun_of(
                asked.asking(Request.of(options)), place, cast(CheckOptions, options), [], [own.name]
            )
    _check(pages)
    return replace(found, pages=pages, reruns=reruns)


def _listed(jobs: str, access: Access) -> BatchPlan:
    name, file = without_secrets(jobs), Path(jobs).expanduser()
    is_file = "://" not in jobs and (file.exists() or not urlsplit(f"//{jobs}").path)
    home = None if is_file else web_address(jobs)
    if home and sitemaps.is_url(home):
        listing = sitemaps.from_url(home, access.headers)
    elif (text := _text(file, name)).lstrip().startswith("<"):
        listing = sitemaps.from_file(text, name)
    else:
        listing = sitemaps.Listing(read_list(file, text))
    return _inspections(name, listing, home, access)


def _given(targets: list[str], access: Access) -> BatchPlan:
    def located(target: str) -> str:
        file = Path(target).expanduser()
        address = web_address(target) if "://" in target or not file.exists() else None
        return address or str(file.absolute())

    return _inspections("The list", sitemaps.Listing([located(each.strip()) for each in targets]), None, access)


def _inspections(name: str, listing: sitemaps.Listing, home: str | None, access: Access) -> BatchPlan:
    """`home` is the address of a sitemap that was fetched."""
    if len(listing.targets) > sitemaps.MOST_PAGES:
        raise InputError(f"{name} lists more than {sitemaps.MOST_PAGES:,} pages. Run it in parts.")
    if not (targets := list(dict.fromkeys(listing.targets))):
        raise InputError(" ".join([f"{name} lists no pages.", *listing.notes, *list(listing.unread.values())[:1]]))
    origins = {target: origin(target) for target in targets if sitemaps.is_url(target)}
    if access.headers and not home and len(set(origins.values())) > 1:
        raise InputError(f"{name} lists several sites, and each would get --header. Give each site its own list.")
    stranger, notes = replace(access, headers={}), listing.notes
    strangers = {target for target in targets if home and origins[target] != origin(home)}
    if strangers and access.headers:
        notes.append(f"--header is sent to the sitemap's origin only. Pages on other origins: {len(strangers)}.")
    with_host = len({host for _, host, _ in origins.values()}) > 1
    shared = os.path.commonpath([Path(target).parent for target in targets if target not in origins] or [Path()])
    names = _distinct([_name(target, target in origins, with_host, shared) for target in targets])
    pages = [
        ProjectPage(name, target, "inspect", [], stranger if target in strangers else access, Path())
        for name, target in zip(names, targets, strict=True)
    ]
    unread = [Row(url, "sitemap", url, "error", why) for url, why in listing.unread.items()]
    return BatchPlan(name, pages, unread, notes)


def _text(file: Path, name: str) -> str:
    with reading(name, "Give a sitemap's file or URL, a list of URLs, or a project file."), file.open("rb") as stream:
        return sitemaps.text_of(stream.read(sitemaps.MAX_BYTES + 1), name)


def _name(target: str, is_url: bool, with_host: bool, folder: str) -> str:
    if not is_url:
        name = name_for(Path(target).relative_to(folder).as_posix())
    else:
        parts = urlsplit(without_secrets(target))
        name = name_for(parts._replace(path=unquote(parts.path)).geturl())
        name = folder_name(f"{parts.hostname} {name}") if with_host else name
    return name.encode()[:200].decode(errors="ignore")  # file systems count bytes


def _distinct(names: Sequence[str]) -> list[str]:
    """Even on a file system that ignores case. No name has an @ of its own."""
    counts, distinct = Counter[str](), []
    for name in names:
        counts[name.lower()] += 1
        distinct.append(name if counts[name.lower()] == 1 else f"{name}@{counts[name.lower()]}")
    return distinct


def _by_viewport(page: ProjectPage) -> list[ProjectPage]:
    """`inspect` takes one viewport at a time."""
    if page.job != "inspect" or len(page.viewports) < 2:
        return [page]
    return [replace(page, name=f"{page.name}@{device}", viewports=[device]) for device in page.viewports]


def _check(pages: Sequence[ProjectPage]) -> None:
    for page in pages:
        try:
            Request.of(page.options)
        except InputError as error:
            raise InputError(f"{page.name}: {error}") from error
    for access in {page.access.storage_state: page.access for page in pages}.values():
        access.stored_login()
    for model in {page.options["model"] for page in pages if page.options.get("model")}:
        from vflow_live.attention.model import load_model

        load_model(Path(model))
