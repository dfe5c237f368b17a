"""What is drawn over a screenshot, as shapes that both the HTML reports and the pictures use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from vflow_live.base.arrays import Floats
from vflow_live.base.numbers import ordinal
from vflow_live.measure.results import View
from vflow_live.page.components import Box, Component
from vflow_live.page.structure import Group
from vflow_live.report.marks import Arrow, Label, Sheet, arrow, centre, curve, present

ORDER_LENGTH = 6
GRAPH_EDGES = 24


@dataclass(frozen=True)
class Layer:
    frames: list[Box]
    labels: list[Label]
    arrows: list[Arrow]


@dataclass(frozen=True)
class Graph:
    """The attention transition graph of Pang et al. 2016, figure 3, cut to its strongest edges."""

    nodes: list[tuple[float, float, float]]
    """x, y and radius."""
    one_way: list[Arrow]
    two_way: list[Arrow]


def sheet_for(view: View) -> Sheet:
    """Layers that share a sheet keep their labels apart."""
    height, width = view.screenshot.shape[:2]
    return Sheet(width, height, [each for each in view.components if each.box.y < height])


def numbered(view: View, sheet: Sheet) -> Layer:
    return numbers_of(view.components, sheet)


def numbers_of(components: Sequence[Component], sheet: Sheet) -> Layer:
    frames, labels = [], []
    for component in present(components):
        text, frame = str(component.number), _framed(component.box, 2)
        size = (7 + 8 * len(text), 17)
        frames.append(frame)
        labels.append(
            sheet.pin(text, np.array(frame[:2]), size) if _roomy(component) else sheet.label(text, frame, size)
        )
    return Layer(frames, labels, [])


def path(view: View, sheet: Sheet) -> Layer:
    return path_of([view.components[index] for index in view.path], sheet)


def path_of(steps: Sequence[Component], sheet: Sheet) -> Layer:
    frames = {place: _framed(step.box) for place, step in enumerate(steps, 1) if present([step])}
    labels = [
        sheet.label(str(place), frame, (28, 28), 5, [other for other in frames.values() if other != frame])
        for place, frame in frames.items()
    ]
    return Layer(list(frames.values()), labels, _links(labels, sheet))


def marked(text: str, box: Box, sheet: Sheet) -> Layer:
    """A frame with a label beside it."""
    frame = _framed(box)
    return Layer([frame], [sheet.label(text, frame, (max(24, 10 + 9 * len(text)), 24), gap=3)], [])


def finding(number: int, boxes: Sequence[Box], everyones: Sequence[Box], sheet: Sheet) -> Layer:
    """A frame around each of its boxes, and its number beside the first, away from those of other findings."""
    frames, rivals = [_framed(box) for box in boxes], [_framed(box) for box in everyones if box not in boxes]
    return Layer(frames, [sheet.label(str(number), frame, (28, 28), 5, rivals) for frame in frames[:1]], [])


def changed(text: str, boxes: Sequence[Box], sheet: Sheet) -> Layer:
    """A frame around each box that shows, and a label on the edge of the first."""
    frames = [_framed(box, 8) for box in boxes if sheet.shows(box)]
    return Layer(frames, [sheet.tab(text, frame, (16 + 8 * len(text), 24)) for frame in frames[:1]], [])


def letter(index: int) -> str:
    """A to Z, then AA."""
    rounds, place = divmod(index, len(ascii_uppercase))
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def viewing_order(view: View, sheet: Sheet) -> Layer:
    shown = present([view.components[index] for index in view.prediction.viewing_order])
    frames, labels, size = [], [], (38, 24)
    for place, component in enumerate(shown[:ORDER_LENGTH], 1):
        if _roomy(component):
            labels.append(sheet.pin(ordinal(place), centre(component.box) - np.divide(size, 2), size))
        else:
            frames.append(_framed(component.box, 2))
            labels.append(sheet.label(ordinal(place), frames[-1], size))
    return Layer(frames, labels, _links(labels, sheet))


def structure(group: Group, letter: str, sheet: Sheet) -> Layer:
    """A group's items, with an arrow for each ordinal relation."""
    items = [item for item in group.items if item.box.w > 0 and item.box.h > 0]
    frames = [_framed(item.box) for item in items]
    texts = [letter] * len(items)
    ranked = sorted((item.rank, index) for index, item in enumerate(items) if item.rank is not None)
    ranks = sorted({rank for rank, _ in ranked})
    for rank, index in ranked:
        texts[index] = f"{letter}{ranks.index(rank) + 1}"
    labels = []
    for text, frame in zip(texts, frames, strict=True):
        size = (10 + 9 * len(text), 19)  # Beside a card, a label would sit on the next one.
        roomy = min(frame.w, frame.h) >= 90
        labels.append(sheet.pin(text, np.subtract(frame[:2], 6), size) if roomy else sheet.label(text, frame, size))
    links = [sheet.connect(labels[a].box, labels[b].box, 2) for (low, a), (high, b) in pairwise(ranked) if low < high]
    return Layer(frames, labels, [link for link in links if link])


def graph(view: View) -> Graph:
    return graph_of(view.prediction.transition, view.prediction.seen, [each.box for each in view.components])


def graph_of(transition: Floats, seen: Floats, boxes: Sequence[Box]) -> Graph:
    weights = np.array(transition)
    np.fill_diagonal(weights, 0)
    strongest = np.argsort(-weights, axis=None, kind="stable")[:GRAPH_EDGES]
    edges = [divmod(int(index), len(weights)) for index in strongest if weights.flat[index] > 0]
    radii = {index: 5 + 9 * float(seen[index]) ** 0.5 for edge in edges for index in edge}
    places = {index: centre(boxes[index]) for index in radii}
    result = Graph([(places[index][0], places[index][1], radius) for index, radius in radii.items()], [], [])
    for start, end in reversed(edges):
        width = max(1, 8 * float(weights[start, end] / weights[edges[0]]))
        if link := arrow(curve(places[start], places[end], 0.2), width, (radii[start] + 1, radii[end] + 2)):
            (result.two_way if (end, start) in edges else result.one_way).append(link)
    return result


def _links(labels: list[Label], sheet: Sheet) -> list[Arrow]:
    return [link for start, end in pairwise(labels) if (link := sheet.connect(start.box, end.box, 2.5))]


def _roomy(component: Component) -> bool:
    """Whether a label can sit on the component itself, where nobody can mistake whose it is."""
    return component.kind in ("image", "region") and min(component.box.w, component.box.h) >= 90


def _framed(box: Box, gap: float = 4) -> Box:
    return Box(box.x - gap, box.y - gap, box.w + 2 * gap, box.h + 2 * gap)
