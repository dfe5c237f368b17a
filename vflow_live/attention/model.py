"""A trained attention model, and the file that holds it."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vflow_live.attention import scorer
from vflow_live.attention.chain import Chain
from vflow_live.attention.cues import OWN, Cues
from vflow_live.attention.features import COLUMNS, Indices, pair_features
from vflow_live.attention.forest import DEPTH, TREES, Forest
from vflow_live.attention.scene import Scene
from vflow_live.base.arrays import Floats, Image
from vflow_live.base.errors import InputError
from vflow_live.base.files import reading

FORMAT = 2
BUNDLED = Path(__file__).with_name("websaliency.npz")
RESAMPLES = 20
"""How many more times the next-look model is fitted, each time to a bootstrap sample of the pages."""

_FORMS = {1: scorer.Form(paces=(1,), wandering=0, skips_blanks=False), 2: scorer.Form()}
"""For each format of a model file."""
_CUES_OF_FORMAT_1 = 25
_MAX_BYTES = 20_000_000
_FOREST_PARTS = {"columns": np.uint8, "thresholds": np.float32, "leaves": np.float16}
_ARRAYS: dict[str, tuple[tuple[int, ...], type]] = {
    **{name: ((1 + RESAMPLES, *shape), np.float32) for name, shape in scorer.SHAPES.items()},
    **{
        f"{forest}_{part}": ((TREES, 2**DEPTH), kind)
        for forest in ("order", "transition")
        for part, kind in _FOREST_PARTS.items()
    },
}
"""The shape and type of each array in a model file, which is a NumPy .npz archive with one more entry, `about`."""


@dataclass(frozen=True)
class Origin:
    """What a model was trained on."""

    study: str
    pages: list[str]
    """The fingerprint of each screenshot, so that the model is never scored on them."""


def fingerprint(image: Image) -> str:
    return hashlib.sha256(np.ascontiguousarray(image).data).hexdigest()[:16]


class Model:
    """The next-look model and the paper's two forests."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], origin: Origin, version: int = FORMAT) -> None:
        self.origin = origin
        self._version = version
        self._form = _FORMS[version]
        self._arrays = arrays
        self._fits = {name: arrays[name] for name in scorer.SHAPES}

    @classmethod
    def of(cls, fits: Sequence[scorer.Parameters], forests: Mapping[str, Forest], origin: Origin) -> "Model":
        """From the fit to all pages, followed by those to each resample."""
        arrays = {name: np.array([weights[name] for weights in fits]) for name in scorer.SHAPES}
        for name, forest in forests.items():
            arrays |= {f"{name}_{part}": array for part, array in vars(forest).items()}
        return cls(arrays, origin)

    def to_bytes(self) -> bytes:
        about = {"format": self._version, "origin": asdict(self.origin)}
        return pack_archive({name: self._arrays[name] for name in _ARRAYS}, about)

    def weights(self, which: int | slice = 0) -> scorer.Parameters:
        """The next-look model's weights: 0 is the fit to all pages, and the rest are the resamples."""
        return {name: array[which] for name, array in self._fits.items()}

    @cached_property
    def forests(self) -> dict[str, Forest]:
        return {
            name: Forest(*(self._arrays[f"{name}_{part}"] for part in _FOREST_PARTS))
            for name in ("order", "transition")
        }

    def see(self, image: Image, boxes: Floats) -> Scene:
        """Measure the boxes (n, 4) of a screenshot."""
        return Scene.measured(image, boxes)

    def chain(self, scene: Scene, looks: float, scrolled: bool = False, resampled: bool = False) -> Chain:
        """A chain for each layout or, if `resampled`, for one layout under the fit to each resample."""
        return scorer.chain(self.weights(slice(1, None) if resampled else 0), self._form, Cues(scene), looks, scrolled)

    def forest_order(self, scene: Scene, sources: Indices, targets: Indices) -> Floats:
        """(B, sources, targets): the paper's p_o."""
        return ask(self.forests["order"], scene, sources, targets)

    def forest_transition(self, scene: Scene, sources: Indices, targets: Indices) -> Floats:
        """(B, sources, targets): the paper's p_t."""
        return ask(self.forests["transition"], scene, sources, targets)


def ask(forest: Forest, scene: Scene, sources: Indices, targets: Indices) -> Floats:
    """A forest's answer for each pair; 0 for a component with itself or with an absent one."""
    sources, targets = np.asarray(sources, int), np.asarray(targets, int)
    parts = scene.in_parts(scene.boxes.shape[1])
    answers = np.concatenate([forest.predict(pair_features(part, sources, targets)) for part in parts])
    return np.asarray(
        answers * (scene.present[:, sources, None] & scene.present[:, None, targets] & (sources[:, None] != targets))
    )


def load_model(path: Path | None = None) -> Model:
    """A file from `vflow train`, checked in full, or else the bundled model."""
    if path is None:
        return _bundled()
    archive, about = _open(Path(path))
    if about["format"] not in list(_FORMS):
        raise InputError(f"{path} was made by another version of vflow. Run `vflow train` again.")
    try:
        arrays = {name: archive[name] for name in _ARRAYS}
        if about["format"] == 1:
            arrays |= {name: _with_later_cues(arrays[name]) for name in ("linear", "hidden")}
        origin = Origin(str(about["origin"]["study"]), [str(page) for page in about["origin"]["pages"]])
    except DAMAGE as error:
        raise _damaged(path) from error
    if not all(_is_sound(name, array) for name, array in arrays.items()):
        raise _damaged(path)
    return Model(arrays, origin, about["format"])


def _with_later_cues(weights: Floats) -> Floats:
    """The cues that format 1 lacked come last, and get no weight."""
    if np.shape(weights)[1] != _CUES_OF_FORMAT_1:
        return weights
    return np.pad(weights, [(0, 0), (0, len(OWN) - _CUES_OF_FORMAT_1), (0, 0)])


def is_model(path: Path) -> bool:
    """Whether the file came from `vflow train`, of any version."""
    try:
        _open(path)
    except InputError:
        return False
    return True


@cache
def _bundled() -> Model:
    archive, about = _open(BUNDLED)
    return Model(archive, Origin(**about["origin"]))


# zipfile raises RuntimeError and NotImplementedError for flipped flag bits; NumPy parses headers as Python literals.
DAMAGE = (
    *(OSError, EOFError, ValueError, LookupError, TypeError, RuntimeError, SyntaxError, MemoryError),
    *(zipfile.BadZipFile, zlib.error),
)


def _open(path: Path) -> tuple[Mapping[str, NDArray[Any]], dict[str, Any]]:
    """The archive, whose arrays are unpacked when asked for, and its description."""
    with reading(f"the model {path}", "Give a file from `vflow train`."), path.open("rb") as file:
        content = file.read(_MAX_BYTES)
    try:
        archive, about = open_archive(content, _MAX_BYTES)
        return archive, {key: about[key] for key in ("format", "origin")}
    except DAMAGE as error:
        raise _damaged(path) from error


def pack_archive(arrays: Mapping[str, Any], about: Mapping[str, Any]) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(content, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    return content.getvalue()


def open_archive(content: bytes, limit: int) -> tuple[Mapping[str, NDArray[Any]], Any]:
    """Arrays that unpack to at most `limit` bytes, and their description. Anything else raises one of DAMAGE."""
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > limit:
        raise ValueError("too large")
    archive = np.load(io.BytesIO(content), allow_pickle=False)
    return archive, json.loads(bytes(archive["about"]))


def _is_sound(name: str, array: object) -> bool:
    if not isinstance(array, np.ndarray) or (array.shape, array.dtype) != _ARRAYS[name]:
        return False
    if name in scorer.SHAPES:
        return bool(np.abs(array).max() <= scorer.MAX_WEIGHT)
    highest = {"columns": len(COLUMNS) - 1, "leaves": 1}.get(name.rpartition("_")[2])
    return bool(np.isfinite(array).all() if highest is None else ((array >= 0) & (array <= highest)).all())


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or is not a vflow model. Make one with `vflow train`, or leave out --model.")
