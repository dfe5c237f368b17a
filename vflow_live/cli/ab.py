"""The commands of an A/B test: variants, ab plan, ab export, ab analyze and apply."""

import math
from pathlib import Path
from typing import Any

import click

import vflow_live
from vflow_live.ab import folder
from vflow_live.base.files import claim
from vflow_live.base.outputs import RESULT, SET_ASIDE
from vflow_live.cli import options, pages
from vflow_live.cli.numbers import as_listed
from vflow_live.cli.summaries import by_viewport, closed
from vflow_live.measure.invocation import offered

_NEXT_STEP = {
    "snippet": "Paste snippet.html into the page's <head>, or serve snippet.js from there without async or defer.",
    "growthbook": "Create a string feature with this key and an experiment on these values, and paste growthbook.html "
    "into the page's <head>. On a paid plan, growthbook.json is a visual experiment to use in its place.",
    "posthog": "Create the experiment with this key and these variants, and paste posthog.html after posthog.init().",
}


def weights(default: str = "equal") -> options.Decorator:
    help = f"Shares of the visitors, the control's first, or as control=2,a=1.  [default: {default}]"
    return click.option("--weights", metavar="W,W,...", help=help)


class Share(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """3% or 0.03. A bare 3 could be either of 3% and 300%."""

    name = "percent"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or (number >= 1 and not text.endswith("%")):
            self.fail(
                f"{text!r} is unclear. Write a percentage, such as 3.5%, or a fraction, such as 0.035.", param, ctx
            )
        return number / 100 if text.endswith("%") else number


@click.command()
@click.argument("target")
@options.path
@click.option(
    "--count", type=click.IntRange(1, len(folder.STYLESHEETS)), default=3, show_default=True, help="How many."
)
@pages.search
@options.components
@options.access
@options.model
@options.out
@options.as_json
def variants(target: str, count: int, out: Path, as_json: bool, **given: Any) -> None:
    """Write several stylesheets that differ in approach, for an A/B test.

    TARGET is a URL, an HTML file or a folder.

    Example: vflow variants index.html --path h1 --path .price --path .buy --count 3
    """
    claim(out, [*list(folder.STYLESHEETS.values())[:count], "report.html", "result.json"])
    found = vflow_live.variants(target, count=count, progress=options.progress, **as_listed(target, out, given))
    result = folder.save_variants(found, out, count)
    lines = []
    for file, variant in zip(folder.STYLESHEETS.values(), found, strict=False):
        lines += [
            f"{out / file}, {variant.optimization.approach}:",
            *(f"  {line}" for line in by_viewport(variant.optimization)),
        ]
    notes = dict.fromkeys([*(note for each in found for note in each.optimization.shared_notes), *result["notes"]])
    options.finish(result, closed(lines, [*notes], f"Report: {out / 'report.html'}"), as_json)


@click.command()
@click.argument("stylesheet", type=Path, metavar="VARIANT.css")
@click.argument("page", type=Path, metavar="PAGE.html")
@click.option("--undo", is_flag=True, help="Take the applied variant out again.")
@click.option("--href", metavar="URL", help="Link this address, where you publish the stylesheet yourself.")
@options.as_json
def apply(stylesheet: Path, page: Path, undo: bool, href: str | None, as_json: bool) -> None:
    """Link a variant into a static page, changing nothing else.

    Example: vflow apply vflow-out/variant-a.css site/index.html
    """
    from vflow_live.ab import applying

    done = applying.undo(page) if undo else applying.apply(stylesheet, page, href=href)
    if undo:
        summary = f"Took {done.href} out of {page}." if done.changed else f"{page} has no variant to take out."
    else:
        summary = f"Linked {done.href} into {page}." if done.changed else f"{page} already links {done.href}."
        summary += f" Publish {done.copy} with it." if done.copy else ""
    result = {"page": str(page), "changed": done.changed, "href": done.href, "copy": done.copy and str(done.copy)}
    options.finish({"format": folder.FORMAT, "kind": "apply"} | result, summary, as_json)


@click.group()
def ab() -> None:
    """Plan, export and analyze an A/B test on real visitors."""


@ab.command()
@click.option("--base-rate", type=Share(), required=True, help="The share of visitors who convert today.")
@click.option("--lift", type=Share(), required=True, help="The smallest relative lift worth finding.")
@click.option("--daily-visitors", type=float, metavar="N", help="New visitors who enter the test each day.")
@click.option("--variants", type=int, default=1, show_default=True, help="Variants, not counting the control.")
@weights()
@click.option("--power", type=Share(), default="80%", show_default=True, help="The chance of finding that lift.")
@options.as_json
def plan(as_json: bool, **given: Any) -> None:
    """Say how many visitors and days a test needs.

    Example: vflow ab plan --base-rate 3% --lift 10% --daily-visitors 5000
    """
    from vflow_live.ab import planning

    found = planning.plan(**given)
    split = ", ".join(f"{name} {visitors:,}" for name, visitors in found.visitors_per_variant.items())
    change = f"{100 * found.base_rate:.4g}% to {100 * found.base_rate * (1 + found.lift):.4g}%"
    lines = [
        f"To find a lift from {change} with a chance of at least {100 * found.power:.4g}%:",
        f"  {click.style(f'{found.visitors:,} visitors', bold=True)} ({split})",
        f"  {click.style(_days(found.days), bold=True)}" if found.days else "  Give --daily-visitors for the days.",
        "You may run `vflow ab analyze` every day and stop at its verdict, which often comes sooner.",
        f"Reading the p-value just once, at the end, would take {found.fixed_horizon_visitors:,} visitors.",
    ]
    notes = ["Weekdays and weekends differ: run for a full week all the same."] if found.days and found.days < 7 else []
    options.finish(found.to_dict(), closed(lines, notes), as_json)


@ab.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--to", type=click.Choice(list(_NEXT_STEP), case_sensitive=False), required=True, help="What runs it.")
@click.option("--name", help="The experiment's key.  [default: from the stylesheets and weights]")
@weights()
@click.option("--url", "urls", multiple=True, metavar="PATTERN", help="A page under test, such as '/products/*'.")
@click.option("--goal-click", metavar="CSS", help="Snippet: a click on this is a conversion.")
@click.option("--goal-url", "goal_urls", multiple=True, metavar="PATTERN", help="Snippet: so is reaching this page.")
@click.option("--without", multiple=True, metavar="VARIANT", help="Leave this variant out of the test.")
@options.access
@options.out
@options.as_json
def export(directory: Path, to: str, out: Path, as_json: bool, **given: Any) -> None:
    """Write the files that run a test.

    DIR is the folder of `vflow variants`, `optimize` or `compare`. The page is opened only to look for --goal-click.

    Example: vflow ab export vflow-out --to snippet --url /pricing --goal-click .buy
    """
    from vflow_live.ab import exporting

    result = exporting.export(directory, to, out, **given)
    split = ", ".join(f"{variant['name']} {100 * variant['weight']:.3g}%" for variant in result["variants"])
    where = "every page that loads it" if result["urls"] == ["*"] else ", ".join(result["urls"])
    lines = [
        f"Experiment {click.style(result['experiment'], bold=True)}: {split}",
        f"Runs on {where}." + ("" if given["urls"] else " Choose other pages with --url."),
        _NEXT_STEP[to],
    ]
    if (earlier := directory / SET_ASIDE["variants"][RESULT]).is_file() and earlier != folder.result_file(directory):
        lines.append(f"This is the folder’s latest result. For the variants made before it, export {earlier}.")
    if to == "snippet" and not (given["goal_click"] or given["goal_urls"]):
        lines.append("Call vflow.goal() when a visitor converts, or export with --goal-click or --goal-url.")
    lines.append(f"The variants are kept in {result['tested']}, to ship the winner from.")
    lines.append(f"Once you have results, run: {offered('ab analyze', 'results.csv', options={'--out': out})}")
    lines.append("Once the script is in the page, these previews show each variant and count nothing:")
    lines += [f"  {link}" for link in result["previews"].values()]
    options.finish(result, closed(lines, result["notes"], f"Files: {', '.join(result['files'])}"), as_json)


@ab.command()
@click.argument("results", type=Path, metavar="RESULTS.csv")
@click.option("--control", metavar="NAME", help="The control, unless it is named control, original or baseline.")
@weights("as exported, else equal")
@click.option("--experiment", metavar="NAME", help="Which experiment, if the file has several.")
@click.option("--goal", metavar="NAME", help="Which goal, if the file has several.")
@click.option("--lift", type=Share(), help="The smallest relative lift worth waiting for.  [default: 2%]")
@options.out
@options.as_json
def analyze(results: Path, out: Path, as_json: bool, **given: Any) -> None:
    """Say whether a variant has won. Safe to run every day.

    RESULTS.csv has totals (variant, visitors, conversions), a row per visitor (variant, converted), or the snippet's
    events (event, variant, visitor).

    Example: vflow ab analyze results.csv
    """
    from vflow_live.ab import analysis
    from vflow_live.ab.report import COLUMNS, cells

    found = analysis.analyze(results, exports=out, **given)
    found.save(out)
    rows = [COLUMNS, *map(cells, found.variants)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows]
    lines += ["", click.style(found.verdict, bold=True)]
    if step := found.step:
        lines += [f"Next: {step.title}. {step.about}".strip(), *[f"  {step.command}"] * bool(step.command)]
    options.finish(found.to_dict(), closed(lines, found.notes, f"Report: {out / 'analysis.html'}"), as_json)


def _days(days: int) -> str:
    return f"{days:,} day{'s' if days > 1 else ''}"
