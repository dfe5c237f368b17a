"""The extension photographs a page once."""

from vflow_live.browser.driven import BorrowedTab
from vflow_live.measure.tour import tour
from vflow_live.studio.album import AlbumCamera


def test_a_second_tour_takes_its_pictures_from_the_album(page, monkeypatch):
    page.set_content("<!doctype html><h1>Tides</h1><p style='margin-top: 1200px'>Tables</p>")
    tab, album = BorrowedTab.of(page), {}
    with tab.held():
        first = tour(tab, AlbumCamera(tab, album), [], 2)
        monkeypatch.delattr(AlbumCamera.__base__, "mosaic")
        assert tour(tab, AlbumCamera(tab, album), [], 2).depth == first.depth > 0
