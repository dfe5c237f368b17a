"""The whole of `vflow gaze import`: tracker files and stimuli into a study folder."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vflow_live.base.errors import InputError
from vflow_live.base.shell import shell
from vflow_live.page import images
from vflow_live.studies import stimuli
from vflow_live.studies.draft import Draft
from vflow_live.studies.folder import FIXATIONS, NO_PICTURE, VIEWING, label
from vflow_live.studies.history import ImportedViewing
from vflow_live.studies.placing import Placement, Scrolling, implied
from vflow_live.studies.recordings import BETWEEN, Export, Hints, Recording
from vflow_live.studies.stimuli import Stimulus, key, listed
from vflow_live.studies.trackers import read_export
from vflow_live.studies.transaction import locked

FORMAT = 1
_EXPORT_ENDING = re.compile(r"[-_ ]*(all[-_ ]gaze|fixations|all-data|fixation-data|data export)$", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    hints: Hints = field(default_factory=Hints)
    viewer: str | None = None
    new_viewers: bool = False
    task: str | None = None
    stimulus: str | None = None
    placement: Placement | None = None
    scroll: str | None = None
    pictures: Sequence[Path] = ()
    page: Stimulus | None = None


@dataclass(frozen=True)
class Imported:
    result: dict[str, Any]
    viewers: dict[str, str]
    """Each name with its neutral id. It is for the terminal, and is written nowhere."""


def import_files(files: Sequence[Path], out: Path, choices: Choices) -> Imported:
    """Add the recordings in `files`, and any stimulus, to the study at `out`: everything or, on an error, nothing."""
    if not files and not choices.pictures and not choices.page:
        raise InputError("There is nothing to import. Give tracker files, or a stimulus with --image or --page.")
    if not files and not (out / FIXATIONS).exists():
        raise InputError(f"{out} has no recordings to add a stimulus to. Give tracker files too.")
    if not files and choices.scroll:
        raise InputError("--scroll applies to recordings as they are imported. Give it together with their files.")
    exports = [read_export(file, choices.hints) for file in files]
    with locked(out):
        return _Import(Draft(out), choices).run(exports)


class _Import:
    def __init__(self, folder: Draft, choices: Choices) -> None:
        self._folder = folder
        self._choices = choices
        self._scrolling = Scrolling(choices.scroll) if choices.scroll else None
        self._notes: list[str] = []
        self._viewers: dict[str, str] = {}
        self._held = set(folder.fixations[VIEWING].itertuples(index=False, name=None))
        self._touched: set[str] = set()

    def run(self, exports: list[Export]) -> Imported:
        folder, before = self._folder, len(self._folder.fixations)
        named = [self._named(export) for export in exports]
        self._add_stimuli({image for each in named for image in each.values()})
        self._place_earlier(only_stimuli=not exports)
        self._identify(exports, named)
        viewings = [self._add(export, names) for export, names in zip(exports, named, strict=True)]
        folder.append([rows for each in viewings for rows in each])
        folder.flag(self._touched)
        self._check_on_page(before if exports else 0)
        if self._touched:
            folder.save()
        elif folder.viewers.is_changed:
            folder.save_history({})
        added = folder.fixations.iloc[before:]
        flags = Counter(word for words in added["flags"] for word in words.split() if word != NO_PICTURE)
        if bare := [name for name in added["image"].unique() if not folder.size(name) and key(name) != BETWEEN]:
            self._notes.append(
                f"No picture yet for {listed(bare)}, so training leaves those fixations out. "
                f"Add one with: vflow gaze import {shell(['--out', folder.path])} --stimulus NAME --image FILE"
            )
        result = {
            "format": FORMAT,
            "kind": "gaze import",
            "study": str(folder.path),
            "files": [
                {"format": each.format, "viewings": len(own), "fixations": sum(map(len, own))}
                | {"samples": each.samples, "lost_samples": each.lost}
                for each, own in zip(exports, viewings, strict=True)
            ],
            "fixations": len(added),
            "viewers": added["viewer"].unique().tolist(),
            "images": sorted(self._touched),
            "pictures_added": list(folder.new_pictures),
            "flags": dict(flags),
            "notes": list(dict.fromkeys(self._notes)),
        }
        return Imported(result, self._viewers)

    def _named(self, export: Export) -> dict[str, str]:
        """The study's image for each stimulus of a file."""
        choices = self._choices
        shown = list(dict.fromkeys(recording.stimulus for recording in export.recordings))
        names = stimuli.file_names(shown)
        real = [stimulus for stimulus in shown if stimulus != BETWEEN]
        if choices.stimulus and key(choices.stimulus) not in map(key, names.values()):
            if len(real) > 1:
                raise InputError(f"{export.path} has no stimulus {choices.stimulus!r}, but: {listed(names.values())}.")
            names[(real or shown)[0]] = stimuli.file_name(choices.stimulus)
        elif "" in names and len(choices.pictures) == 1 and not choices.pictures[0].is_dir():
            names[""] = stimuli.file_name(choices.stimulus or choices.pictures[0].name)
        return {stimulus: self._folder.image(name) for stimulus, name in names.items()}

    def _add_stimuli(self, incoming: set[str]) -> None:
        folder, choices = self._folder, self._choices
        known = incoming or set(folder.images)
        given = [Stimulus(f.name, images.read(f), f) for f in stimuli.picture_files(choices.pictures, known)]
        given += [choices.page] if choices.page else []
        if choices.stimulus and len(given) > 1:
            raise InputError("--stimulus names one stimulus, so give one --image or --page with it.")
        by_key = {key(name): name for name in known}
        candidates = [name for name in known if key(name) != BETWEEN and (incoming or not folder.size(name))]
        for stimulus in given:
            image = by_key.get(key(choices.stimulus or stimulus.name))
            if not image and not choices.stimulus and len(given) == len(candidates) == 1:
                image = candidates[0]
            if not image:
                raise InputError(
                    f"It is unclear which stimulus {choices.stimulus or stimulus.name} is. "
                    f"Give --stimulus with one of: {listed(known)}."
                )
            folder.add_picture(image, stimulus)
            self._touched.add(image)

    def _placement(self, viewing: ImportedViewing) -> Placement | None:
        """As given now, or as given before for this image, or as the picture's size implies; None until it comes."""
        folder, given = self._folder, self._choices.placement
        pictured = folder.new_pictures
        if given and (not pictured or viewing.image in pictured):
            folder.history.placements[viewing.image] = given
            return given
        if earlier := folder.history.placements.get(viewing.image):
            self._notes.append(f"The offset and scale that were given before for {viewing.image} are used again.")
            return earlier
        size = folder.size(viewing.image)
        return implied(viewing.frame, size, viewing.image) if size else None

    def _place_earlier(self, only_stimuli: bool) -> None:
        """Map the recordings that were waiting for their picture."""
        rows = self._folder.fixations
        viewings = [viewing for viewing in self._folder.history.viewings if viewing.image in self._folder.new_pictures]
        waiting = [viewing for viewing in viewings if not viewing.placed]
        if only_stimuli and self._choices.placement and not waiting:
            raise InputError("The recordings are in page pixels already, and stay so. Leave out --offset and --scale.")
        where = rows.groupby(VIEWING).indices if waiting else {}
        for viewing in waiting:
            own, placement = rows.index[where[viewing.labels]], self._placement(viewing) or Placement()
            scroll = np.array(viewing.scroll or [[0, 0]]).take(rows.loc[own, "order"].to_numpy(int), 0, mode="clip")
            on_screen = rows.loc[own, ["x", "y"]].to_numpy(float) - scroll
            rows.loc[own, ["x", "y"]] = (placement.apply(on_screen) + scroll).round(2)
            viewing.placed, viewing.scroll = True, None

    def _identify(self, exports: list[Export], named: list[dict[str, str]]) -> None:
        """Give each name its id. A viewer who was named on another computer is known by a recording, or by the id."""
        choices, viewers = self._choices, self._folder.viewers
        strangers = viewers.strangers
        theirs = {(e.checksum, e.image): e.viewer for e in self._folder.history.viewings if e.viewer in strangers}
        names: dict[str, str | None] = {}
        for export, image in zip(exports, named, strict=True):
            if choices.viewer and len({recording.viewer for recording in export.recordings}) > 1:
                raise InputError(f"{export.path} holds several viewers, so --viewer cannot name them. Leave it out.")
            for recording in export.recordings:
                name, is_shown = self._viewer_name(export, recording), recording.stimulus != BETWEEN
                twin = theirs.get((_checksum(recording), image[recording.stimulus])) if is_shown else None
                names[name] = names.get(name) or twin
        if choices.viewer and choices.viewer in strangers:
            self._viewers[choices.viewer] = choices.viewer
            return
        for name in [name for name, twin in names.items() if twin and not viewers.known(name)]:
            viewers.add(name, names[name])
        unknown = [name for name in names if not viewers.known(name)]
        if unknown and viewers.strangers and not choices.new_viewers:
            raise InputError(
                f"This computer lacks the key to the names of {listed(viewers.strangers)}, so it cannot tell "
                f"whether {unknown[0]!r} is one of them. Copy {listed(map(str, viewers.missing_keys))} from the "
                "computer that imported them. Or give --new-viewers for other people, or --viewer with a viewer's id."
            )
        self._viewers = {name: viewers.known(name) or viewers.add(name) for name in names}

    def _viewer_name(self, export: Export, recording: Recording) -> str:
        return self._choices.viewer or recording.viewer or _EXPORT_ENDING.sub("", export.path.stem) or export.path.stem

    def _add(self, export: Export, names: dict[str, str]) -> list[pd.DataFrame]:
        choices, folder = self._choices, self._folder
        earlier = {(e.checksum, e.image): e for e in folder.history.viewings}
        repeats = {(e.checksum, *e.labels[:3]) for e in folder.history.viewings}
        held_before = {viewing[:3] for viewing in self._held if key(viewing[0]) != BETWEEN}
        added, notes = [], list(export.notes)
        for recording in export.recordings:
            name, checksum = self._viewer_name(export, recording), _checksum(recording)
            viewer = self._viewers[name]
            who = (names[recording.stimulus], viewer, label(choices.task or recording.task))
            if (checksum, *who) in repeats:
                notes.append("What the study holds already was not added again.")
                continue
            if who in held_before and not (choices.viewer or recording.viewer):
                raise InputError(
                    f"The study has another recording of {who[0]} from a file named like {export.path}, which names no "
                    "viewer. Give --viewer: a new name for another person, or "
                    f"{name!r} for a second viewing by the same one."
                )
            if (twin := earlier.get((checksum, who[0]))) and key(who[0]) != BETWEEN:
                notes.append(f"{viewer} has the very same fixations as {twin.viewer} on {who[0]}. Is it a copy?")
            trial = next(str(n) for n in range(1, len(self._held) + 2) if (*who, str(n)) not in self._held)
            viewing = ImportedViewing(*who, trial, checksum, recording.frame, placed=False)
            added.append(self._rows(viewing, replace(recording, viewer=name)))
        self._notes += [f"{export.path.name}: {note}" for note in dict.fromkeys(notes)]
        return added

    def _rows(self, viewing: ImportedViewing, recording: Recording) -> pd.DataFrame:
        start, duration = recording.fixations[:, :2].T
        scroll = recording.scroll
        if self._scrolling and key(viewing.image) != BETWEEN:
            if scroll is not None:
                raise InputError("The recordings have their own scroll column. Leave out --scroll.")
            scroll = self._scrolling.at(recording.fixations, recording.viewer, recording.stimulus or viewing.image)
        placement = self._placement(viewing)
        points = (placement or Placement()).apply(recording.fixations[:, 2:]) + (0 if scroll is None else scroll)
        viewing.placed = placement is not None
        viewing.scroll = None if viewing.placed or scroll is None else scroll.tolist()
        self._folder.history.viewings.append(viewing)
        self._held.add(viewing.labels)
        self._touched.add(viewing.image)
        values = {"order": np.arange(len(start)), "x": points[:, 0], "y": points[:, 1]}
        values |= {"t_ms": start, "duration_ms": duration}
        return pd.DataFrame(dict(zip(VIEWING, viewing.labels, strict=True)) | values).round(2).assign(flags="")

    def _check_on_page(self, first_row: int) -> None:
        """A picture that most fixations miss is the wrong one, or in the wrong place."""
        rows = self._folder.fixations.iloc[first_row:]
        rows = rows[rows["image"].isin(self._touched)]
        for image, share in rows["flags"].str.contains("off-page").groupby(rows["image"]).mean().items():
            advice = "Check the picture, --offset, --scale and --scroll; a scrolled page needs all of it pictured."
            if share > 0.5 and image in self._folder.new_pictures:
                raise InputError(f"{share:.0%} of the fixations on {image} would lie off its picture. {advice}")
            if share > 0.2:
                self._notes.append(f"{share:.0%} of the fixations on {image} lie off its picture. {advice}")


def _checksum(recording: Recording) -> str:
    return hashlib.sha256(np.nan_to_num(recording.fixations).round(1).tobytes()).hexdigest()[:24]
