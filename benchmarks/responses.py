"""How the model responds to position, size, clutter and salience, beside the meta-analysis of Orquin et al. 2021.

python -m benchmarks.responses

Each display is a grid of labelled tiles, as in a study of choice. One thing about it changes, and the effect is the
correlation between that change and whether a viewer is predicted to see the tile.
"""

from dataclasses import dataclass, replace

import click
import cv2
import numpy as np

from vflow_live.attention.chain import RECORDED_LOOKS
from vflow_live.attention.model import Model, load_model
from vflow_live.attention.visit import Visit

PUBLISHED = {"position": 0.43, "size": 0.35, "clutter": 0.24, "salience": 0.13}
"""The size of each correlation with attention in "The visual environment and attention in decision making"."""
SCREEN, COLUMNS, ROWS = (1280, 720), 5, 5
CENTRE = COLUMNS * ROWS // 2
EDGE = [
    cell for cell in range(COLUMNS * ROWS) if cell % COLUMNS in (0, COLUMNS - 1) or cell // COLUMNS in (0, ROWS - 1)
]
LABELS = ("Oat bar", "Coffee", "Granola", "Raisins", "Muesli", "Cocoa")


@dataclass(frozen=True)
class Display:
    cells: tuple[int, ...]
    """The cells of the grid that hold a tile, the target's first."""
    area: float = 1
    filled: bool = False


def contrasts(random: np.random.Generator) -> dict[str, tuple[Display, Display]]:
    """For each factor, a display in which the target should be seen less, and one in which it should be seen more."""
    usual, edge = Display(tuple(random.permutation(COLUMNS * ROWS)[:20].tolist())), int(random.choice(EDGE))
    others = [cell for cell in usual.cells if cell not in (edge, CENTRE)][:18]
    return {
        "position": (Display((edge, CENTRE, *others)), Display((CENTRE, edge, *others))),
        "size": (usual, replace(usual, area=2)),
        "clutter": (usual, Display(usual.cells[:10])),
        "salience": (usual, replace(usual, filled=True)),
    }


def chance_of_being_seen(model: Model, display: Display) -> float:
    image, boxes = np.full((*SCREEN[::-1], 3), 255, np.uint8), []
    for number, cell in enumerate(display.cells):
        scale, filled = (1, False) if number else (display.area**0.5, display.filled)
        size = (np.array([140, 56]) * scale).astype(int)
        corner = ((np.array([cell % COLUMNS, cell // COLUMNS]) + 0.5) * SCREEN / (COLUMNS, ROWS) - size / 2).astype(int)
        ground, ink = ((210, 30, 45), (255, 255, 255)) if filled else ((235, 235, 235), (40, 40, 40))
        cv2.rectangle(image, corner.tolist(), (corner + size).tolist(), ground, cv2.FILLED)
        start, label = (corner + size * (0.18, 0.62)).astype(int).tolist(), LABELS[number % len(LABELS)]
        cv2.putText(image, label, start, cv2.FONT_HERSHEY_SIMPLEX, 0.7 * scale, ink, 1, cv2.LINE_AA)
        boxes.append([*corner, *size])
    return float(Visit.of(model, model.see(image, np.array(boxes, float))).rates([0], RECORDED_LOOKS)[0])


def responses(model: Model, displays: int) -> dict[str, tuple[float, float]]:
    """For each factor, the mean chance of being seen without it and with it."""
    random = np.random.default_rng(0)
    pairs = [contrasts(random).values() for _ in range(displays)]
    chances = np.mean([[[chance_of_being_seen(model, one) for one in pair] for pair in each] for each in pairs], axis=0)
    return {name: (less, more) for name, (less, more) in zip(PUBLISHED, chances.tolist(), strict=True)}


@click.command(help=__doc__)
def main() -> None:
    changes = ("edge to centre", "twice the area", "20 tiles to 10", "grey to red")
    click.echo(f"{'':26}{'predicted to be seen':>22}{'r':>7}{'published':>11}")
    for change, (name, (less, more)) in zip(changes, responses(load_model(), 100).items(), strict=True):
        effect = (more - less) / np.sqrt((more + less) * (2 - more - less))
        click.echo(f"{f'{name}, {change}':26}{f'{less:.0%} to {more:.0%}':>22}{effect:7.2f}{PUBLISHED[name]:11.2f}")


if __name__ == "__main__":
    main()
