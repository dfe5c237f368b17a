"""`check`. It starts the browser first, and imports the numerical libraries while the page loads."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from vflow_live.base.errors import InputError, NoBrowser, VflowError
from vflow_live.base.progress import Listener, Progress, silent
from vflow_live.base.urls import without_secrets
from vflow_live.browser.access import Access
from vflow_live.browser.device import DESKTOP, Device
from vflow_live.browser.loader import Repeatable, Target, opened, reusing
from vflow_live.browser.locators import selectors_of
from vflow_live.browser.session import Browsers
from vflow_live.measure.devices import devices
from vflow_live.measure.invocation import Invocation, spelt
from vflow_live.measure.request import Request
from vflow_live.project.check_settings import CheckOptions, CheckSettings
from vflow_live.project.file import ProjectPage, is_project, read_project
from vflow_live.regression.rerun import NeedsRecording, Rerun, rerun_of

if TYPE_CHECKING:
    from vflow_live.measure.devices import Viewport
    from vflow_live.regression.findings import Outcome
    from vflow_live.regression.result import Check


def check(
    target: Target,
    baseline: Path | str | None = None,
    *,
    update: bool = False,
    viewport: Viewport | Sequence[Viewport] | None = None,
    access: Access | None = None,
    base: str | None = None,
    pages: Sequence[str] = (),
    progress: Listener = silent,
    **options: Unpack[CheckOptions],
) -> Check:
    """Compare a URL, an HTML file, a folder, a sync Playwright Page, or the pages of a project file, with baselines.

    The result is false if a check failed. With `update`, the baselines are recorded or approved instead.
    A page of a project that cannot be checked is among the result's `errors`, and the others are still checked.
    `base` and `pages` are for a project file, whose other settings the arguments replace. See docs/regression.md.
    """
    chosen, access = devices(viewport), access or Access()

    def rerun(outcomes: Sequence[Outcome]) -> Rerun | None:
        if not isinstance(target, str | Path):
            return None
        place = spelt({"--baseline": baseline, "--base": without_secrets(base or "")})
        project = is_project(target)
        place += ["--viewport", "desktop"] if project and chosen == [DESKTOP] else []  # it replaces the project's
        invocation = Invocation(str(target), chosen, access, model=options.get("model"))
        invocation = invocation.asking(Request.of(options))
        names = [pages] if isinstance(pages, str) else pages
        return rerun_of(invocation, place, options, outcomes, names if project else None)

    with contextlib.closing(Browsers()) as browsers, _offering(lambda: rerun([])):
        if is_project(target):
            outcomes: list[Outcome] = []
            errors: list[VflowError] = []
            for page in _chosen(
                read_project(Path(target), base=base, baseline=Path(baseline) if baseline else None), pages
            ):
                progress(Progress("page", f"Checking {page.name}"))
                outcomes += _despite_errors(overridden(page, chosen, access, options), browsers, update, errors)
            if errors and len(outcomes) == 1:
                raise errors[0]
        elif base or pages:
            raise InputError("--base and --page are for a project file. Leave them out.")
        elif not baseline:
            raise InputError("Name the folder for this page's baselines with --baseline DIR.")
        else:
            settings = CheckSettings.checked(options)
            outcomes = list(_outcomes(None, target, chosen, access, Path(baseline), settings, browsers, update))
    from vflow_live.regression.result import Check

    return Check(outcomes, rerun(outcomes))


@contextlib.contextmanager
def _offering(rerun: Callable[[], Rerun | None]) -> Iterator[None]:
    """The error for a missing baseline carries the command that records one."""
    try:
        yield
    except NeedsRecording as error:
        error.rerun = rerun()
        raise


def _despite_errors(page: ProjectPage, browsers: Browsers, update: bool, errors: list[VflowError]) -> Iterator[Outcome]:
    """A page that cannot be checked must not hide what is wrong with the others. Adds to `errors`."""
    for device in page.viewports or [DESKTOP]:
        try:
            yield from check_page(replace(page, viewports=[device]), browsers, update=update)
        except NoBrowser:
            raise
        except VflowError as error:
            from vflow_live.regression.findings import Outcome

            errors.append(type(error)(f"{page.name}: {error}"))
            target, recordable = without_secrets(page.target), isinstance(error, NeedsRecording)
            yield Outcome.of_error(page.name, target, device.size, str(error), recordable)


def check_page(page: ProjectPage, browsers: Browsers, *, update: bool = False) -> list[Outcome]:
    """A page of a project at each of its viewports. The outcomes are plain data."""
    arguments = page.target, page.viewports, page.access, page.baseline, page.settings
    return list(_outcomes(page.name, *arguments, browsers, update))


def _outcomes(
    name: str | None,
    target: Target,
    chosen: Sequence[Device],
    access: Access,
    root: Path,
    settings: CheckSettings,
    browsers: Browsers,
    update: bool,
) -> Iterator[Outcome]:
    wanted: Sequence[Device | None] = chosen
    for device in wanted or [None]:
        try:
            with reusing(browsers), opened(target, device, access, Repeatable(settings.clock)) as loader:
                from vflow_live.regression.checking import Checking

                checking = Checking(name, loader, root, settings)
                outcome = checking.record() if update else checking.verify()
        except VflowError:
            browsers.close()  # it may be hung, or still be loading the page
            raise
        yield outcome


def _chosen(pages: list[ProjectPage], names: Sequence[str]) -> list[ProjectPage]:
    checked = {page.name.lower(): page for page in pages if page.job == "check"}
    if not checked:
        raise InputError('No page of the project has job = "check". Run the others with `vflow batch`.')
    names = [names] if isinstance(names, str) else names
    if unknown := [name for name in names if name.lower() not in checked]:
        raise InputError(f"The project has no page to check called {unknown[0]!r}. It has: {', '.join(checked)}.")
    return [checked[name] for name in dict.fromkeys(map(str.lower, names))] or list(checked.values())


def overridden(page: ProjectPage, chosen: list[Device], access: Access, options: CheckOptions) -> ProjectPage:
    """A page of a project, with the options of the command line over its own."""
    own, masks = page.access, options.get("mask", ())
    access = replace(
        access,
        hide=[*own.hide, *access.hide],
        click=[*own.click, *access.click],
        allow=[*own.allow, *access.allow],
        storage_state=access.storage_state or own.storage_state,
    )
    masks = [*page.options.get("mask", ()), *selectors_of(masks)]
    return replace(
        page, viewports=chosen or page.viewports, access=access, options={**page.options, **options, "mask": masks}
    )
