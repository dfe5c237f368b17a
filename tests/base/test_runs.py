"""Runs that share a folder, and addresses as outputs show them."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.ab import folder as folders
from vflow_live.base.errors import FolderBusy
from vflow_live.base.files import occupied, write_outputs
from vflow_live.base.urls import without_secrets


def finish(folder, kind, target="shop"):
    result = {"format": 1, "kind": kind, "target": target, "edits": [1], "variants": [{"name": "a"}, {"name": "b"}]}
    sheets = {"variants": ["variant-a.css", "variant-b.css"], "optimize": ["variant.css"]}.get(kind, [])
    write_outputs(folder, {"result.json": json.dumps(result), "report.html": kind} | {name: name for name in sheets})


@given(st.lists(st.sampled_from(["inspect", "check", "optimize", "batch", "variants"]), max_size=4))
def test_variants_survive_later_commands(tmp_path_factory, later):
    folder = tmp_path_factory.mktemp("out")
    for kind in ["variants", *later]:
        finish(folder, kind)
    superseded = [kind for kind in later if kind in ("optimize", "variants")][-1:] == ["optimize"]
    assert list(folders.load(folder / "variants.json" if superseded else folder).stylesheets) == ["a", "b"]


def test_so_does_an_optimization(tmp_path):
    finish(tmp_path, "variants")
    finish(tmp_path, "optimize", "blog")
    assert folders.load(tmp_path).target == "blog"
    finish(tmp_path, "inspect")
    assert folders.load(tmp_path / "optimize.json").stylesheets == {"a": "variant.css"}
    assert folders.load(tmp_path / "variants.json").target == "shop"
    assert (tmp_path / "variants.html").read_text() == "variants"


def test_a_second_run_is_refused_or_waits(tmp_path):
    refused = []

    def second():
        try:
            with occupied(tmp_path, wait_s=0):
                pass
        except FolderBusy as error:
            refused.append(error)

    with occupied(tmp_path):
        (thread := threading.Thread(target=second)).start()
        thread.join()
        (waiting := threading.Thread(target=finish, args=(tmp_path, "check"))).start()
        finish(tmp_path, "inspect")
    waiting.join()
    assert len(refused) == 1
    assert (tmp_path / "report.html").read_text() == "check"


@pytest.mark.parametrize(
    "name",
    [
        "keyword",
        "author",
        "design",
        "postcode",
        "zip_code",
        "countryCode",
        "sort_key",
        "inside",
        "passenger",
        "signup",
        "secretary",
        "turkey",
    ],
)
def test_ordinary_parameters_stay(name):
    assert without_secrets(f"https://shop.test/?{name}=tea") == f"https://shop.test/?{name}=tea"


@pytest.mark.parametrize("name", ["rlkey", "x-protection-bypass", "userpass", "passwort", "basicauth", "tokenid", "pw"])
def test_a_secret_may_have_a_compound_name_and_no_digit(name):
    assert without_secrets(f"https://shop.test/?{name}=tea") == f"https://shop.test/?{name}=…"


@pytest.mark.parametrize(
    "name",
    [
        "token",
        "csrftoken",
        "apiKey",
        "api-key",
        "key",
        "code",
        "authcode",
        "PHPSESSID",
        "sid",
        "X-Amz-Signature",
        "user[password]",
        "auth",
        "pwd",
    ],
)
def test_credentials_go(name):
    assert without_secrets(f"https://shop.test/?q=1&{name}=hunter2#top") == f"https://shop.test/?q=1&{name}=…#top"


@pytest.mark.parametrize("query", ["next=%2Fa%3Ftoken%3Dhunter2", "to=/a?token=hunter2", "mykey=hunter2hunter2hunter2"])
def test_so_do_those_inside_a_value(query):
    assert "hunter2" not in without_secrets(f"https://shop.test/?{query}")


@pytest.mark.parametrize(
    ("before", "token"),
    [
        ("/reset-password", "k3j9x0q2m7ab"),
        ("/#/invite", "0b9d6f2e-51c7-4e0a-9d3b-7a1f6c2e8b44"),
        ("/accounts/reset/MQ", "c5x9ab-4f1d0e7c2b9a4d6e8f10a2b3c4d5e6f7"),
        ("/d", "1Bx7qPz0LmN4tVa9KcR2wYe8HdJ5"),
        ("/go", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ0ZWEifQ.c2ln"),
        ("/x", "9f86d081884c7d659a2feaa0c55ad015"),
    ],
)
def test_so_do_those_in_the_path(before, token):
    assert without_secrets(f"https://shop.test{before}/{token}/edit?q=1") == f"https://shop.test{before}/…/edit?q=1"


@pytest.mark.parametrize(
    "path",
    [
        "/Apple-iPhone-15-Pro-Max-256GB-Titanium/dp/B0CHX1W1XY",
        "/products/0b9d6f2e-51c7-4e0a-9d3b-7a1f6c2e8b44",
        "/blog/tea-for-two-1b05e0c869d8",
        "/preview/2026-03-01/summer-sale-2026",
        "/orders/1234567890123/checkoutSummary",
        "/assets/index-B3kq9Zx1.4f1d0e7c2b9a.css",
        "/wiki/%D7%A9%D7%9C%D7%95%D7%9D%D7%A9%D7%9C%D7%95%D7%9D",
    ],
)
def test_ordinary_paths_stay(path):
    assert without_secrets(f"https://shop.test{path}") == f"https://shop.test{path}"
