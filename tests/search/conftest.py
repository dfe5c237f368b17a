import pytest

from tests.support.pages import serve


@pytest.fixture
def shop(page, site):
    page.goto(serve(site, "product"))
    return page


@pytest.fixture
def phone(shop):
    shop.set_viewport_size({"width": 390, "height": 664})
    return shop
