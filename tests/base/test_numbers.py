import pytest
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.base.numbers import counted, ordinal, percent, percents, times, width_range


@pytest.mark.parametrize(
    ("rate", "text"),
    [
        (0, "0%"),
        (1e-12, "<0.0001%"),
        (0.000012, "0.0012%"),
        (0.0003, "0.03%"),
        (0.0423, "4.2%"),
        (0.0999, "10%"),
        (0.234, "23%"),
        (0.999, ">99%"),
        (1, "100%"),
    ],
)
def test_percent(rate, text):
    assert percent(rate) == text


@given(st.floats(1e-6, 0.99))
def test_percent_keeps_two_digits_of_any_rate(rate):
    assert "e" not in percent(rate).lower()
    assert float(percent(rate).removesuffix("%")) == pytest.approx(100 * rate, rel=0.05)


def test_lifts_widths_and_places():
    assert [times(lift) for lift in (1.04, 1.999, 3.61, 9.99, 1e9)] == ["1.04×", "2.0×", "3.6×", "10×", ">999×"]
    assert [width_range(low, high) for low in (None, 768) for high in (None, 1920)] == [
        "every width",
        "up to 1920 px",
        "768 px and wider",
        "768 to 1920 px",
    ]
    assert [ordinal(place) for place in (1, 2, 3, 4, 12, 21)] == ["1st", "2nd", "3rd", "4th", "12th", "21st"]


def test_a_noun_agrees_with_its_number():
    assert [counted(number, "page") for number in (0, 1, 1200)] == ["0 pages", "1 page", "1,200 pages"]


def test_two_rates_read_alike_only_without_a_lift():
    assert percents(0.107, 0.113) == ("10.7%", "11.3%")
    assert percents(0.11, 0.17) == ("11%", "17%")
    assert percents(0.11, 0.1101) == ("11%", "11%")
