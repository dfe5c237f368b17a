"""Which elements the user means: by a pick beyond the measured screen, and by "Only this one"."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from vflow_live.page.capture import Capture
from vflow_live.page.roles import Roles
from vflow_live.studio.link import UsersTab
from vflow_live.studio.views import Views


def marks_for(elements: Sequence[int], tab: UsersTab, views: Views) -> list[Mapping[str, Any]]:
    named = zip(views.names(elements), tab.injector.selector_of_each(elements), elements, strict=True)
    return [{"name": name, "selector": selector, "element": element} for name, selector, element in named]


def component_around(capture: Capture, element: int) -> int:
    """The element of the component that this one is a part of, as a word is of a headline; or else itself."""
    node = next((place for place, each in enumerate(capture.nodes) if each.element == element), None)
    starts = {shape.node for shape in capture.shapes if shape.kind != "frame" and not shape.extra}
    if node is None or any(capture.holds(node, start) for start in starts):
        return element
    return capture.nodes[next((each for each in capture.ancestors(node)[:4] if each in starts), node)].element


def own_elements(capture: Capture, roles: Roles, edited: Collection[int]) -> list[int]:
    """The edited elements that lie nearer to a step than any edited element like them, as one plan's price does."""
    nodes = [place for place, node in enumerate(capture.nodes) if node.element in edited]
    around = {node for shape in capture.path if shape >= 0 for node in capture.ancestors(capture.shapes[shape].node)}
    steps = [capture.shapes[shape].node for shape in capture.path if shape >= 0]

    def distance(node: int) -> int:
        """In levels, up to what also holds a step."""
        if any(capture.holds(step, node) for step in steps):
            return 0
        return next((level for level, each in enumerate(capture.ancestors(node)) if each in around), 0)

    def is_like(node: int, other: int) -> bool:
        a, b = capture.nodes[node], capture.nodes[other]
        level = a.tag == b.tag and a.font == b.font and abs(a.box[1] - b.box[1]) <= 6
        return level or roles.of[node] == roles.of[other]

    far = {node: distance(node) for node in nodes}
    own = []
    for node in nodes:
        others = [far[other] for other in nodes if other != node and is_like(node, other)]
        if others and far[node] < min(others):
            own.append(capture.nodes[node].element)
    return own
