"""The commands that train and score attention models."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from vflow_live.base.errors import InputError
from vflow_live.base.files import write_atomically
from vflow_live.base.numbers import counted
from vflow_live.cli import options

_COLUMNS = {
    "rmse_transition": "RMSE T",
    "rmse_order": "RMSE O",
    "rrs": "RRS",
    "pomr": "POMR",
    "fcmr": "FCMR",
    "path_r": "path r",
}

_study = click.argument("study", type=Path)
_task = click.option("--task", metavar="NAME", help="Use only this viewing condition, from the study's task column.")
_from_bundled = click.option(
    "--from-bundled/--from-scratch",
    default=None,
    help="Whether training starts from the bundled model.  [default: it does for fewer than 100 pages]",
)


@click.command()
@_study
@click.option("--out", type=Path, required=True, metavar="MODEL", help="The model file to write.")
@_task
@_from_bundled
@options.as_json
def train(study: Path, out: Path, task: str | None, from_bundled: bool | None, as_json: bool) -> None:
    """Train an attention model on an eye-tracking study.

    STUDY is a folder with images/, fixations.csv and perhaps boxes.csv, or a .mat file in the layout of Pang et al.

    Example: vflow train my-study --out my-model.npz
    """
    from vflow_live.attention.model import FORMAT, is_model
    from vflow_live.studies.loading import read_study
    from vflow_live.training import train

    recorded = read_study(study, task)
    folder = next(parent for parent in out.absolute().parents if os.path.exists(parent))  # noqa: PTH110
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write to {out}. Choose a place that you can write to.")
    if out.is_symlink() or (out.exists() and not is_model(out)):
        raise InputError(f"{out} exists and is not a vflow model. Move it, or choose another --out file.")
    model, facts = train.train(recorded, options.progress, from_bundled)
    write_atomically(out, model.to_bytes())
    start = ", starting from the bundled model" if facts["from_bundled"] else ""
    amount = f"{counted(facts['pages'], 'page')} and {counted(facts['scanpaths'], 'scanpath')}"
    summary = f"Trained on {amount}{start}.\nUse it with --model {out}"
    options.finish({"format": FORMAT, "model": str(out), **facts}, summary, as_json)


@click.command()
@_study
@options.model
@_task
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Cross-validate: train on the study, N times.")
@click.option("--ablate", is_flag=True, help="Also refit the paper's forests without each of their features.")
@click.option(
    "--viewers",
    type=click.Choice(["people", "per-page"]),
    help="Whether a viewer's name means one person on all pages.  [default: it does, unless each page counts them off]",
)
@_from_bundled
@options.strict
@options.as_json
def evaluate(
    study: Path,
    model: Path | None,
    task: str | None,
    folds: int | None,
    ablate: bool,
    strict: bool,
    viewers: str | None,
    from_bundled: bool | None,
    as_json: bool,
) -> None:
    """Score a model against the viewers of an eye-tracking study.

    It is scored on the test split or, without one, on every page that it was not trained on.

    Example: vflow evaluate my-study --model my-model.npz
    """
    from vflow_live.attention.model import load_model
    from vflow_live.studies.loading import read_study
    from vflow_live.training import evaluation

    if model and folds:
        raise InputError("--folds trains a model on each fold, so it cannot score --model. Give only one of them.")
    chosen = load_model(model)
    recorded = read_study(study, task)
    if viewers:
        recorded = replace(recorded, identifies_viewers=viewers == "people")
    result = evaluation.evaluate(
        recorded, options.progress, chosen, folds=folds, ablate=ablate, strict=strict, from_bundled=from_bundled
    )
    options.finish(result, _summary(result), as_json)


def _summary(result: Mapping[str, Any]) -> str:
    if result["folds"]:
        apart = "pages and viewers" if result["viewers_apart"] else "pages"
        how = f"{result['pages']} pages in {result['folds']} folds, with {apart} kept apart."
    else:
        how = f"{counted(result['pages'], 'page')} that the model was not trained on."
    parts = [result["note"], how, _table(result["methods"])]
    if rates := result["match_rate"]:
        name = "strict " * result["strict"] + "match rate"
        parts.append(f"Mean ten-look {name}: {rates['predicted']:.1%} predicted, {rates['observed']:.1%} observed.")
    if result["ablation"]:
        parts.append(_table(result["ablation"]))
    return "\n\n".join(part for part in parts if part)


def _table(rows: Mapping[str, Mapping[str, float | None]]) -> str:
    width = max(map(len, rows))
    lines = [" " * width + "".join(f"{heading:>8}" for heading in _COLUMNS.values())]
    for name, scores in rows.items():
        cells = ("–" if scores[key] is None else f"{scores[key]:.3f}" for key in _COLUMNS)
        lines.append(name.ljust(width) + "".join(f"{cell:>8}" for cell in cells))
    return "\n".join(lines)
