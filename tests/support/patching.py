"""Results for edits that a test chooses, recorded from a real page without a search."""

import json
from types import SimpleNamespace

from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.page.edits import Change, Edit
from vflow_live.variant.origins import recorded
from vflow_live.variant.stylesheet import CssEdit, Target, written
from vflow_live.variant.verifier.parts import Scope


def _pairs(declarations):
    return tuple(tuple(part.strip() for part in each.split(":", 1)) for each in declarations.split(";"))


def edit(selector, declarations, kind="size", min_width=768, spared=(), guard=(), **scope):
    made = Edit(kind, "scale", f"Change {selector}", (Change((0,), _pairs(declarations)),), kind)
    return CssEdit(made, {(0,): Target([selector], spared=spared)}, guard, scope=Scope(min_width, **scope))


def move(rules, guard=()):
    """One edit of several rules, given by their selectors."""
    changes = tuple(Change((number,), _pairs(each)) for number, each in enumerate(rules.values()))
    targets = {(number,): Target([selector]) for number, selector in enumerate(rules)}
    return CssEdit(Edit("layout", "order", "Rearrange */ {{ it", changes, "layout"), targets, guard, scope=Scope(768))


def record(page, url, out, *chosen, everywhere=False):
    """Write the result of a run on the page that chose these edits."""
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(url)
    with opened(page, None, Access()) as loader:
        tab = loader.tab()
        screen = SimpleNamespace(show=lambda: None, page=SimpleNamespace(tab=tab), device=tab.device)
        origins = recorded(screen, chosen, tab.conditions())
    edits = [
        {"kind": each.edit.kind, "description": each.edit.description, "selector": each.selector}
        | {"css": written([each]), "viewport": "desktop"}
        for each in chosen
    ]
    result = {"format": 1, "kind": "optimize", "target": url, "title": page.title(), "edits": edits}
    result |= {"settings": {"everywhere": everywhere}, "screens": [{"viewport": "desktop"}], "origins": [origins]}
    out.mkdir(exist_ok=True)
    (out / "result.json").write_text(json.dumps(result))
    return out


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def contents(root):
    found = (file for file in root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in found}


def html(body, head='<link rel="stylesheet" href="site.css">', title="Shop"):
    return f'<!doctype html>\n<html><head><meta charset="utf-8"><title>{title}</title>{head}</head>\n<body><h1>{title}</h1>\n{body}\n</body></html>\n'  # noqa: E501


BODY = '<div class="deal"><p class="price">$5</p></div>'
WIDE = ".price {\n  font-size: 14px;\n}\n\n@media (min-width: 48em) {\n  .price {\n    font-size: 20px; /* large */\n  }\n}\n"  # noqa: E501
LARGER = edit(".deal .price", "font-size: 1.75rem")
