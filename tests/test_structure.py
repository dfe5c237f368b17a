"""No files import each other in a circle. Imports inside functions, and those only for types, count too."""

import graphlib
import re
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = sorted(
    ".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "vflow_live").glob("*/**/__init__.py")
)
IMPORT = re.compile(r"""\b(?:from|import)[\s(]*["'](\.[^"']+)["']""")


def circle(imports):
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        return " imports ".join(map(str, reversed(error.args[1])))
    return None


def scripts_in(folder):
    return {
        file.resolve(): [(file.parent / name).resolve() for name in IMPORT.findall(file.read_text("utf-8"))]
        for file in folder.rglob("*.js")
    }


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("vflow_live", cache_dir=None)


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_has_no_circle(graph, package):
    """Those between packages are left to the layers in pyproject.toml."""
    modules = {package, *graph.find_descendants(package)}
    assert circle({module: graph.find_modules_directly_imported_by(module) for module in modules}) is None


def test_the_extension_has_no_circle():
    assert circle(scripts_in(ROOT / "extension")) is None


@pytest.mark.parametrize(
    "back", ['import { a } from "./a.js";', '/** @import {A} from "./a.js" */', '/** @type {import("./a.js").A} */']
)
def test_a_circle_of_scripts_is_found(tmp_path, back):
    (tmp_path / "a.js").write_text('import "./b.js";')
    (tmp_path / "b.js").write_text(back)
    assert "b.js imports" in circle(scripts_in(tmp_path))
