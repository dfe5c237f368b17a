"""A study that is being added to. Nothing is written until all of an import is known to fit."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd

from vflow_live.base.errors import InputError
from vflow_live.base.files import PICTURE_SUFFIXES
from vflow_live.page import images
from vflow_live.page.segment import segment
from vflow_live.studies.folder import (
    BOXES,
    COLUMNS,
    FIXATIONS,
    NO_PICTURE,
    fixations_csv,
    read_boxes,
    read_fixations,
    to_csv,
)
from vflow_live.studies.history import HISTORY, read_history
from vflow_live.studies.recordings import Pair
from vflow_live.studies.stimuli import Stimulus, key
from vflow_live.studies.transaction import replace_files
from vflow_live.studies.viewers import Viewers

SHORT_MS, LONG_MS = 60, 2000


class Draft:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.fixations = _existing_fixations(path)
        self.new_pictures: dict[str, Stimulus] = {}
        self.history = read_history(path, self.fixations)
        self.viewers = Viewers(self.history, set(self.fixations["viewer"]))
        self._sizes: dict[str, Pair] = {}
        found = (file.name for file in sorted((path / "images").glob("*")) if file.suffix.lower() in PICTURE_SUFFIXES)
        self._names = {key(name): name for name in (*found, *self.fixations["image"].unique())}

    @property
    def images(self) -> list[str]:
        return list(self._names.values())

    def image(self, name: str) -> str:
        """The study's spelling of an image's name."""
        return self._names.setdefault(key(name), name)

    def size(self, image: str) -> Pair | None:
        """The width and height of an image's picture, if there is one."""
        if image not in self._sizes and (self.path / "images" / image).exists():
            height, width = images.read(self.path / "images" / image).shape[:2]
            self._sizes[image] = (width, height)
        return self._sizes.get(image)

    def add_picture(self, image: str, stimulus: Stimulus) -> None:
        file = self.path / "images" / image
        if image in self.new_pictures:
            raise InputError(f"Two pictures were given for {image}. Give one.")
        if file.exists() and file.read_bytes() != stimulus.content(file.suffix):
            raise InputError(
                f"{file} exists and shows something else. Leave out --image and --page to use it, "
                "or give this stimulus another name with --stimulus."
            )
        self.new_pictures[image] = stimulus
        self._sizes[image] = (stimulus.picture.shape[1], stimulus.picture.shape[0])

    def append(self, viewings: list[pd.DataFrame]) -> None:
        parts = [part for part in (self.fixations, *viewings) if len(part)]
        self.fixations = pd.concat(parts, ignore_index=True) if parts else self.fixations

    def flag(self, names: set[str]) -> None:
        """Mark the odd fixations on these images, beside any flags of the study's own."""
        rows = self.fixations[self.fixations["image"].isin(names)]
        sizes = {name: self.size(name) or (np.nan, np.nan) for name in names}
        size = np.array([sizes[name] for name in rows["image"]]).reshape(-1, 2)
        points = rows[["x", "y"]].to_numpy(float)
        odd = {
            "lost": np.isnan(points).any(1),
            "short": rows["duration_ms"].to_numpy() < SHORT_MS,
            "long": rows["duration_ms"].to_numpy() > LONG_MS,
            "off-page": ((points < 0) | (points > size)).any(1) & ~np.isnan(size[:, 0]),
            NO_PICTURE: np.isnan(size[:, 0]),
        }
        self.fixations.loc[rows.index, "flags"] = [
            " ".join([*(word for word in old.split() if word not in odd), *itertools.compress(odd, new)])
            for old, new in zip(rows["flags"].fillna(""), zip(*odd.values(), strict=True), strict=True)
        ]

    def save(self) -> None:
        files = {f"images/{name}": each.content(Path(name).suffix) for name, each in self.new_pictures.items()}
        if (boxes := self._boxes()) is not None:
            files[BOXES] = to_csv(boxes)
        self.save_history(files | {FIXATIONS: fixations_csv(self.fixations)})
        (self.path / "images").mkdir(exist_ok=True)

    def save_history(self, beside: dict[str, bytes]) -> None:
        self.viewers.save_key()
        replace_files(self.path, {HISTORY: self.history.to_json().encode(errors="replace")} | beside)

    def _boxes(self) -> pd.DataFrame | None:
        """The new boxes.csv, if it changes. Once one picture has boxes all need them, so the others are segmented."""
        parts = [] if (stored := read_boxes(self.path)) is None else [stored]
        if not parts and not any(stimulus.boxes is not None for stimulus in self.new_pictures.values()):
            return None
        had, boxed = len(parts), {name for part in parts for name in part["image"]}
        for name in self.fixations["image"].unique().tolist() + list(self.new_pictures):
            if name not in boxed and self.size(name):
                boxed.add(name)
                new = self.new_pictures.get(name)
                own = new.boxes if new else None
                if own is None:
                    found = segment(new.picture if new else images.read(self.path / "images" / name))
                    whole = [(0, 0, *self._sizes[name])]
                    own = pd.DataFrame(found if len(found) else whole, columns=["x", "y", "w", "h"])
                parts.append(own.assign(image=name)[["image", *own.columns]])
        return pd.concat(parts, ignore_index=True) if len(parts) > had else None


def _existing_fixations(path: Path) -> pd.DataFrame:
    if not (path / FIXATIONS).exists():
        return pd.DataFrame(columns=COLUMNS)
    return read_fixations(path).replace({"trial": {"": "1"}})
