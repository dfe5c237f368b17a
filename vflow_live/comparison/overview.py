"""One picture of a comparison: the designs side by side, then the worst problems of each."""

from collections.abc import Sequence

import cv2
import numpy as np

from vflow_live.base.arrays import Image
from vflow_live.comparison.designs import Design, where
from vflow_live.page.components import Box
from vflow_live.report.pictures import stack

_WIDTH, _HEIGHT = 1560, 640
"""Of a row."""
_CAPTION, _GUTTER = 28, 12
_GREY, _RED, _WHITE = (88, 88, 96), (230, 20, 40), (255, 255, 255)
_SCREENS = 3
_SHOWN = 2
"""Problems of each design."""


def overview(designs: Sequence[Design]) -> Image:
    names = ["control", *(design.name for design in designs[1:])]
    panels = [
        _panel(screen.view.screenshot[-_SCREENS * screen.view.screen[1] :], f"{name}, {screen.viewport}")
        for screens in zip(*(design.screens for design in designs), strict=True)
        for name, screen in zip(names, screens, strict=True)
        if screen.view
    ]
    for name, design in zip(names, designs, strict=True):
        for problem in [each for each in design.problems if each in design.evidence][:_SHOWN]:
            picture, boxes, _ = design.evidence[problem]
            panels.append(_panel(picture, f"{name}: {problem.rule} {where(problem)}", boxes))
    rows: list[list[Image]] = [[]]
    for panel in panels:
        rows += [[]] * (sum(each.shape[1] for each in (*rows[-1], panel)) > _WIDTH)
        rows[-1].append(panel)
    return stack([np.hstack([_padded(each, max(map(len, row))) for each in row]) for row in rows])


def _panel(picture: Image, caption: str, boxes: Sequence[Box] = ()) -> Image:
    scale = min((_WIDTH / 2 - _GUTTER) / picture.shape[1], _HEIGHT / picture.shape[0], 1)
    size = max(int(picture.shape[1] * scale), 1), max(int(picture.shape[0] * scale), 1)
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    for x, y, w, h in np.multiply(boxes, scale).astype(int).tolist():
        cv2.rectangle(small, (x - 2, y - 2), (x + w + 2, y + h + 2), _RED, 2)
    panel = cv2.copyMakeBorder(small, _CAPTION, 0, 0, _GUTTER, cv2.BORDER_CONSTANT, value=_GREY)
    words = caption.encode("ascii", "replace").decode()
    cv2.putText(panel, words, (4, 19), cv2.FONT_HERSHEY_SIMPLEX, 0.45, _WHITE, 1, cv2.LINE_AA)
    return np.asarray(panel, np.uint8)


def _padded(panel: Image, height: int) -> Image:
    return np.asarray(
        cv2.copyMakeBorder(panel, 0, height - len(panel), 0, 0, cv2.BORDER_CONSTANT, value=_GREY), np.uint8
    )
