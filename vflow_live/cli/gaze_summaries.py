"""What the terminal shows when a `vflow gaze` command is done."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vflow_live.base.numbers import percent
from vflow_live.base.outputs import REPORT
from vflow_live.base.text import in_order
from vflow_live.cli.summaries import closed
from vflow_live.page.components import label

if TYPE_CHECKING:
    from vflow_live.studies.importing import Imported

ResultJson = Mapping[str, Any]


def of_import(imported: Imported, files: Sequence[Path]) -> str:
    result, lines = imported.result, []
    for file, each in zip(files, result["files"], strict=True):
        source = f", detected in {each['samples']:,} samples ({each['lost_samples']:,} lost)" if each["samples"] else ""
        lines.append(
            f"{file}: {each['format']}, {each['fixations']:,} fixations in {each['viewings']} viewing(s){source}"
        )
    if imported.viewers:
        key = ", ".join(f"{label('', name)} is {id}" for name, id in imported.viewers.items())
        lines.append(f"Viewers (the study keeps no names, so note these): {key}")
    if result["flags"]:
        lines.append("Kept and flagged: " + ", ".join(f"{count:,} {flag}" for flag, count in result["flags"].items()))
    if result["pictures_added"]:
        lines.append(f"Pictures: {', '.join(result['pictures_added'])}")
    return closed(lines, result["notes"], f"Study: {result['study']}")


def of_structure(result: ResultJson, out: Path | None) -> str:
    lines = [f"{len(result['groups'])} group(s) of parallel items; items of different groups are in contrast."]
    for group in result["groups"]:
        order = f", sorted by {label('', group['sorted_by'], 60)}" if group["sorted_by"] else ""
        names = [label("item", item["name"], 24) for item in group["items"]]
        listed = in_order(names[:6]) if order else ", ".join(names[:6])
        lines.append(f"  {group['name']}{order}: {listed}{' …' * (len(names) > 6)}")
    pairs = "Pairs of items: " + ", ".join(f"{count} {name}" for name, count in result["pairs"].items())
    return closed(lines, result["notes"], pairs + (f"\nReport: {out / REPORT}" if out else ""))


def of_states(result: ResultJson, out: Path, saved: Path | None) -> str:
    low, high = result["interval"]
    accuracy = click.style(f"{result['accuracy']:.3f}", bold=True)
    lines = [
        f"Accuracy: {accuracy} ({low:.3f} to {high:.3f}) with {result['feature_set']}.",
        f"The first {result['window_s']:g} s of {result['trials']} trials, with each of {result['viewers']} viewers "
        f"left out in turn. Chance is {result['chance']:.3f}.",
        *(f"  {name:<15}{row['accuracy']:.3f}" for name, row in result["feature_sets"].items()),
    ]
    if gain := result["structure_gain"]:
        low, high = gain["interval"]
        lines.append(f"Designed structure {gain['verdict']}: {gain['gain']:+.3f} ({low:+.3f} to {high:+.3f}).")
    lines += [f"Left out: {name} ({reason})." for name, reason in result["left_out"].items()]
    return closed(lines, result["notes"], (f"Model: {saved}\n" if saved else "") + f"Report: {out / REPORT}")


def of_timelines(result: ResultJson, out: Path) -> str:
    lines = ["Predicted states:"]
    for viewer, trials in result["viewers"].items():
        states = [trial["state"] or "too short" for trial in trials]
        lines.append(f"  {viewer}: {', '.join(states[:12])}{' …' * (len(states) > 12)}")
    return closed(lines, result["notes"], f"Timelines: {out / REPORT}")


def of_study(result: ResultJson, out: Path) -> str:
    lines = [f"{result['viewers']} viewer(s), {len(result['pages'])} page(s), {result['fixations']:,} fixations."]
    if parallel := result["structure"].get("parallel"):
        lines.append(
            f"{percent(parallel['share'])} of transitions stay in a group; by chance, {percent(parallel['chance'])}."
        )
    for each in result["paths"]:
        lines.append(in_order(label("box", step["name"]) for step in each["path"]) + f" on {each['image']}")
        lines.append(f"  Observed {'strict ' * result['strict']}match rate: {_rate(each)}")
        if test := each["comparison"]:
            lines.append(f"  In the variant: {_rate(each['variant'])}")
            lines.append(f"  {test['verdict'].capitalize()} (Fisher's exact test, p = {test['p_value']:.2g}).")
    if test := result["t_test"]:
        means = f"{percent(test['before'])} → {percent(test['after'])}"
        lines.append(f"Over all paths: {means}; t({test['df']}) = {test['t']:.2f}, p = {test['p_value']:.2g}.")
    return closed(lines, result["notes"], f"Report: {out / REPORT}")


def _rate(each: ResultJson) -> str:
    low, high = map(percent, each["interval"])
    observed = click.style(percent(each["observed"]), bold=True)
    return f"{observed} ({low} to {high}) of {each['viewers']} viewers; predicted {percent(each['predicted'])}."
