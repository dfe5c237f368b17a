"""Promises about the project as a whole."""

import ast
import re
from pathlib import Path

import click
import pytest

from vflow_live.cli import vflow

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"errors", "arrays", "files", "fingerprints", "progress", "tables"},
    {"page"},
    {"request"},
    {"attention"},
    {"browser"},
    {"results"},
    {"sight", "visit"},
    {"search"},
    {"report", "advice"},
    {"variant"},
    {"optimizing", "inspecting", "outputs", "api"},
    {"ab", "gaze", "regression", "studio", "report.ab", "report.gaze", "report.checks"},
    {"batch", "report.batch"},
    {"cli", "__init__"},
]
"""A part may import from its own layer and from those above it in this list."""


def depth(module):
    """The layer of a dotted name within the package; the longest name in LAYERS that it starts with decides."""
    known = {part: place for place, parts in enumerate(LAYERS) for part in parts}
    return known[max((part for part in known if f"{module}.".startswith(f"{part}.")), key=len)]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("vflow_live"):
            yield from (f"{node.module}.{alias.name}".removeprefix("vflow_live.") for alias in node.names)


def test_imports_run_one_way():
    package = ROOT / "vflow_live"
    modules = {".".join(file.relative_to(package).with_suffix("").parts): file for file in package.rglob("*.py")}
    against = [(own, other) for own, file in modules.items() for other in imported(file) if depth(other) > depth(own)]
    assert against == []


def commands(group=vflow, name="vflow"):
    for word, command in group.commands.items():
        yield from (
            commands(command, f"{name} {word}") if isinstance(command, click.Group) else [(f"{name} {word}", command)]
        )


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_every_command_has_an_example_in_its_help(name, command):
    assert re.search(rf"Example.*{name}\b", command.help, re.S)


@pytest.mark.parametrize(
    "file", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda file: file.name
)
def test_links_in_the_docs_lead_somewhere(file):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", file.read_text("utf-8")):
        linked = file.parent / target if target else file
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target
