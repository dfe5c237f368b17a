"""`vflow mcp`, through the SDK's own client."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import vflow_live
from tests.support.kettles import CUT_ON_PHONES, LARGER, PAGE, PATH
from vflow_live.assistant import replies
from vflow_live.assistant.bounds import Bounds
from vflow_live.cli import vflow
from vflow_live.source.results import SourcePatch

SECRET = "s3cr3t-0123456789-abcdefghijklmnopqrstuvwxyz-0123456789-abcdefghijklmnopqrstuvwxyz"


def served(root, session, *arguments):
    """Runs a session with a server that is started in `root`. Returns the processes that outlive it."""
    started = StdioServerParameters(
        command=sys.executable,
        args=["-c", "from vflow_live.cli import main; main()", "mcp", "--no-sandbox", *arguments],
        cwd=root,
        env={"PYTHONPATH": str(Path(vflow_live.__file__).parents[1])},
    )

    async def run():
        others = psutil.Process().children()
        async with Client(started) as client:
            (server,) = (each for each in psutil.Process().children() if each not in others)
            await session(client, server)
            return [server, *server.children(recursive=True)]

    with ThreadPoolExecutor(1) as thread:
        left = psutil.wait_procs(thread.submit(asyncio.run, run()).result(), 5)[1]
    return [each for each in left if each.status() != psutil.STATUS_ZOMBIE]


async def answer(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content[0].text
    assert [each.type for each in reply.content] == ["text", "image"][: 1 + (tool != "patch")]
    return reply.structured_content


def test_a_long_diff_stays_in_its_file(tmp_path):
    data = replies.of_patch(SourcePatch([], ["site.min.css"], "x" * 50_000, "", False), tmp_path).data
    assert "diff" not in data and data["diff_file"] == str(tmp_path / "changes.patch")


def test_the_loop(tmp_path):
    (page := tmp_path / "index.html").write_text(PAGE)

    async def session(client, _):
        tools = [each.name for each in (await client.list_tools()).tools]
        assert tools == ["inspect", "compare", "optimize", "check", "patch"]
        seen = (await answer(client, "inspect", target="."))["components_in_viewing_order"]
        assert ("“Now only $49”", ".price") in [(each["words"], each["selector"]) for each in seen]
        first = await answer(client, "compare", target=".", css=[CUT_ON_PHONES, LARGER], path=PATH)
        (problem,) = first["designs"][1]["problems"]
        assert (first["winner"], problem["where"]) == ("stylesheet 2", "at widths from 360 to 699 px")
        assert problem["help"].startswith("Let its box grow")
        assert (await answer(client, "optimize", target="index.html", path=PATH))["edits"]
        patch = await answer(client, "patch")
        assert "index.html" in patch["diff"] == (tmp_path / patch["diff_file"]).read_text("utf-8")
        assert page.read_text() == PAGE
        assert (await client.call_tool("check", {"target": ".", "baseline": "baseline"})).is_error
        page.write_text(PAGE.replace("</style>", f"{LARGER}</style>"))
        rebuilt = await answer(client, "compare", target=".", css=LARGER, path=PATH)
        assert rebuilt["designs"][0]["match_rate"] == first["designs"][2]["match_rate"]

    assert served(tmp_path, session) == []
    assert sorted(each.name for each in tmp_path.iterdir()) == ["index.html", "vflow-out"]


def test_it_outlives_a_cancelled_call_and_a_dead_browser_and_keeps_a_login_to_itself(tmp_path, site):
    url = site.add("/", lambda headers: PAGE.replace("The quick kettle", headers["Authorization"]))
    released = threading.Event()
    stuck = site.add("/stuck", lambda _: released.wait(60) and "")

    async def session(client, server):
        begun = asyncio.Event()

        async def heard(*_):
            begun.set()

        call = asyncio.create_task(client.call_tool("compare", {"target": stuck, "css": LARGER}, None, heard))
        await begun.wait()
        call.cancel()
        reply = str(await answer(client, "inspect", target=url))
        assert ("Bearer" in reply, SECRET[:8] in reply) == (True, False)
        (driver,) = server.children()
        for browser in driver.children():
            browser.kill()
        assert await answer(client, "inspect", target=url)

    try:
        assert served(tmp_path, session, "--header", f"Authorization: Bearer {SECRET}") == []
    finally:
        released.set()


def test_nothing_outside_its_folder_is_read(tmp_path):
    root = tmp_path.resolve() / "root"
    for folder in ("linked", "plain"):
        (root / folder).mkdir(parents=True)
        (root / folder / "index.html").write_text(PAGE)
    (outside := tmp_path / "outside.html").write_text(PAGE)
    (root / "linked/frame.html").symlink_to(outside)
    (root / "climbs.html").write_text("<iframe src=../outside.html></iframe>")
    bounds = Bounds(root, vflow_live.Access())
    for target in ("../outside.html", str(outside), outside.as_uri(), "linked/frame.html", "linked", "climbs.html"):
        with pytest.raises(vflow_live.InputError, match=r"folder"):
            bounds.target(target)
    assert [bounds.target(each) for each in ("plain#kettle", "localhost:5173")] == [
        "plain#kettle",
        "http://localhost:5173",
    ]


def test_headers_go_only_to_the_sites_that_they_are_for(tmp_path):
    def gets(target, *sites):
        return bool(Bounds(tmp_path, vflow_live.Access(headers={"A": "b"}), sites).access_to([target], (), ()).headers)

    shop = "https://shop.example"
    assert [gets("http://localhost:3000"), gets(f"{shop}/kettle", shop)] == [True, True]
    assert [gets(shop), gets("https://other.example", shop)] == [False, False]


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install 'vflow-live[mcp]'" in str(CliRunner().invoke(vflow, ["mcp"]).exception)
