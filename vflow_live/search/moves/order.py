"""Reordering a stack of blocks, also across wrappers that paint nothing."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations

from vflow_live.page.edits import Edit, Rearrangement
from vflow_live.page.order import LARGE_PICTURE, Order, Run
from vflow_live.page.survey import PageComponent
from vflow_live.search.design import Design
from vflow_live.search.moves.stacking import is_a_stack, is_a_wrapper, reading_flow, restacked
from vflow_live.search.wording import block_name, in_one_sentence, shape_name

Shift = tuple[int, int, str]
"""A run, the one that it passes, and "above" or "below"."""
Places = tuple[int, ...]
"""The runs of an `Order`, from top to bottom."""

MOST_RUNS = 24
KEPT = 2
"""How many orders of one move, and of two, are tried on the page for each block."""
_OUT_OF_TURN = 200
"""What a step above an earlier one costs, in pixels of depth."""
_NOTICED = 24


def reorder(design: Design) -> Iterator[Edit]:
    """What holds a step goes up past its siblings, or one of them goes below it. Parallel cards do the same."""
    for block in design.blocks:
        if not is_a_stack(design, block) or any(item.items == design.capture.flow(block) for item in design.items):
            continue
        for units in dict.fromkeys([tuple(design.capture.flow(block)), tuple(_unwrapped(design, block))]):
            order = Order(design.model, units)
            if 2 <= len(order.runs) <= MOST_RUNS:
                for places, moved in _promising(design, order):
                    yield from _edit(design, block, order, places, moved)


def _unwrapped(design: Design, block: int) -> Iterator[int]:
    """The children of a block, with a wrapper that holds a step or a large picture replaced by its own."""
    for child in design.capture.flow(block):
        has_a_picture = any(map(_is_large, design.model.inside(child)))
        opens = (design.holds_path(child) or has_a_picture) and is_a_wrapper(design, child)
        yield from _unwrapped(design, child) if opens else [child]


def _is_large(component: PageComponent) -> bool:
    return component.kind == "image" and component.box.h >= LARGE_PICTURE


def _promising(design: Design, order: Order) -> Iterator[tuple[Places, list[Shift]]]:
    """The orders that bring the path highest and into its turn."""
    boxes = [[design.capture.nodes[node].box for node in run.nodes] for run in order.runs]
    tops = [min(box[1] for box in own) for own in boxes]
    heights = [max(box[1] + box[3] for box in own) - top + 12 for own, top in zip(boxes, tops, strict=True)]
    holder = {step: place for place, run in enumerate(order.runs) for n in run.nodes for step in design.holds_path(n)}
    edges = design.capture.layout.edges[design.capture.path]
    is_sold = any("price" in run.meanings for run in order.runs) and not design.model.items_of(order.runs[0].nodes[0])
    start, fold = tuple(range(len(tops))), design.capture.size[1]

    def tops_in(places: Places) -> dict[int, float]:
        return dict(zip(places, accumulate((heights[run] for run in places), initial=min(tops)), strict=False))

    def depth(places: Places) -> float:
        now = tops_in(places)
        steps = [top + (now[holder[n]] - was[holder[n]] if n in holder else 0) for n, top in enumerate(edges[:, 1])]
        return float(sum(steps) / len(steps) + _OUT_OF_TURN * sum(a > b + 8 for a, b in combinations(steps, 2)))

    def buries_nothing(places: Places) -> bool:
        """A product's photo stays on the first screen if it is there. It, and a strip near the top, sink little."""
        now = tops_in(places)
        shown = (now[run] - was[run] <= (0.62 * fold - y if y < 0.62 * fold else 120) for run, y in photos if y < fold)
        strips = (run for run in start if heights[run] < fold / 2 and was[run] < 1.5 * fold)
        return all(shown) and all(now[run] - was[run] < 1.2 * fold for run in (*strips, *dict(photos)))

    def keeps_the_story(places: Places) -> bool:
        sections = [run for run in places if order.runs[run].is_headed and run not in holder.values()]
        return sections == sorted(sections)

    large = [(place, each) for place, run in enumerate(order.runs) for each in run.components if _is_large(each)]
    photos = [(place, each.box.y) for place, each in large if is_sold]
    was, found = tops_in(start), {start: list[Shift]()}
    for _ in range(2):
        further = {
            places: [*moves, move]
            for earlier, moves in found.items()
            for places, move in _one_move_from(earlier, {*holder.values()})
            if depth(places) < depth(earlier) - _NOTICED and buries_nothing(places)
        }
        allowed = (places for places in sorted(further, key=depth) if order.allows(places) and keeps_the_story(places))
        found = {places: further[places] for places, _ in zip(allowed, range(KEPT), strict=False)}
        yield from found.items()


def _one_move_from(places: Places, holders: set[int]) -> Iterator[tuple[Places, Shift]]:
    for low, high in combinations(range(len(places)), 2):
        head, (upper, *between, lower), tail = places[:low], places[low : high + 1], places[high + 1 :]
        if lower in holders:
            yield (*head, *between, lower, upper, *tail), (upper, lower, "below")
            yield (*head, lower, upper, *between, *tail), (lower, upper, "above")
        elif holders & {*between} and not tail:
            yield (*head, *between, lower, upper), (upper, lower, "below")


def _edit(design: Design, block: int, order: Order, places: Places, moves: Sequence[Shift]) -> Iterator[Edit]:
    runs, capture = order.runs, design.capture
    passes = [(runs[a], runs[b]) for a, b in combinations(places, 2) if a > b]
    tabbed = [pair for pair in passes if all(any(design.styles[n]["focusable"] for n in run.nodes) for run in pair)]
    if not design.limits.bold and not all(any(run.is_whole for run in pair) for pair in tabbed):
        return
    item = design.model.item_of(block)
    is_apart = not item or design.frame_of(item) or capture.axis_of(capture.nodes[item].parent) == "across"
    if design.model.is_in_a_slider(block) or (not is_apart and any(run.is_picture for pair in passes for run in pair)):
        return  # without a frame, a caption above its picture seems to belong to the picture before
    units = [node for run in runs for node in run.nodes]
    wanted = [node for place in places for node in runs[place].nodes]
    rules, wrappers = dict[int, dict[str, str]](), list[int]()
    for twin in (twins := design.parallel(block) if design.is_in_a_list(block) else [block]):
        theirs = _counterparts(design, block, twin, units)
        if len(theirs) < len(units):
            return
        own = restacked(design, twin, [theirs[node] for node in wanted])
        own[twin] = own.get(twin, {}) | (reading_flow(design, twin) if tabbed else {})
        rules |= own
        wrappers += [twin, *(node for node, each in own.items() if each.get("display") == "contents")]
    changed = [node for node, was in zip(wanted, units, strict=True) if node != was]
    if any(all(capture.holds(child, node) for node in changed) for child in design.capture.flow(block)):
        return  # a smaller block does that
    words = in_one_sentence([f"Move {_name(design, runs[a])} {side} {_name(design, runs[b])}" for a, b, side in moves])
    yield Edit(
        "layout",
        "arrangement",
        words + f", in all {len(twins)} alike" * (len(twins) > 1),
        design.rules(rules, most=12),
        "order",
        design.elements(wrappers),
        cost=4 * len(moves) - 2,
        rearranges=tuple(Rearrangement(capture.nodes[each].element, "down") for each in wrappers),
    )


def _counterparts(design: Design, block: int, twin: int, units: Sequence[int]) -> dict[int, int]:
    """For each unit of a block, the one in its place in a twin. None of them if the twin is built in another way."""
    own, theirs = design.capture.flow(block), design.capture.flow(twin)
    if [design.capture.nodes[each].tag for each in own] != [design.capture.nodes[each].tag for each in theirs]:
        return {}
    found: dict[int, int] = {}
    for child, other in zip(own, theirs, strict=True):
        found |= {child: other} if child in units else _counterparts(design, child, other, units)
    return found


def _name(design: Design, run: Run) -> str:
    if run.is_picture:
        return "the picture"
    steps = [each for each in run.components if each.shape in design.path]
    main = max(steps or run.components, key=lambda each: each.font * bool(each.words))
    if run.is_headed and run.components[1:]:
        return f"the block {block_name(design, *run.nodes)}"
    is_a_section = len(run.components) > 4 and run.height >= LARGE_PICTURE
    return "the block with " * is_a_section + shape_name(design, main.shape)
