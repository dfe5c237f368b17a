"""The page that an export is for: the links that preview its variants, and whether its goal is on it."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from vflow_live.base.errors import InputError, VflowError
from vflow_live.base.urls import web_address, without_secrets
from vflow_live.browser.access import Access


def address(target: str, urls: Sequence[str]) -> str:
    """The first whole address among the --url patterns, or else the page that the variants were made on."""
    is_file = "://" not in target and Path(target).exists()  # A folder may be named like a host.
    made_on = None if is_file else web_address(target)
    for pattern in (url.strip() for url in urls if "*" not in url):
        if whole := web_address(pattern) or (made_on and urljoin(made_on, pattern)):
            return whole
    return made_on or target


def preview_links(page: str, variants: Iterable[str]) -> dict[str, str]:
    """For a file that is not where it was, only the query."""
    if "://" not in page:
        file = Path(page, "index.html") if Path(page).is_dir() else Path(page)
        page = file.resolve().as_uri() if file.is_file() else ""
    parts = urlsplit(without_secrets(page))
    kept = [pair for pair in parts.query.split("&") if pair and not pair.startswith("vflow=")]
    return {name: parts._replace(query="&".join([*kept, f"vflow={name}"])).geturl() for name in variants}


def goal_notes(page: str, selector: str, access: Access) -> list[str]:
    """A selector that matches nothing is no error, since the goal may be on a later page."""
    from vflow_live.browser.loader import opened

    subject, shown = f"--goal-click {selector!r}", without_secrets(page)
    try:
        with opened(page, None, access) as loader:
            tab = loader.tab()
            # The snippet's own first step, with which it would give up for every visitor.
            reply = tab.send("Runtime.evaluate", {"expression": f"void document.querySelector({json.dumps(selector)})"})
            is_valid = "exceptionDetails" not in reply
            found = is_valid and bool(tab.find(selector))
    except VflowError as error:
        return [f"{subject} was not checked, since {shown} could not be opened. {error}"]
    if not is_valid:
        raise InputError(f"{subject} is not a CSS selector that browsers know. Give one such as .buy.")
    if found:
        return []
    return [
        f"{subject} matches nothing on {shown}, so no click there will count. Correct it, unless the element "
        "appears later or is on another page that loads the snippet."
    ]
