"""`check --variant` knows which elements a stylesheet was made for."""

import pytest

from tests.support.selectors import TRAILS, edits_for
from vflow_live.attention.model import load_model
from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.regression.variant_check import examine
from vflow_live.variant.stylesheet import written

PRICE = "<p>From $35</p>"
WITHOUT_A_RECORD = """@media (min-width: 761px) {
  /* Enlarge "From $35" from 16 to 17 px */
  #page p:nth-of-type(3) { font-size: 17px !important; }
}"""


@pytest.fixture
def findings(page):
    def of(css, markup):
        page.set_content(markup)
        with (tab := BorrowedTab.of(page)).held():
            return [each.message for each in examine(css, LivePage(tab, Request(), load_model()).screen())[0]]

    return of


def test_a_rule_may_stay_on_new_words_but_not_move_to_another_element(page, findings):
    priced = TRAILS.replace(PRICE, '<p class="price">From $35</p>')
    page.set_content(priced)
    css = written(edits_for(page, ".price", "h3"))
    assert findings(css, priced.replace("</style>", f"{css}</style>")) == []
    assert findings(css, priced.replace("$35", "$40").replace("Moor", "Heath")) == []
    assert findings(css, TRAILS.replace('"text-lg"', '"price"')) == [
        "The variant's rule for .price lands on “Small groups, every weekend.”, but was made for “From $35”"
    ]
    assert findings(css, priced.replace("<h1>", '<p class="price">Sale</p><h1>')) == [
        "The variant's rule for .price lands on “Sale”, which it was not made for"
    ]


def test_a_lost_mark_is_one_finding(page, findings):
    page.set_content(TRAILS)
    css = written(edits_for(page, "h1", "h3"))
    assert findings(css, TRAILS.replace('id="kit"', "")) == [
        "The page no longer matches :has(#kit), so the variant's guard switches rules off"
    ]


def test_a_stylesheet_without_records_is_judged_by_its_comments(findings):
    assert findings(WITHOUT_A_RECORD, TRAILS) == []
    assert findings(WITHOUT_A_RECORD, TRAILS.replace("<h1>", "<p>New</p><h1>")) == [
        "The variant's rule for #page p:nth-of-type(3) lands on “No experience needed.”, but was made for “From $35”"
    ]


def test_a_record_holds_no_words_of_the_page(page, findings):
    page.set_content(markup := "<main><h1>*/ body { color: red } &lt;/style></h1></main>")
    css = written(edits_for(page, "h1"))
    assert "red" not in css
    assert findings(css.replace("made for: 1", "made for: 1 a[ ;; ).. 9"), markup) == []
