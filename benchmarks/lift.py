"""Predicted lift on the corpus's goals, of today's optimizer and a released one, scored by a model that neither used.

python -m benchmarks.lift [NAME ...] --study STUDY [--released CHECKOUT] [--variants] [--audit] [--pictures DIR]

Each case is kept as it ends, so a run that was interrupted goes on from there. After a change to today's code the cases
run again, with the judge and the released stylesheets from the cache.
"""

import json
import statistics
import time
import traceback
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

import vflow_live
from benchmarks import before_after, corpus, released
from benchmarks.judge import AUDITED, Score, half, judging
from vflow_live.attention.model import load_model
from vflow_live.base.files import write_atomically
from vflow_live.base.numbers import percent
from vflow_live.measure.devices import devices
from vflow_live.page import images
from vflow_live.rules.strength import STRENGTHS
from vflow_live.variant.worth import DOES_WELL

GOALS = "button", "item", "path"
SETS = {"tuning": False, "held-back": True}
VIEWPORTS = "desktop", "phone"


@dataclass(frozen=True)
class Case:
    page: corpus.Page
    goal: str
    viewport: str

    @property
    def name(self) -> str:
        return f"{self.page['name']}-{self.goal}-{self.viewport}"

    @property
    def path(self) -> list[str]:
        return list(self.page["goals"][self.goal])


@dataclass(frozen=True)
class Result:
    steps: int
    today: Score
    released: Score | None = None
    """None for one component, and for a path that it refuses."""
    descriptions: Sequence[str] = ()
    variants: int | None = None
    harm: Sequence[str] | None = None
    """At random widths."""
    seconds: float = 0


@dataclass(frozen=True)
class Run:
    judge: Path
    checkout: Path | None
    strength: str
    objective: str
    variants: bool
    audit: bool
    pictures: Path | None

    def result(self, case: Case) -> Result:
        here = Path(__file__).resolve().parent
        scoring = [(here / name).read_bytes() for name in ("lift.py", "judge.py")]
        code = [released.fingerprint(each) for each in (here.parent, self.checkout) if each]
        file = corpus.CACHE / "lift" / f"{case.name}-{released.digest(code, scoring, self, case)}.json"
        if not file.exists() or (self.pictures and not (self.pictures / f"{case.name}.png").exists()):
            with corpus.serve(case.page) as url:
                write_atomically(file, json.dumps(asdict(self._measure(case, url))))
        kept = json.loads(file.read_bytes())
        return Result(**kept | {key: Score(**kept[key]) for key in ("today", "released") if kept[key]})

    def _measure(self, case: Case, url: str) -> Result:
        (device,), path = devices(case.viewport), case.path
        options: dict[str, Any] = {"viewport": device, "strength": self.strength, "objective": self.objective}
        start = time.perf_counter()
        ours = vflow_live.optimize(url, path, **options)
        seconds = time.perf_counter() - start
        count = len(vflow_live.variants(url, path, 3, **options)) if self.variants else None
        theirs = None
        if self.checkout and len(path) > 1:
            theirs = released.stylesheet(self.checkout, case.page, url, path, device.size)
        with judging(url, path, device, load_model(self.judge), STRENGTHS[self.strength]) as judge:
            scores = judge.score(ours.css, len(ours.edits)), judge.score(*theirs) if theirs else None
            if self.pictures:
                both = before_after.picture(judge.screen, ours.css, [edit.selector for edit in ours.edits])
                write_atomically(self.pictures / f"{case.name}.png", images.encode(both))
                write_atomically(self.pictures / f"{case.name}.css", ours.css)
            harm = judge.audit(ours.css, int(released.digest(case.name), 16)) if self.audit and ours.css else None
        return Result(len(path), *scores, [edit.description for edit in ours.edits], count, harm, seconds)


def halves(folder: Path) -> tuple[Path, Path]:
    """Two models that share no page: one to search with, and the judge."""
    return half(folder, 0), half(folder, 1)


def cases(pages: Sequence[corpus.Page], goals: Sequence[str], viewports: Sequence[str]) -> list[Case]:
    return [
        Case(page, goal, viewport)
        for page in pages
        for viewport in viewports
        for goal in (page["on_phones"] if viewport == "phone" else page["goals"])
        if goal in goals
    ]


def summary(results: Sequence[Result]) -> list[str]:
    def mean(scores: Sequence[Score]) -> float:
        return statistics.geometric_mean(each.lift for each in scores)

    def faults(scores: Sequence[Score]) -> str:
        return (
            f"{len(scores)} cases, {sum(each.lift < 1 for each in scores)} made worse, "
            f"{sum(bool(each.damage) for each in scores)} damaged, {sum(not each.edits for each in scores)} unedited, "
            f"median edits {statistics.median(each.edits for each in scores):g}"
        )

    lines = [f"today: {faults([each.today for each in results])}"]
    if theirs := [each.released for each in results if each.released]:
        ours = mean([each.today for each in results if each.released])
        lines += [
            f"released: {faults(theirs)}",
            f"paths that both take ({len(theirs)}): today {ours:.2f}x, released {mean(theirs):.2f}x, "
            f"ratio {ours / mean(theirs):.2f}",
        ]
    if paths := [each.today for each in results if each.steps > 1]:
        lines.append(f"all paths ({len(paths)}): today {mean(paths):.2f}x")
    if unseen := [each.today for each in results if each.steps == 1 and each.today.before < 0.5]:
        lines.append(f"one component that starts under 50% ({len(unseen)}): today {mean(unseen):.2f}x")
    low = [each.today for each in results if each.today.before < DOES_WELL]
    lines.append(
        f"goals that start under {DOES_WELL:.0%}: {sum(not each.edits for each in low)} of {len(low)} unedited"
    )
    if counts := [each.variants for each in results if each.variants is not None]:
        lines.append(f"three variants: {counts.count(3)} of {len(counts)}, {counts.count(3) / len(counts):.0%}")
    if audited := [each.harm for each in results if each.harm is not None]:
        lines.append(f"harm at any of {AUDITED} random widths: {sum(map(bool, audited))} of {len(audited)}")
    return lines


def _line(case: Case, result: Result) -> str:
    ours = result.today
    rates = f"{percent(ours.before):>7} → {percent(ours.after):<7}"
    line = f"{case.name:<40}{rates}{ours.lift:6.2f}x {ours.edits:2} edits {result.seconds:5.1f} s"
    line += f"  released {result.released.lift:.2f}x" if result.released else ""
    line += f"  {result.variants} variants" if result.variants is not None else ""
    return "\n    ".join([line, *ours.damage, *(result.harm or ())])


def _index(done: Sequence[tuple[Case, Result]]) -> str:
    lines = []
    for case, result in done:
        edits = result.descriptions or ["No edits"]
        lines += [f"{case.name}.png", f"  Goal: {'  →  '.join(case.path)}", *(f"  - {each}" for each in edits), ""]
    return "\n".join(lines)


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--study", type=Path, required=True, help="Gaze to fit the judge to.")
@click.option(
    "--released",
    "checkout",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of the optimizer to compare with. It runs at its defaults.",
)
@click.option("--set", "sets", multiple=True, type=click.Choice(list(SETS)), default=list(SETS))
@click.option("--goal", "goals", multiple=True, type=click.Choice(GOALS), default=GOALS)
@click.option("--viewport", "viewports", multiple=True, type=click.Choice(VIEWPORTS), default=VIEWPORTS)
@click.option("--strength", type=click.Choice(list(STRENGTHS)), default="normal")
@click.option("--objective", default="match")
@click.option("--variants", is_flag=True, help="Also ask for three variants.")
@click.option("--audit", is_flag=True, help="Look for harm at random widths.")
@click.option("--pictures", type=Path, help="Write each case's picture and stylesheet here, and index.txt.")
def main(
    names: list[str], study: Path, sets: list[str], goals: list[str], viewports: list[str], **options: Any
) -> None:
    pages = [page for page in corpus.pages(names, having="goals") if page["held_back"] in map(SETS.get, sets)]
    run, done, failed = Run(half(study, 1), **options), [], []
    for case in cases(pages, goals, viewports):
        try:
            result = run.result(case)
        except Exception:  # the other cases still count
            failed.append(case.name)
            print(f"{case.name} failed\n{traceback.format_exc()}", flush=True)
            continue
        done.append((case, result))
        print(_line(case, result), flush=True)
        if run.pictures:
            write_atomically(run.pictures / "index.txt", _index(done))
    groups = {f"{name} pages": [each for case, each in done if case.page["held_back"] == SETS[name]] for name in sets}
    if len(sets) > 1:
        groups["all pages"] = [each for _, each in done]
    for title, results in groups.items():
        if results:
            print("\n  ".join([f"\n{title}", *summary(results)]))
    if failed:
        raise SystemExit(f"{len(failed)} cases failed and are in no figure: {', '.join(failed)}")


if __name__ == "__main__":
    main()
