"""The project file: the pages of a site and the job to do on each. `check` and `batch` both read it."""

import datetime
import difflib
import re
import tomllib
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from vflow_live.base.errors import InputError
from vflow_live.base.files import read_text
from vflow_live.base.urls import checked, web_address, without_secrets, without_tokens
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.measure.devices import devices
from vflow_live.measure.request import Request
from vflow_live.project.check_settings import CheckOptions, CheckSettings
from vflow_live.search.options import Options
from vflow_live.search.settings import Settings

FORMAT = 1
MAX_BYTES = 10_000_000

JOBS = {
    "check": tuple(key for key in CheckOptions.__annotations__ if key != "hover"),
    "inspect": ("path", "strict", "start", "model", "regions", "structure"),
    "optimize": (
        "path",
        *(key for key in Options.__annotations__ if key not in ("viewport", "access", "progress", "weights")),
    ),
}
"""The keys that each job takes, named as the arguments of the Python function."""
_LISTS = ("path", "mask", "viewport", "hide", "click", "allow", "lock", "separate", "regions", "only")
_ADDED_UP = ("mask", "hide", "allow", "lock", "separate")
_FILES = ("variant", "model", "structure", "storage_state")
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys((*_FILES, "name", "target", "job", "strength", "objective", "start", "base", "baseline"), (str,)),
    **dict.fromkeys(_LISTS, (list, str)),
    **dict.fromkeys(("pixels", "layout", "attention"), (int, float, str)),
    **dict.fromkeys(("seed", "format"), (int,)),
    **dict.fromkeys(("first", "everywhere", "strict"), (bool,)),
    "clock": (str, bool, datetime.date),
    "page": (list,),
}
_TOP_ONLY, _PAGE_ONLY = {"format", "page", "base", "baseline"}, {"name", "target"}
_ALIASES = {"url": "target", "from": "start", "region": "regions"} | {
    f"{key}s": key for key in ("page", "viewport", "mask", "baseline")
}
_LEFT_OUT_OF_OLD_NAMES = re.compile(
    r"([?&#;][\w.-]*(?:token|key|secret|pass|pwd|auth|sig|session|sid|code|jwt)[\w.-]*=)[^&#;]*", re.I
)
"""Baselines of format 1 lie in folders whose names lack the values of these parameters."""
_EXAMPLE = 'A page is a [[page]] line followed by, for example, target = "https://example.com/".'


@dataclass(frozen=True)
class ProjectPage:
    """Plain data with absolute paths, so that another process can do the job."""

    name: str
    """Unique in its project, and safe as a folder's name."""
    target: str
    job: str
    """check, inspect or optimize."""
    viewports: list[Device]
    """Empty for the default."""
    access: Access
    baseline: Path
    options: Mapping[str, Any] = field(default_factory=dict)
    """Further keyword arguments for the function of its job."""

    @property
    def settings(self) -> CheckSettings:
        return CheckSettings.checked(cast(CheckOptions, {"path": (), "start": None, "mask": (), **self.options}))


def is_project(target: object) -> bool:
    return isinstance(target, str | Path) and "://" not in str(target) and str(target).lower().endswith(".toml")


def read_project(file: Path, *, base: str | None = None, baseline: Path | None = None) -> list[ProjectPage]:
    """Every page, with the file's top-level keys as its defaults. `base` and `baseline` replace the file's own."""
    shared = _table(_parsed(file), str(file), banned=_PAGE_ONLY)
    if shared.get("format", FORMAT) > FORMAT:
        raise InputError(f"{file} has format {shared['format']}, which needs a newer vflow-live. Upgrade it.")
    if not shared.get("page"):
        raise InputError(f"{file} lists no pages. {_EXAMPLE}")
    folder = file.resolve().parent
    baselines = baseline.resolve() if baseline else folder / shared.get("baseline", "baselines")
    base = str(Path(base).resolve()) if base and Path(base).is_dir() else base or shared.get("base")
    pages: dict[str, ProjectPage] = {}
    for number, entry in enumerate(shared["page"], start=1):
        where = f"{file}, page {number}"
        own = _table({"target": entry} if isinstance(entry, str) else entry, where, banned=_TOP_ONLY)
        try:
            page = _page(own, shared, folder, base, baselines)
            if "name" not in own and page.job == "check" and not page.baseline.exists():
                old = _name_of(_LEFT_OUT_OF_OLD_NAMES.sub(r"\1", own["target"].strip()))
                if old.lower() not in pages and (baselines / old).is_dir():
                    page = replace(page, name=old, baseline=baselines / old)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        if pages.setdefault(page.name.lower(), page) is not page:
            raise InputError(f"{where}: another page is already called {page.name!r}. Give one of them its own name.")
    try:
        _refuse_strays(shared, {page.job for page in pages.values()}, "no page has that job")
        Settings.of(shared)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    return list(pages.values())


def _refuse_strays(keys: Mapping[str, Any], jobs: set[str], fact: str) -> None:
    """A key that none of these jobs takes would have no effect."""
    for key in keys:
        takers = [job for job, taken in JOBS.items() if key in taken]
        if takers and jobs.isdisjoint(takers):
            wanted = " or ".join(f'"{job}"' for job in takers)
            raise InputError(f"{key!r} is for job = {wanted}, and {fact}. Set the job, or take the key out.")


def folder_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", unicodedata.normalize("NFC", text)).strip("-.")[:100]


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file, limit=MAX_BYTES, if_larger="Split it into several projects."))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not TOML ({error}). {_EXAMPLE}") from error


def _table(given: object, where: str, banned: set[str]) -> dict[str, Any]:
    """A table with its keys in their one spelling, and their types checked."""
    if not isinstance(given, dict):
        raise InputError(f"{where} is not a table. {_EXAMPLE}")
    table: dict[str, Any] = {}
    for spelt, value in given.items():
        key = spelt.lower().replace("-", "_")
        key = _ALIASES.get(key, key)
        if key not in _TYPES:
            near = difflib.get_close_matches(key, _TYPES, n=1)
            advice = f"Did you mean {near[0]!r}?" if near else f"Use {', '.join(sorted(_TYPES.keys() - banned))}."
            raise InputError(f"{where} has the unknown key {spelt!r}. {advice}")
        if key in banned:
            place = "above the first [[page]]" if key in _TOP_ONLY else "under a [[page]]"
            raise InputError(f"{where}: {spelt!r} belongs {place}.")
        if key in table:
            raise InputError(f"{where} sets {key!r} twice. Keep one.")
        if not isinstance(value, _TYPES[key]):
            wanted = {list: "a list", str: "text in quotes", bool: "true or false"}.get(_TYPES[key][0], "a number")
            raise InputError(f"{where}: {spelt!r} must be {wanted}." + (f" {_EXAMPLE}" if key == "page" else ""))
        table[key] = [value] if key in _LISTS and isinstance(value, str) else value
        if key in ("hide", "click", "allow") and not all(isinstance(each, str) for each in table[key]):
            raise InputError(f"{where}: {spelt!r} must be a list of {'addresses' if key == 'allow' else 'selectors'}.")
    return table


def _page(own: dict[str, Any], shared: dict[str, Any], folder: Path, base: str | None, baselines: Path) -> ProjectPage:
    if not (target := own.get("target", "").strip()):
        raise InputError(f"It has no target. {_EXAMPLE}")
    keys: dict[str, Any] = shared | own
    keys |= {key: [*shared[key], *own[key]] for key in _ADDED_UP if key in shared and key in own}
    keys |= {key: folder / Path(keys[key]).expanduser() for key in _FILES if key in keys}
    if (job := keys.get("job", "check").strip().lower()) not in JOBS:
        raise InputError(f"The job cannot be {job!r}. Choose from: {', '.join(JOBS)}.")
    _refuse_strays(own, {job}, f'its job is "{job}"')
    located = _located(target, base, folder)
    if not (name := folder_name(own.get("name") or name_for(target))):
        raise InputError("Its name has no letter or digit. Give it one such as checkout.")
    page = ProjectPage(
        name=name,
        target=located,
        job=job,
        viewports=devices(keys.get("viewport")),
        access=Access(**{key: keys[key] for key in ("hide", "click", "allow", "storage_state") if key in keys}),
        baseline=baselines / name,
        options={key: keys[key] for key in JOBS[job] if key in keys},
    )
    # A mistake on the last page should not wait for the others to be done.
    if job == "check":
        _ = page.settings
    else:
        Settings.of(page.options)
        Request.of({**page.options, "structure": None})
    return page


def _located(target: str, base: str | None, folder: Path) -> str:
    if "://" in target:
        return checked(target)
    if base and not (folder / base).exists() and (site := web_address(base)):
        return f"{site.rstrip('/')}/{target.lstrip('/')}"
    path = folder / base / target.lstrip("/") if base else folder / Path(target).expanduser()
    return str(path) if base or path.exists() else web_address(target) or str(path)


def name_for(target: str) -> str:
    """From the address without its host, so that one baseline serves a laptop, staging and production."""
    distinct = without_tokens(target, lambda token: f"{zlib.crc32(token.encode()) % 16**4:04x}")
    return _name_of(without_secrets(distinct))


def _name_of(address: str) -> str:
    parts = urlsplit(address)
    path = re.sub(r"(^|/)index\.html?$|\.html?$", "", parts.path)
    return folder_name(f"{path} {parts.query} {parts.fragment}") or "home"
