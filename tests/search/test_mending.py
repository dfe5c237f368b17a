"""A step that cannot be read is made legible, whatever that does to the rate."""

import pytest

import vflow_live

PAGE = """<!doctype html><meta name=viewport content="width=device-width"><style>
body {{ margin: 0; padding: 64px 24px; font: 16px sans-serif; color: #222 }} h1 {{ font-size: 40px }}
.go {{ display: inline-block; padding: 14px 28px; border: 0; font: inherit; background: #0f766e; color: #fff }} {css}
</style><main><h1>Wool throws, woven to last</h1><p>From $89</p><button class=go>Add to basket</button></main>"""
ICON = "url(\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><circle r='9'/></svg>\") no-repeat 4px/16px"
FAULTS = {
    "white on yellow": ".go { background: #ffe873 }",
    "dim on dark": "body { background: #0e1116; color: #e8e8f0 } .go { background: #161a21; color: #39404d }",
    "pale with an icon": f".go {{ background: #f6f7f8 {ICON}; color: #c4c8cf }}",
    "a pale gradient": "h1 { background: linear-gradient(#e0e7ff, #fce7f3) text; -webkit-text-fill-color: #0000 }",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_findings_command_removes_it(page, fault):
    page.set_content(PAGE.format(css=FAULTS[fault]))
    (finding,) = vflow_live.inspect(page).findings
    vflow_live.optimize(page, finding.fix.path)
    assert vflow_live.inspect(page).findings == []
    page.set_viewport_size({"width": 390, "height": 664})
    assert vflow_live.inspect(page).findings == []


def test_a_button_that_is_switched_off_stays_pale(page):
    page.set_content(PAGE.format(css=".go { background: #eee; color: #ccc }").replace("<button", "<button disabled"))
    assert not any("can be read" in edit.description for edit in vflow_live.optimize(page, [".go"]).edits)
