import pytest

import vflow_live
from benchmarks.patch_projects import looks
from tests.support.patching import BODY, LARGER, contents, html, record, write
from vflow_live.variant.stylesheet import written


@pytest.fixture
def shop(page, tmp_path):
    """Records edits on a site. The result's `patch` checks that the site then looks like the variant."""

    class Shop:
        root, out = tmp_path / "site", tmp_path / "out"

        def __init__(self, files, *edits, **options):
            write(self.root, {"index.html": html(BODY)} | files)
            self.url, self.edits = (self.root / "index.html").as_uri(), edits or [LARGER]
            record(page, self.url, self.out, *self.edits, **options)

        def patch(self):
            has_states = "<a " in self.read("index.html")

            def seen(css):
                others = [each.as_uri() for each in self.root.glob("*.html") if each.name != "index.html"]
                own = looks(page, self.url, css, (767, 768, 1280), "a" * has_states, dark=has_states)
                return own, [looks(page, url, "", [1280], dark=False) for url in others]

            wanted = seen(written(self.edits))
            result = vflow_live.patch(self.out, self.root, write=True)
            assert seen(result.leftover) == wanted
            again = vflow_live.patch(self.out, self.root, write=True)
            assert (again.diff, again.leftover) == ("", result.leftover)
            return result

        def refusal(self):
            before = contents(self.root)
            result = vflow_live.patch(self.out, self.root, write=True)
            assert (result.diff, contents(self.root)) == ("", before)
            assert "!important" in result.leftover
            return result.edits[0]

        def read(self, name):
            return (self.root / name).read_bytes().decode()

    return Shop
