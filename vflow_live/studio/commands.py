"""The command that does on the command line what the panel did in the tab."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from vflow_live.browser.device import Device
from vflow_live.measure.devices import PRESETS
from vflow_live.measure.invocation import Invocation, repeated
from vflow_live.measure.live_page import region_name
from vflow_live.studio.link import UsersTab
from vflow_live.studio.marks import Job, Mark, Visit, regions_of
from vflow_live.studio.screens import Scan

VARIANTS = 4
"""How many variants Try another searches for."""


def target_of(url: str, served: Mapping[str, str]) -> str:
    """What to call a page. Files are served on a port that changes, so `served` holds what the user called them."""
    here = urlsplit(url)
    fragment = here.fragment and f"#{here.fragment}"
    for address, given in served.items():
        first = urlsplit(address)
        if here[:2] != first[:2]:
            continue
        if here.path == first.path:
            return given + fragment
        file = Path(url2pathname(urlsplit(given).path) if given.startswith("file:") else given).expanduser()
        way = posixpath.relpath(unquote(here.path), posixpath.dirname(unquote(first.path)))
        page = file.resolve()
        found = os.path.normpath((page if page.is_dir() else page.parent) / way)
        return (found if file.is_absolute() else os.path.relpath(found)) + fragment
    return url


def command_for(job: Job, target: str, tab: UsersTab, scan: Scan) -> str:
    """`scan` is of the first screen, whose numbers name what no selector can."""
    words = [*repeated("--path", _named(job.visit.path, scan)), *repeated("--lock", _named(job.locks, scan))]
    words += repeated("--separate", _named(job.separate, scan))
    words += ["--first"] * job.first + ["--strength", job.strength] * (job.strength != "normal")
    invocation = _invocation(job.visit, target, tab)
    if job.several:
        return invocation.command("variants", "--count", VARIANTS, *words)
    return invocation.command("optimize", *words)


def compare_command(visit: Visit, target: str, tab: UsersTab, scan: Scan) -> str:
    """For the stylesheet that the panel downloads."""
    path = repeated("--path", _named(visit.path, scan))
    return _invocation(visit, target, tab).command("compare", "--css", "variant.css", *path)


def _invocation(visit: Visit, target: str, tab: UsersTab) -> Invocation:
    start, devices = visit.start.selector if visit.start else None, [_by_its_preset(tab.device)]
    return Invocation(target, devices, tab.access, regions_of(visit.path), strict=tab.strict, start=start)


def _named(marks: Sequence[Mark], scan: Scan) -> list[object]:
    return [mark.selector or _without_a_selector(mark, scan) for mark in marks]


def _without_a_selector(mark: Mark, scan: Scan) -> object:
    """No CSS reaches into a shadow root. Words do, unless others have the same."""
    if mark.region:
        return region_name(mark.region)
    words = re.search("“(.*?)…?”", mark.name)
    namesakes = [each for each in scan.drawing["components"] if each["name"] == mark.name]
    if (number := scan.number_of(mark, ())) is not None and (not words or len(namesakes) > 1):
        return number
    return f"text={words[1]}" if words and mark.name.startswith("“") else mark.name


def _by_its_preset(device: Device) -> Device:
    return replace(device, name=next((name for name, own in PRESETS.items() if own == device.name), device.name))
