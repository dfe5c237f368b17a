"""The whole of `vflow gaze report`: one study, or an original beside its variant."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vflow_live.attention.model import Model, load_model
from vflow_live.base.errors import InputError
from vflow_live.gaze import paths
from vflow_live.gaze.findings import PageFindings, by_page, compliance
from vflow_live.gaze.paths import Case, Followed
from vflow_live.gaze.trials import Reading, read_trials
from vflow_live.measure.request import Selector
from vflow_live.studies.stimuli import key, listed

FORMAT = 1


@dataclass(frozen=True)
class StudyReport:
    result: dict[str, Any]
    studies: list[list[PageFindings]]
    """The pages of the study and, if there is one, of the variant."""
    followed: list[Followed]
    reading: Reading
    model: Model
    model_file: Path | None


def study_report(
    folders: Sequence[Path],
    reading: Reading,
    images: Sequence[str] = (),
    cases: Sequence[Case] = (),
    variant_path: Sequence[Selector] = (),
    model: Path | None = None,
    strict: bool = False,
) -> StudyReport:
    if len(folders) == 2 and not cases:
        raise InputError("Two studies are compared on a path. Give its components in order, each with its own --path.")
    if variant_path and (len(folders) < 2 or len(cases) != 1 or len(variant_path) != len(cases[0][1])):
        raise InputError("--variant-path takes a second study, and as many components as --path.")
    loaded, studies, notes = load_model(model), [], []
    for folder in folders:
        trials, own = read_trials(folder, reading)
        studies.append(by_page(trials))
        notes += [f"{folder}: {note}" if len(folders) > 1 else note for note in own]
    sole = all(len(pages) == 1 for pages in studies)

    def counterpart(found: PageFindings) -> PageFindings:
        return studies[1][0] if sole else _page(studies[1], found.page.name, folders[1])

    if images:
        studies[0] = list(dict.fromkeys(_page(studies[0], name, folders[0]) for name in images))
        studies[1:] = [[counterpart(found) for found in studies[0]] for _ in studies[1:]]
    followed: list[Followed] = []
    results: list[dict[str, Any]] = []
    for image, steps in cases:
        found = _page(studies[0], image, folders[0])
        followed.append(before := Followed(found, paths.resolve(found.page, steps), loaded, strict))
        results.append(before.to_dict() | {"variant": None, "comparison": None})
        if len(studies) == 2:
            other = counterpart(found)
            if variant_path:
                path = paths.resolve(other.page, variant_path)
            else:
                path = paths.carried_over(before.path, found.page, other.page)
            followed.append(after := Followed(other, path, loaded, strict))
            results[-1] |= {"variant": after.to_dict(), "comparison": paths.compare(before, after)}
    if any(len(each.trials) < len(each.found.trials) for each in followed):
        notes.append("Match rates count each viewer's first trial on the page. --task chooses another.")
    if empty := sum(not len(trial.seen) for pages in studies for found in pages for trial in found.trials):
        notes.append(f"Trials with no usable fixation are left out of every share: {empty:,}.")
    if bare := {found.page.name for pages in studies for found in pages if not found.page.file}:
        notes.append(f"There is no picture of {listed(bare)}. Add it with `vflow gaze import --image`.")
    compared = [each for each in results if each["variant"]]
    described = [_described(folder, pages) for folder, pages in zip(folders, studies, strict=True)]
    result = {
        "format": FORMAT,
        "kind": "gaze report",
        "strict": strict,
        **described[0],
        "variant": described[1] if described[1:] else None,
    }
    over_paths = paths.t_test(
        [each["observed"] for each in compared], [each["variant"]["observed"] for each in compared]
    )
    return StudyReport(
        result | {"paths": results, "t_test": over_paths, "notes": notes}, studies, followed, reading, loaded, model
    )


def _described(folder: Path, pages: list[PageFindings]) -> dict[str, Any]:
    trials = [trial for found in pages for trial in found.trials]
    return {
        "study": str(folder),
        "viewers": len({trial.viewer for trial in trials}),
        "trials": len(trials),
        "fixations": sum(len(trial.seen) for trial in trials),
        "structure": compliance(trials),
        "pages": [found.to_dict() for found in pages],
    }


def _page(pages: list[PageFindings], name: str | None, folder: Path) -> PageFindings:
    fitting = [found for found in pages if name is None or key(found.page.name) == key(name)]
    if len(fitting) != 1:
        problem = f"has no image {name!r}" if name else "has several images"
        raise InputError(f"{folder} {problem}. Choose with --image: {listed(found.page.name for found in pages)}.")
    return fitting[0]
