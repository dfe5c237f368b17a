"""A trained attention model, and the file that holds it."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vflow_live.arrays import Floats, Image
from vflow_live.attention import scorer
from vflow_live.attention.chain import LOOKS, Chain
from vflow_live.attention.features import Indices, pair_features
from vflow_live.attention.forest import Forest
from vflow_live.attention.scene import Scene
from vflow_live.errors import InputError

BUNDLED = Path(__file__).with_name("websaliency.npz")


class Model:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        self._weights = arrays["weights"]

    def see(self, image: Image, boxes: Floats) -> Scene:
        return Scene.measured(image, boxes)

    def chain(self, scene: Scene, looks: int) -> Chain:
        return scorer.chain(self._weights[0], scene, looks)

    def resampled_rates(self, scene: Scene, path: Sequence[int], looks: int) -> Floats:
        return np.array([scorer.chain(w, scene, looks).reached(path)[0, -1] for w in self._weights[1:]])

    def match_rates(self, scene: Scene, path: Sequence[int], looks: int = LOOKS) -> Floats:
        return self.chain(scene, looks).reached(path)[:, -1]

    def first_chances(self, scene: Scene) -> Floats:
        return self.chain(scene, 1).pull[:, 0]

    def forest_order(self, scene: Scene, sources: Indices, targets: Indices) -> Floats:
        return self._ask(self._forests["order"], scene, sources, targets)

    def forest_transition(self, scene: Scene, sources: Indices, targets: Indices) -> Floats:
        return self._ask(self._forests["transition"], scene, sources, targets)

    @cached_property
    def _forests(self) -> dict[str, Forest]:
        parts = ("columns", "thresholds", "leaves")
        return {name: Forest(*(self._arrays[f"{name}_{p}"] for p in parts)) for name in ("order", "transition")}

    def _ask(self, forest: Forest, scene: Scene, sources: Indices, targets: Indices) -> Floats:
        real = scene.present[:, sources, None] & scene.present[:, None, targets] & np.not_equal.outer(sources, targets)
        return forest.predict(pair_features(scene, sources, targets)) * real


def load_model(path: Path | None = None) -> Model:
    if path is None:
        return _bundled()
    try:
        return Model(dict(np.load(io.BytesIO(path.read_bytes()))))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged or is not a model. Make one with `vflow train`.") from error


@cache
def _bundled() -> Model:
    return Model(np.load(io.BytesIO(BUNDLED.read_bytes())))
