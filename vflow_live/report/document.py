"""Turns a template into one self-contained HTML file."""

import hashlib
import re
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import cv2
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from vflow_live.base import numbers
from vflow_live.base.arrays import Floats, Image

_PACKAGE = Path(__file__).parents[1]
_KIT = _PACKAGE / "report/templates"


def render(owner: str, name: str, /, **values: object) -> str:
    """Fill in OWNER/templates/NAME.html, which extends the kit's base.html.

    NAME.css and NAME.js, where they exist, follow base.css and base.js. The content security policy admits only
    these and embedded pictures, so `style` and `on...` attributes have no effect.
    """
    folder = _PACKAGE / owner / "templates"
    style, script = _source(folder / f"{name}.css"), _source(folder / f"{name}.js")
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    made = f"{datetime.now(UTC):%Y-%m-%d at %H:%M} UTC"
    template = _environment(folder).get_template(f"{name}.html")
    return template.render(values, style=style, script=script, policy=policy, made=made)


def link_back(report: str, href: str, text: str = "All pages") -> str:
    """Any rendered report, with a link at its top to the list that it belongs to, such as "../index.html"."""
    return report.replace("<!--back-->", Markup('<a class="back" href="{}">{}</a>').format(href, text), 1)


def prepare(name: str) -> None:
    """Compile one of the kit's own reports ahead of `render`, for a caller that is waiting anyway."""
    environment = _environment(_KIT)
    source = (_KIT / f"{name}.html").read_text("utf-8")
    for each in (f"{name}.html", *re.findall(r'{% (?:extends|import) "(.+?)"', source)):
        environment.get_template(each)


@cache
def _environment(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([folder, _KIT]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # A template is filled in once, so folding its constants costs more than it saves.
    )
    environment.filters.update(
        percent=numbers.percent,
        percents=numbers.percents,
        times=numbers.times,
        counted=numbers.counted,
        width_range=numbers.width_range,
        embed=_embed,
        points=_points,
        setting=_setting,
        options=_options,
        names=_names,
    )
    return environment


def _source(own: Path) -> Markup:
    files = [_KIT / f"base{own.suffix}", own]
    return Markup("\n".join(file.read_text("utf-8") for file in files if file.exists()))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _embed(image: Image) -> str:
    """A data URL: JPEG for an RGB picture, PNG for an RGBA one."""
    if image.shape[2] == 4:
        kind, content = "png", cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA))[1]
    else:  # Subsampled colour would smear small coloured text.
        options = [cv2.IMWRITE_JPEG_QUALITY, 88, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
        kind, content = "jpeg", cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), options)[1]
    return f"data:image/{kind};base64,{b64encode(content.tobytes()).decode()}"


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _names(text: str) -> Markup:
    """A sentence of ours with each quoted name set apart, so that a right-to-left one cannot reorder it."""
    return Markup(re.sub(r"“([^“”]*)”", r"“<bdi>\1</bdi>”", str(escape(text))))


def _options(text: str) -> Markup:
    """Prose with each command-line option set as code, which does not break at its dashes."""
    return Markup(re.sub(r"--[a-z][a-z-]*", r'<code class="option">\g<0></code>', str(_names(text))))


def _setting(value: object) -> str:
    """A setting in words, where a pair of whole numbers is a viewport."""
    match value:
        case bool():
            return "yes" if value else "no"
        case None | []:
            return "not set"
        case [int(width), int(height)]:
            return f"{width} × {height}"
        case [*values]:
            return ", ".join(map(_setting, values))
        case _:
            return str(value)
