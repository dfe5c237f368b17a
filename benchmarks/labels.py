"""Whether each edit's label is what leaving it out costs, on a new load of the page for every set of edits.

python -m benchmarks.labels [NAME ...] [--set tuning|held-back] [--goal GOAL] [--viewport desktop|phone]
"""

import statistics
from collections.abc import Iterator

import click

import vflow_live
from benchmarks import corpus
from benchmarks.judge import judging
from benchmarks.lift import GOALS, SETS, VIEWPORTS, Case, cases
from vflow_live.attention.model import load_model
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers
from vflow_live.measure.devices import devices
from vflow_live.rules.strength import STRENGTHS


def rate_with(case: Case, url: str, css: str) -> float:
    with judging(url, case.path, devices(case.viewport)[0], load_model(), STRENGTHS["normal"]) as judge:
        return judge.score(css, 0).after


def labels(case: Case) -> Iterator[tuple[float, float]]:
    """Of each edit: as given, and as measured."""
    with corpus.serve(case.page) as url:
        edits = vflow_live.optimize(url, case.path, viewport=case.viewport).edits
        whole = rate_with(case, url, "".join(edit.css for edit in edits)) if edits else 0
        for edit in edits:
            yield edit.lift, whole / rate_with(case, url, "".join(other.css for other in edits if other is not edit))


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--set", "sets", multiple=True, type=click.Choice(list(SETS)), default=list(SETS))
@click.option("--goal", "goals", multiple=True, type=click.Choice(GOALS), default=GOALS)
@click.option("--viewport", "viewports", multiple=True, type=click.Choice(VIEWPORTS), default=VIEWPORTS)
def main(names: list[str], sets: list[str], goals: list[str], viewports: list[str]) -> None:
    pages = [page for page in corpus.pages(names, having="goals") if page["held_back"] in map(SETS.get, sets)]
    pairs: list[tuple[float, float]] = []
    with reusing(browsers := Browsers()):
        for case in cases(pages, goals, viewports):
            pairs += (own := list(labels(case)))
            print(f"{case.name:<40}" + "  ".join(f"{given:.3f} {real:.3f}" for given, real in own), flush=True)
    browsers.close()
    errors = [abs(given / real - 1) for given, real in pairs]
    print(f"{len(pairs)} edits: off by a median of {statistics.median(errors):.2%}, and at most {max(errors):.2%}")
    print(f"{sum(real <= 1 for _, real in pairs)} add nothing")


if __name__ == "__main__":
    main()
