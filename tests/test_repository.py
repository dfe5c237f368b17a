"""Promises about the project as a whole."""

import ast
import importlib.metadata
import re
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.commands import commands

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_every_command_has_an_example_in_its_help(name, command):
    assert re.search(rf"Example.*{name}\b", command.help, re.S)


@pytest.mark.parametrize(
    "file",
    sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/README.md"]),
    ids=lambda file: file.name,
)
def test_links_in_the_docs_lead_somewhere(file):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", file.read_text("utf-8")):
        linked = file.parent / target if target else file
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def names(requirements):
    return {re.match(r"[\w.-]+", each)[0].lower().replace("_", "-") for each in requirements}


def imported(files):
    """The distributions that these files import from."""
    modules = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.split(".")[0])
    modules -= {*sys.stdlib_module_names, "vflow_live", "tests", "benchmarks"}
    providers = importlib.metadata.packages_distributions()
    return names(providers.get(module, [module])[0] for module in modules)


def test_the_declared_dependencies_are_the_imported_ones():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed, extras = project["dependencies"], project["optional-dependencies"]
    optional = {
        ROOT / "vflow_live/batch/cluster.py": names(extras["cluster"]),
        ROOT / "vflow_live/assistant/server.py": names(extras["mcp"]),
        ROOT / "vflow_live/regression/plugin.py": {"pytest"},  # only pytest loads it
    }
    assert imported(set(ROOT.glob("vflow_live/**/*.py")) - optional.keys()) == names(needed)
    for file, allowed in optional.items():
        assert imported([file]) - names(needed) == allowed
    assert imported([*ROOT.glob("tests/**/*.py"), *ROOT.glob("benchmarks/**/*.py")]) <= names(needed + extras["dev"])
    assert all(">=" in each for each in needed + extras["cluster"] + extras["mcp"])
