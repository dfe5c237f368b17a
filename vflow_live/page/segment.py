"""Finding components in a screenshot."""

import cv2
import numpy as np

from vflow_live.arrays import Floats, Image


def segment(image: Image) -> Floats:
    """The boxes (n, 4) of what stands out from the background, in reading order."""
    edges = cv2.Canny(image, 60, 140)
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((5, 11), np.uint8))
    boxes = cv2.connectedComponentsWithStats(joined)[2][1:, :4].astype(float)
    boxes = boxes[(boxes[:, 2] >= 10) & (boxes[:, 3] >= 8)]
    return boxes[np.lexsort((boxes[:, 0], boxes[:, 1]))]
