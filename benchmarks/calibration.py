"""Draw predicted against observed match rates, from the JSON of one or two runs of `vflow evaluate`.

python -m benchmarks.calibration "given boxes" given.json "segmented" segmented.json > docs/images/calibration.svg
"""

import json
import math
from html import escape
from pathlib import Path

import click

LEFT, TOP, SIDE = 64, 20, 340
COLOURS = ("#2458d3", "#d9730d")


def plot(series: dict[str, list[tuple[float, float]]]) -> str:
    """Each series is a list of (predicted, observed) rates."""
    highest = math.ceil(max(max(point) for points in series.values() for point in points) / 0.05) * 5
    bottom, scale = TOP + SIDE, SIDE / highest * 100
    parts = ['<rect width="430" height="416" fill="#fff"/>']
    for percent in range(0, highest + 1, 5):
        x, y = round(LEFT + percent / 100 * scale), round(bottom - percent / 100 * scale)
        parts += [
            f'<path d="M{x} {TOP}V{bottom}M{LEFT} {y}h{SIDE}" stroke="#e6e6e6"/>',
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{percent}%</text>',
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{percent}%</text>',
        ]
    parts += [
        f'<path d="M{LEFT} {bottom}l{SIDE} -{SIDE}" stroke="#888" stroke-dasharray="4 4"/>',
        f'<text x="{LEFT + SIDE // 2}" y="{bottom + 42}" text-anchor="middle">Predicted ten-look match rate</text>',
        f'<text transform="translate(18 {TOP + SIDE // 2}) rotate(-90)" text-anchor="middle">Observed rate</text>',
    ]
    for row, ((name, points), colour) in enumerate(zip(series.items(), COLOURS, strict=False)):
        places = [(round(LEFT + x * scale, 1), round(bottom - y * scale, 1)) for x, y in points]
        line = " ".join(f"{x},{y}" for x, y in places)
        parts += [
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="1.5"/>',
            *(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>' for x, y in places),
            f'<text x="{LEFT + 12}" y="{TOP + 22 + 20 * row}" fill="{colour}">● {escape(name)}</text>',
        ]
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="430" height="416" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>"])


@click.command(help=__doc__)
@click.argument("runs", nargs=-1, required=True, metavar="NAME FILE [NAME FILE]")
def main(runs: tuple[str, ...]) -> None:
    series = {}
    for name, file in zip(runs[::2], runs[1::2], strict=True):
        tenths = json.loads(Path(file).read_bytes())["match_rate"]["tenths"]
        series[name] = [(tenth["predicted"], tenth["observed"]) for tenth in tenths]
    click.echo(plot(series))


if __name__ == "__main__":
    main()
