"""Pictures of predicted attention."""

from collections.abc import Sequence

import cv2
import numpy as np

from vflow_live.base.arrays import Floats, Image, Ints
from vflow_live.measure.results import View
from vflow_live.page.colour import Colour
from vflow_live.page.components import Box
from vflow_live.report import layers
from vflow_live.report.marks import Label, centre

_CELL = 4
"""The heatmap is smooth, so one value for each square of this many pixels a side is enough."""
_FOVEA = 18
"""The spread, in pixels, of looks at even the smallest component."""
_WHITE, _INK, _BLUE, _GUTTER = (255, 255, 255), (23, 24, 33), (37, 84, 214), (128, 128, 136)
_GUTTER_HEIGHT = 16
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def heatmap(boxes: Sequence[Box], shares: Floats, width: int, height: int) -> Image:
    """Each box's share of looks, spread over it as a Gaussian: an RGBA picture to stretch over the screen."""
    x, y, w, h = np.array(boxes, float).reshape(-1, 4).T
    density = (_spread(y, h, height) * np.where(w * h > 0, shares, 0).astype(np.float32)) @ _spread(x, w, width).T
    level = (density / max(density.max(), 1e-30)) ** 0.6
    colours = cv2.applyColorMap((35 + 205 * level).astype(np.uint8), cv2.COLORMAP_TURBO)[..., ::-1]
    return np.dstack([colours, (140 * np.clip((level - 0.06) * 2.4, 0, 1)).astype(np.uint8)])


def view_heatmap(view: View) -> Image:
    height, width = view.screenshot.shape[:2]
    shares = view.prediction.share.copy()
    shares[list(view.prediction.visit.parts)] = 0  # their parts are drawn
    return heatmap([component.box for component in view.components], shares, width, height)


def heated(view: View) -> Image:
    """The screenshot under the heatmap."""
    heat, size = view_heatmap(view).astype(np.float32), view.screenshot.shape[1::-1]
    opacity = heat[..., 3:] / 255
    tint, left = (
        cv2.resize(each.astype(np.uint8), size) for each in (heat[..., :3] * opacity, (255 - heat[..., [3] * 3]))
    )
    return np.asarray(cv2.add(cv2.multiply(view.screenshot, left, scale=1 / 255), tint), np.uint8)


def attention_picture(view: View) -> Image:
    """The screenshot under the heatmap, the components' numbers and the likely viewing order."""
    picture = heated(view)
    sheet = layers.sheet_for(view)
    order, numbers = layers.viewing_order(view, sheet), layers.numbered(view, sheet)
    for frame in numbers.frames:
        cv2.polylines(picture, [_pixels(_corners(frame))], True, _BLUE)
    for frame in order.frames:
        cv2.polylines(picture, [_pixels(_corners(frame))], True, _INK, 2)
    for colour, halo in ((_WHITE, 2), (_INK, 0)):
        for arrow in order.arrows:
            cv2.polylines(picture, [_pixels(arrow.line * 16)], False, colour, 2 + halo, cv2.LINE_AA, shift=4)
            cv2.polylines(picture, [_pixels(arrow.head)], True, colour, 1 + halo, cv2.LINE_AA)
            cv2.fillPoly(picture, [_pixels(arrow.head)], colour, cv2.LINE_AA)
    for label in numbers.labels:
        cv2.fillPoly(picture, [_pixels(_corners(label.box))], _BLUE)
        _write(picture, label, 0.4)
    for label in order.labels:
        _pill(picture, label.box, _WHITE, 3)
        _pill(picture, label.box, _INK, 0)
        _write(picture, label, 0.5)
    return picture


def stack(images: list[Image]) -> Image:
    """Screens one below the other, centred, with a grey gutter between them."""
    width = max(image.shape[1] for image in images)
    rows = []
    for index, image in enumerate(images):
        spare = width - image.shape[1]
        margins = (_GUTTER_HEIGHT if index else 0, 0, spare // 2, spare - spare // 2)
        rows.append(cv2.copyMakeBorder(image, *margins, cv2.BORDER_CONSTANT, value=_GUTTER))
    return np.asarray(np.vstack(rows), np.uint8)


def _spread(starts: Floats, lengths: Floats, extent: int) -> Floats:
    """(cells, boxes): a Gaussian for each box along one axis of the screen."""
    cells = max(extent // _CELL, 1)
    places = (np.arange(cells, dtype=np.float32)[:, None] + 0.5) * (extent / cells)
    middles, deviation = np.float32(starts + lengths / 2), np.float32(np.hypot(lengths / 4, _FOVEA))
    distance = np.minimum(np.abs(places - middles) / deviation, 6)  # beyond that lie only slow, tiny numbers
    return np.asarray(np.exp(-0.5 * distance**2) / deviation)


def _corners(box: Box) -> Floats:
    return np.asarray(np.add(box[:2], [(0.0, 0.0), (box.w, 0), (box.w, box.h), (0, box.h)]))


def _pixels(points: Floats) -> Ints:
    return np.asarray(np.round(points), np.int32)


def _pill(picture: Image, box: Box, colour: Colour, halo: int) -> None:
    reach = np.array([(box.w - box.h) / 2, 0])
    ends = _pixels(np.array([centre(box) - reach, centre(box) + reach]))
    cv2.polylines(picture, [ends], False, colour, round(box.h) + halo, cv2.LINE_AA)


def _write(picture: Image, label: Label, scale: float) -> None:
    (wide, high), _ = cv2.getTextSize(label.text, _FONT, scale, 1)
    x, y = centre(label.box)
    cv2.putText(
        picture, label.text, (round(x - wide / 2), round(y + high * 0.42)), _FONT, scale, _WHITE, 1, cv2.LINE_AA
    )
