from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from scipy import stats

from tests.support.reports import faults_of, next_step
from vflow_live.ab.analysis import analyze
from vflow_live.base.intervals import wilson

LONG = [f"pricing-page-redesign-of-the-spring-campaign-with-the-larger-button-{end}" for end in ("green", "blue")]


@pytest.fixture
def shown(page, tmp_path):
    def show(rows, **options):
        (file := tmp_path / "my results.csv").write_text(f"variant,visitors,conversions\n{rows}")
        analyze(file, **options).save(tmp_path)
        page.goto((tmp_path / "analysis.html").as_uri())
        return file

    return show


def test_long_names_stay_whole_and_the_lift_shows_on_a_phone(page, shown, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    shown(f"control,64120,1911\n{LONG[0]},63987,2203\n{LONG[1]},64302,1969\n")
    expect(page.locator(".figure .lift")).to_be_in_viewport(ratio=1)
    expect(page.locator(".plot bdi")).to_have_text(LONG)
    drawn = "".join("".join(ElementTree.parse(tmp_path / "analysis.svg").getroot().itertext()).split())
    assert all(name in drawn for name in LONG)
    assert next_step(page) == ["vflow", "ab", "plan", "--base-rate", "3.44%", "--lift", "10%"]
    assert faults_of(page) == []


def test_rates_are_plotted_while_the_control_has_no_conversions(page, shown):
    file = shown("control,400,0\na,410,3\n", lift=0.05)
    expect(page.locator(".plot .number")).to_have_text(["0.00%", "0.73%"])
    control, variant = (circle.bounding_box()["x"] for circle in page.locator(".plot circle").all())
    assert control + 50 < variant
    assert next_step(page) == ["vflow", "ab", "analyze", str(file), "--lift", "5%"]


@given(st.integers(1, 10_000), st.floats(0, 1))
def test_the_interval_of_a_rate_is_wilsons(total, share):
    count = round(share * total)
    assert wilson(count, total) == pytest.approx(stats.binomtest(count, total).proportion_ci(method="wilson"))
