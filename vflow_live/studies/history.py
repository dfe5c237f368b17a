"""What a study remembers of its imports, to know a viewer or a recording again and to place gaze later."""

import json
import re
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import pandas as pd

from vflow_live.base.errors import InputError
from vflow_live.base.files import to_json
from vflow_live.studies.folder import VIEWING, label
from vflow_live.studies.placing import Placement
from vflow_live.studies.recordings import Frame
from vflow_live.studies.stimuli import key

FORMAT = 2
HISTORY = ".vflow-imports.json"
NO_KEY = ""
"""Format 1 hashed the names with its salt alone."""


@dataclass
class ImportedViewing:
    image: str
    viewer: str
    task: str
    trial: str
    checksum: str
    frame: Frame
    placed: bool
    """Whether its coordinates are the page's already. If not, they are mapped when the picture comes."""
    scroll: list[list[float]] | None = None
    """Until then, the scroll position that each fixation's coordinates include."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Its values in the columns of VIEWING."""
        return self.image, self.viewer, self.task, self.trial


@dataclass
class ImportHistory:
    salt: str
    viewers: dict[str, dict[str, str]]
    """By the name of the key that they were made with: the neutral id for the hash of each viewer's name."""
    placements: dict[str, Placement]
    """The last --offset and --scale that were given for each image."""
    viewings: list[ImportedViewing]

    def to_json(self) -> str:
        stored = asdict(self, dict_factory=lambda fields: {k: v for k, v in fields if (k, v) != ("scroll", None)})
        return to_json({"format": FORMAT} | stored)


def read_history(folder: Path, fixations: pd.DataFrame) -> ImportHistory:
    """With names spelled as in `fixations`, and without the viewings that were since removed from there."""
    if not (file := folder / HISTORY).exists():
        return ImportHistory(secrets.token_hex(16), {}, {}, [])
    present = set(fixations[VIEWING].itertuples(index=False, name=None))
    images = {key(name): name for name in fixations["image"].unique()}
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] not in (1, FORMAT):
            raise ValueError("another format")
        by_key = {NO_KEY: stored["viewers"]} if stored["format"] == 1 else stored["viewers"]
        viewers = {name: dict(ids) for name, ids in by_key.items()}
        if not all(re.fullmatch("[0-9a-f]{0,16}", name) for name in viewers):
            raise ValueError("a key's name is part of a path")
        placements = {images.get(key(name), name): Placement(**each) for name, each in stored["placements"].items()}
        listed = (ImportedViewing(**each | {"frame": Frame(**each["frame"])}) for each in stored["viewings"])
        spelled = (replace(each, image=images.get(key(each.image), ""), task=label(each.task)) for each in listed)
        viewings = [each for each in spelled if each.labels in present]
        return ImportHistory(str(stored["salt"]), viewers, placements, viewings)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{file} is damaged or from another version. Delete it; viewers then get new ids.") from error
