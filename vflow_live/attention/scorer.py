"""The next-look model: from a scene to a Markov chain."""

import numpy as np

from vflow_live.arrays import Floats
from vflow_live.attention.chain import Chain
from vflow_live.attention.features import box_distances
from vflow_live.attention.scene import Scene


def own_features(scene: Scene) -> Floats:
    box = scene.visible / np.array(scene.size * 2, np.float32)
    x, y = box[..., 0] + box[..., 2] / 2 - 0.5, box[..., 1] + box[..., 3] / 2 - 0.5
    colour = scene.appearance.mean / 50
    sizes = np.log(box[..., 2:] + 0.01)
    return np.stack([sizes[..., 0], sizes[..., 1], x, y, x * x, y * y, np.hypot(colour[..., 1], colour[..., 2])], -1)


def chain(weights: Floats, scene: Scene, looks: int) -> Chain:
    own = own_features(scene) @ weights[:21].reshape(7, 3)
    time = np.arange(looks, dtype=np.float32)[:, None]
    score = own[:, None, :, 0] + np.exp(-time / 2) * own[:, None, :, 1] + (time == 0) * own[:, None, :, 2]
    pull = np.exp(score - score.max(-1, keepdims=True, initial=-99)) * scene.present[:, None]
    pull /= pull.sum(-1, keepdims=True) + 1e-30
    return Chain(
        pull, np.exp(weights[21] * np.sqrt(box_distances(scene))) * (1 - np.eye(own.shape[1], dtype=np.float32))
    )
