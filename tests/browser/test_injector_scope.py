import re
from collections import Counter

from vflow_live.base.files import bundled
from vflow_live.browser.world import IN_THE_PAGES_WORLD


def test_no_two_scripts_declare_one_function():
    """They share a scope, in which a second function of a name silently replaces the first."""
    files = [file for file in bundled("injector").rglob("*.js") if file.name not in IN_THE_PAGES_WORLD]
    names = Counter(
        name for file in files for name in re.findall(r"^(?:async )?function\*? (\w+)", file.read_text("utf-8"), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
