"""Variants as the files that run a test: a snippet of our own, or an experiment for GrowthBook or PostHog."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import soupsieve

from vflow_live.ab import folder as folders
from vflow_live.ab import splits, targeting, tested, tested_page
from vflow_live.ab.bundling import bundle
from vflow_live.ab.weights import Split, shares, whole_percents
from vflow_live.base.errors import InputError
from vflow_live.base.files import to_json, write_outputs
from vflow_live.base.urls import without_secrets
from vflow_live.browser.access import Access

FORMAT = 1


@dataclass(frozen=True)
class Experiment:
    name: str
    stylesheets: dict[str, str]
    shares: dict[str, float]
    """Both by variant, with the control first."""
    urls: Sequence[str]
    goal_click: str | None
    goal_urls: Sequence[str]


def export(
    folder: Path | str,
    to: str,
    out: Path | str,
    *,
    name: str | None = None,
    weights: Split = None,
    urls: Sequence[str] = (),
    goal_click: str | None = None,
    goal_urls: Sequence[str] = (),
    without: Sequence[str] = (),
    access: Access | None = None,
) -> dict[str, Any]:
    """Write into `out` the files that test the variants in `folder`, and describe them.

    The page is opened, with `access`, only to look for `goal_click`.
    """
    if to not in _WRITERS:
        raise InputError(f"Cannot export to {to!r}. Choose one of: {', '.join(_WRITERS)}.")
    if to != "snippet" and (goal_click or goal_urls):
        raise InputError(f"--goal-click and --goal-url are for --to snippet. Choose the metric in {to} itself.")
    saved = folders.load(Path(folder))
    names = [variant for variant in saved.stylesheets if variant not in without]
    if not names or set(without) - saved.stylesheets.keys():
        raise InputError(f"--without takes some of the variants, but not all: {', '.join(saved.stylesheets)}.")
    stylesheets = {folders.CONTROL: ""} | {variant: saved.stylesheets[variant] for variant in names}
    split = dict(zip(stylesheets, shares(weights, list(stylesheets)), strict=True))
    given, urls = urls, list(urls) or [_default_page(saved.target, to, bool(goal_urls))]
    # Other stylesheets or weights are another experiment, whose visitors must not be mixed with this one's.
    name = name or f"vflow-{hashlib.sha256(to_json([stylesheets, split]).encode()).hexdigest()[:8]}"
    if not re.fullmatch(r"[\w-]{1,100}", name, re.ASCII):
        raise InputError(f"The name {name!r} cannot be an experiment's key. Use up to 100 letters, digits, - and _.")
    if to == "posthog":
        split = _in_whole_percents(split)
    files = _WRITERS[to](Experiment(name, stylesheets, split, urls, _selector(goal_click), goal_urls))
    files |= (intended := splits.record(to, name, split))
    page = tested_page.address(saved.target, given)
    notes = tested_page.goal_notes(page, goal_click, access or Access()) if goal_click else []
    write_outputs(Path(out), files)
    options = {
        "--to": to,
        "--url": [*map(without_secrets, given)],
        "--goal-click": goal_click,
        "--goal-url": [*map(without_secrets, goal_urls)],
        "--without": list(without),
        "--weights": split if weights else {},
    }
    kept = tested.keep(Path(folder), Path(out), name, names, options, intended)
    return {
        "format": FORMAT,
        "kind": "export",
        "to": to,
        "experiment": name,
        "variants": [{"name": variant, "weight": share} for variant, share in split.items()],
        "urls": urls,
        "files": [str(Path(out) / file) for file in files],
        "tested": str(kept),
        "previews": tested_page.preview_links(page, stylesheets),
        "notes": notes,
    }


def _in_whole_percents(split: Mapping[str, float]) -> dict[str, float]:
    if not all(percents := whole_percents(split.values())):
        raise InputError("PostHog shares visitors out in whole percents. Give each variant a weight of at least 1%.")
    return {name: percent / 100 for name, percent in zip(split, percents, strict=True)}


def _default_page(target: str, to: str, has_goal_page: bool) -> str:
    if page := targeting.page_of(target):
        return page
    # GrowthBook runs on every page of a site, and so may a snippet that watches for a goal page. Any other script is
    # put on the very page under test.
    return targeting.likely_page_of(target) if to == "growthbook" or has_goal_page else "*"


def _selector(selector: str | None) -> str | None:
    try:
        if selector is not None:
            soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError) as error:
        raise InputError(f"--goal-click {selector!r} is not a CSS selector. Give one such as .buy.") from error
    return selector


def _snippet(experiment: Experiment) -> dict[str, str]:
    ends = [round(end, 9) for end in accumulate(experiment.shares.values())]
    settings: dict[str, object] = {"ends": list(zip(experiment.shares, ends, strict=True))}
    if experiment.goal_click:
        settings["click"] = experiment.goal_click
    if experiment.goal_urls:
        settings["page"] = targeting.expression(experiment.goal_urls)
    return _script("snippet", experiment, settings)


def _growthbook(experiment: Experiment) -> dict[str, str]:
    """Two SDK payloads: a visual experiment, which paid plans take, and a feature flag for a script to follow."""
    assignment = {
        "key": experiment.name,
        "seed": experiment.name,
        "hashAttribute": "id",
        "hashVersion": 2,
        "coverage": 1,
        "weights": list(experiment.shares.values()),
        "meta": [{"key": name, "name": name} for name in experiment.stylesheets],
    }
    visual = assignment | {
        "changeId": experiment.name,
        "urlPatterns": [
            {"type": "regex", "include": True, "pattern": targeting.expression([url])} for url in experiment.urls
        ],
        "variations": [{"css": css, "domMutations": []} for css in experiment.stylesheets.values()],
    }
    flag = {"defaultValue": folders.CONTROL, "rules": [assignment | {"variations": list(experiment.stylesheets)}]}
    return {
        "growthbook.json": to_json({"format": FORMAT, "features": {}, "experiments": [visual]}),
        **_script("growthbook", experiment, {}),
        "growthbook-flag.json": to_json({"format": FORMAT, "features": {experiment.name: flag}}),
    }


def _posthog(experiment: Experiment) -> dict[str, str]:
    """The stylesheets in a script that follows a flag, and that flag as PostHog's API takes it."""
    percentages = dict(zip(experiment.shares, whole_percents(experiment.shares.values()), strict=True))
    flag = {
        "format": FORMAT,
        "key": experiment.name,
        "name": "Stylesheet variants from vflow-live",
        "active": False,
        "filters": {
            "groups": [{"properties": [], "rollout_percentage": 100}],
            "multivariate": {
                "variants": [{"key": name, "rollout_percentage": share} for name, share in percentages.items()]
            },
        },
    }
    return _script("posthog", experiment, {}) | {"posthog-flag.json": to_json(flag)}


def _script(name: str, experiment: Experiment, settings: Mapping[str, object]) -> dict[str, str]:
    """scripts/NAME.js with its settings and stylesheets: as a file to serve, and as an element to paste."""
    test = {"name": experiment.name, "url": targeting.expression(experiment.urls), **settings}
    script = bundle(name, test, experiment.stylesheets)
    return {f"{name}.js": script, f"{name}.html": f"<script>{script}</script>\n"}


_WRITERS: dict[str, Callable[[Experiment], dict[str, str]]] = {
    "snippet": _snippet,
    "growthbook": _growthbook,
    "posthog": _posthog,
}
