"""The commands that work on real gaze: import, structure, states and report."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import vflow_live
from vflow_live.base.errors import InputError
from vflow_live.base.files import claim, to_json, write_atomically, write_outputs
from vflow_live.base.outputs import REPORT, RESULT
from vflow_live.browser.access import Access
from vflow_live.cli import gaze_summaries, options

if TYPE_CHECKING:
    from vflow_live.studies.stimuli import Stimulus

_reading = options.together(
    click.option("--skip", multiple=True, metavar="FLAG", help="Leave out fixations with this flag: short, long."),
    click.option("--group-by", multiple=True, metavar="COLUMN", help="Groups the boxes.  [default: group]"),
    click.option("--sort-by", multiple=True, metavar="COLUMN", help="Sorts them within a group.  [default: rank]"),
)


@click.group()
def gaze() -> None:
    """Import eye tracking, and analyse it against a page's designed structure."""


@gaze.command("import")
@click.argument("files", nargs=-1, type=Path, metavar="[FILE]...")
@click.option("--out", type=Path, required=True, metavar="STUDY", help="The study folder to start or add to.")
@click.option("--image", "pictures", multiple=True, type=Path, metavar="FILE", help="A picture, or a folder of them.")
@click.option("--page", metavar="TARGET", help="A live page as the stimulus, with its components and structure.")
@click.option("--full-page", is_flag=True, help="Take all of that page, for viewers who scrolled.")
@click.option("--stimulus", metavar="NAME", help="Which stimulus the picture shows, or the name to give the only one.")
@click.option("--viewer", metavar="NAME", help="Who was recorded.  [default: as the file says, else its name]")
@click.option("--new-viewers", is_flag=True, help="They are none of those whom another computer added to the study.")
@click.option("--task", metavar="NAME", help="The viewers' task or state.")
@click.option("--screen", metavar="WxH", help="The screen's pixels, for positions from 0 to 1.")
@click.option("--offset", metavar="X,Y", help="The page's top left corner on the screen.")
@click.option("--scale", metavar="S", help="Screen pixels for each pixel of the page; or across,down.")
@click.option("--scroll", metavar="Y|FILE", help="How far the page was scrolled, or a CSV log of t_ms, scroll_y.")
@click.option("--time-unit", type=click.Choice(["s", "ms", "us"]), help="For times whose heading names no unit.")
@click.option("--eye", type=click.Choice(["left", "right"]), help="For EyeLink.  [default: the better tracked]")
@options.viewport
@options.components
@options.access
@options.as_json
def import_(files: tuple[Path, ...], out: Path, access: Access, as_json: bool, **given: Any) -> None:
    """Write a study from the exports of an eye tracker, or add to one.

    FILE is from Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink (ASC) or jsPsych with WebGazer, or is a CSV file with
    t_ms, x and y. With no FILE, the stimulus is added to recordings that were imported before.

    Example: vflow gaze import exports/*.tsv --image home.png --task browse --out study
    """
    from vflow_live.studies.importing import Choices, import_files
    from vflow_live.studies.placing import Placement, numbers
    from vflow_live.studies.recordings import Hints

    screen = numbers("--screen", given["screen"], "1920x1080", above=0) if given["screen"] else None
    placement, page = None, None
    if given["offset"] or given["scale"]:
        offset = numbers("--offset", given["offset"] or "0,0", "0,120")
        placement = Placement(offset, numbers("--scale", given["scale"] or "1", "1.5", (1, 2), above=0))
    if given["page"]:
        page = _live_page(given, access)
    elif any(given[name] for name in ("viewport", "regions", "structure", "full_page")):
        raise InputError("--viewport, --region, --structure and --full-page are for a live page. Give it with --page.")
    chosen = {name: given[name] for name in ("viewer", "new_viewers", "task", "stimulus", "scroll", "pictures")}
    hints = Hints(screen, given["time_unit"], given["eye"])
    imported = import_files(files, out, Choices(hints, placement=placement, page=page, **chosen))
    options.finish(imported.result, gaze_summaries.of_import(imported, files), as_json)


def _live_page(given: Mapping[str, Any], access: Access) -> Stimulus:
    from vflow_live.browser.loader import opened
    from vflow_live.gaze import live
    from vflow_live.measure.devices import one_device
    from vflow_live.measure.request import Request

    request = Request.checked((), regions=given["regions"], structure=given["structure"])
    with opened(given["page"], one_device(given["viewport"]), access) as loader:
        page = (live.whole_page if given["full_page"] else live.first_screen)(loader, request)
    for note in loader.notes:
        options.remark(note)
    return page


@gaze.command()
@click.argument("target")
@options.viewport
@options.components
@options.access
@click.option("--out", type=Path, metavar="DIR", help="Also write a report that draws the structure.")
@options.as_json
def structure(target: str, out: Path | None, as_json: bool, **given: Any) -> None:
    """Show a page's designed structure: which items are parallel, in contrast or in order.

    TARGET is a URL, an HTML file or a folder.

    Example: vflow gaze structure catalog.html --out structure
    """
    if out:
        claim(out, [REPORT, RESULT])
    inspection = vflow_live.inspect(target, **given).inspection
    from vflow_live.gaze.designed import described
    from vflow_live.report.inspection import inspection_report

    result = described(inspection)
    if out:
        report = inspection_report(inspection, structure_only=True)
        write_outputs(out, {REPORT: report, RESULT: to_json(result)})
    options.finish(result, gaze_summaries.of_structure(result, out), as_json)


@gaze.command()
@click.argument("study", type=Path)
@click.option("--window", type=float, metavar="SECONDS", help="How much of each trial is used.  [default: 15]")
@click.option("--save", type=Path, metavar="FILE", help="Also write the model, fitted to the whole study.")
@click.option("--model", type=Path, metavar="FILE", help="Label the study with a saved model, and train nothing.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="For the forests.")
@_reading
@options.out
@options.as_json
def states(
    study: Path, window: float | None, save: Path | None, model: Path | None, out: Path, as_json: bool, **given: Any
) -> None:
    """Estimate each viewer's task or state from their gaze, and score the estimate.

    The study's task column holds the states. Each viewer is scored by a forest that learned from the others.

    Example: vflow gaze states study --save states.npz
    """
    from vflow_live.gaze.report import states_report
    from vflow_live.gaze.state_model import load_state_model
    from vflow_live.gaze.trials import Reading, read_trials

    if model and (save or window is not None):
        raise InputError("A saved model has its window, and is not trained again. Leave out --window and --save.")
    if window is not None and not 0 < window < 1e6:
        raise InputError(f"The window cannot be {window:g} seconds. Give a length such as --window 15.")
    if save and (save.exists() or save.is_symlink()):
        try:
            load_state_model(save)
        except InputError as error:
            raise InputError(f"{save} exists and is not a model of viewer states. Choose another file.") from error
    saved = load_state_model(model) if model else None
    trials, notes = read_trials(study, Reading(given["skip"], given["group_by"], given["sort_by"]))
    claim(out, [REPORT, RESULT])
    if saved:
        result = saved.label(trials)
    else:
        from vflow_live.gaze.states import WINDOW_S, Estimation

        estimation = Estimation(trials, window or WINDOW_S, given["seed"])
        if save:
            write_atomically(save, estimation.model().to_bytes())
        result = estimation.scores(options.progress)
    result["notes"] = notes + result["notes"]
    write_outputs(out, {REPORT: states_report(result, str(study)), RESULT: to_json(result)})
    summary = gaze_summaries.of_timelines(result, out) if saved else gaze_summaries.of_states(result, out, save)
    options.finish(result, summary, as_json)


@gaze.command()
@click.argument("study", type=Path)
@click.argument("variant", type=Path, required=False)
@click.option("--path", multiple=True, metavar="BOX", help="A box of the path, by number or name. Repeat it, in order.")
@click.option("--variant-path", multiple=True, metavar="BOX", help="The same path in VARIANT, if names do not tell.")
@click.option("--paths", "cases", type=Path, metavar="FILE", help="Several paths: a CSV file with image and path.")
@click.option("--image", "images", multiple=True, metavar="NAME", help="Report only on this page of the study.")
@click.option("--task", metavar="NAME", help="Use only the trials with this task.")
@options.strict
@_reading
@options.model
@options.out
@options.as_json
def report(study: Path, variant: Path | None, out: Path, as_json: bool, **given: Any) -> None:
    """Show where a study's viewers looked, and how many followed a path.

    With VARIANT, a second study of the edited page, it tests whether more did there.

    Example: vflow gaze report original variant --path 3 --path 0 --path 7
    """
    from vflow_live.gaze import report as pages
    from vflow_live.gaze.paths import Case, read_cases
    from vflow_live.gaze.reporting import study_report
    from vflow_live.gaze.trials import Reading

    cases: list[Case] = [(None, given["path"])] if given["path"] else []
    cases += read_cases(given["cases"]) if given["cases"] else []
    reading = Reading(given["skip"], given["group_by"], given["sort_by"], given["task"])
    folders = [study, variant] if variant else [study]
    found = study_report(
        folders, reading, given["images"], cases, given["variant_path"], given["model"], given["strict"]
    )
    write_outputs(out, {REPORT: pages.study_report(found, out), RESULT: to_json(found.result)})
    options.finish(found.result, gaze_summaries.of_study(found.result, out), as_json)
