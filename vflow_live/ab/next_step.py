"""What to run once a test has been analyzed."""

from collections.abc import Sequence
from pathlib import Path

from vflow_live.ab.statistics import Measured
from vflow_live.ab.tested import Tested
from vflow_live.ab.verdict import Verdict
from vflow_live.base.text import folded
from vflow_live.measure.invocation import offered
from vflow_live.report.shipping import Step, into_source, ways_to_ship


def next_step(said: Verdict, variants: Sequence[Measured], exports: Sequence[Tested], again: str) -> Step:
    """`exports` are those that the results could be of, and `again` is the command that analyzed them."""
    if said.outcome == "withheld":
        return Step("Find the cause, then analyze again", "", again)
    if said.outcome == "undecided":
        if worse := [each.name for each in variants if each.standing == "worse"]:
            return _switching_off(worse, exports)
        return Step("Keep the test running", "Export the results again, and run this as often as you like.", again)
    if said.winner and exports:
        return _shipping(folded(said.winner), exports)
    kept = next(each for each in variants if each.name == (said.winner or each.name))
    title = "Ship the winner, and plan the next test" if said.winner else "Stop this test, and plan the next"
    about = "No export of these variants was found, so ship the stylesheet that the test ran. " * bool(said.winner)
    if not 0 < 1.1 * kept.rate < 1:
        return Step(title, about.strip(), "")
    plan = offered("ab plan", options={"--base-rate": f"{100 * kept.rate:.3g}%", "--lift": "10%"})
    return Step(title, f"{about}This says how many visitors it takes to find a further lift of 10%.", plan)


def _shipping(winner: str, exports: Sequence[Tested]) -> Step:
    export = exports[0]
    if len({each.stylesheets[winner] for each in exports}) > 1:
        folders = ", ".join(str(each.folder) for each in exports)
        about = f"Several designs were exported as {winner}, and the results do not say which ran. Latest first: "
        return Step(
            f"Ship variant {winner} of the test that you ran", f"{about}{folders}. Give one to `vflow patch`.", ""
        )
    if winner in export.edited:
        link = ways_to_ship(export.target, export.folder, export.files[winner])[1]
        return Step(
            f"Link variant {winner} into your page",
            f"It was written or edited by hand, so it ships as a stylesheet. {link.about}",
            link.command,
        )
    step = into_source(export.folder, winner)
    return Step(step.title, f"{step.about} It takes the variant as it was exported.", step.command)


def _switching_off(worse: Sequence[str], exports: Sequence[Tested]) -> Step:
    title = f"Switch off {', '.join(worse)}"
    about = "The others go on as a new experiment, since another split moves visitors between variants."
    if not exports or any(each.stylesheets != exports[0].stylesheets for each in exports):
        return Step(title, about, "")
    export = exports[0]
    without = [*export.options["--without"], *map(folded, worse)]
    weights = [
        f"{name}={share:.6g}" for name, share in export.options.get("--weights", {}).items() if name not in without
    ]
    options = export.options | {
        "--weights": ",".join(weights),
        "--without": without,
        "--out": Path(*export.folder.parts[:-2]),
    }
    return Step(
        title,
        f"{about} Put its script in the place of the old one.",
        offered("ab export", export.folder, options=options),
    )
