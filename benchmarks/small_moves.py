"""How a match rate changes with 8 px of space, and when the page is cut short, on the corpus's tuning pages.

python -m benchmarks.small_moves
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks import corpus
from vflow_live.attention.model import load_model
from vflow_live.base.arrays import Floats
from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.measure.devices import one_device
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.measure.results import View


def changes(view: View) -> Iterator[tuple[str, Floats]]:
    """In per cent, for each row that crosses no component."""
    visit = replace(view.prediction.visit, twins=lambda _: ())  # to cut off a twin is to lose it
    assert visit.scrolling.held is not None
    boxes = visit.scene.boxes[0]
    tops, bottoms = boxes[:, 1], boxes[:, 1] + boxes[:, 3]
    moves = (visit.scrolling.held[:, 1] == 0) & (boxes[:, 3] > 0)
    rows = [row for row in np.unique(tops[moves]) if not (moves & (tops < row) & (bottoms > row + 1)).any()]
    own = visit.steps(view.path).any(axis=0)
    below = [(moves & (tops >= row))[:, None] for row in rows]
    spaced = [boxes + each * (0, 8, 0, 0) for row, each in zip(rows, below, strict=True) if row < bottoms[own].max()]
    cut = [boxes * ~each for row, each in zip(rows, below, strict=True) if row > bottoms[own].max()]
    for name, layouts in (("spaced", spaced), ("cut" if moves[own].all() else "cut, with a fixed step", cut)):
        scene = visit.scene.edited(np.array([boxes, *layouts]), [[]] * (1 + len(layouts)))
        rate, *others = view.goal.rates(replace(visit, scene=scene))
        yield name, 100 * (np.array(others) / rate - 1)


def main() -> None:
    found: dict[str, list[float]] = defaultdict(list)
    for page in [each for each in corpus.pages(having="goals") if not each["held_back"] and "path" in each["goals"]]:
        for viewport in ["desktop", *["phone"] * ("path" in page["on_phones"])]:
            with corpus.serve(page) as url, opened(url, one_device(viewport), Access()) as loader:
                screen = LivePage(loader.tab(), Request.checked(page["goals"]["path"]), load_model()).screen()
                for name, values in changes(screen.look().view):
                    found[name] += values.tolist()
    for name, each in found.items():
        median, most = np.percentile(np.abs(each), [50, 90])
        spread = f"{min(each):+.1f}% to {max(each):+.1f}%; {np.mean(np.abs(each) < 2):.0%} under 2%"
        print(f"{name}: {len(each)} cases, median {median:.1f}%, 90th percentile {most:.1f}%, {spread}")


if __name__ == "__main__":
    main()
