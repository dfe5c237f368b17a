"""The one description of a page: what each component is, what it belongs to, and what must come before it."""

from vflow_live.page.capture import Capture
from vflow_live.page.roles import Roles


def twins(capture: Capture, roles: Roles, shape: int) -> list[int]:
    """The other controls that lead where this one does: by their address or, where neither has one, by their words.

    The same button of another item, such as another plan's, is none.
    """
    own = capture.shapes[shape]
    if capture.node_of(shape).control < 0 or not (own.address or (own.kind == "button" and own.text)):
        return []
    of_other_items = {*roles.parallel(own.node)}
    return [
        place
        for place, other in enumerate(capture.shapes)
        if other.kind in ("button", "link") and other.address == own.address and other.node not in of_other_items
        if own.address or (other.kind == "button" and other.text == own.text)
    ]
