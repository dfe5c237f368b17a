"""The tools, on the Model Context Protocol. Each is one public call, made in a browser that stays open."""

import asyncio
import base64
import contextlib
import importlib.metadata
import itertools
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

import vflow_live
from vflow_live.aio.bridge import Bridge, in_thread
from vflow_live.assistant import replies
from vflow_live.assistant.bounds import Bounds
from vflow_live.base.errors import InputError, PageGone, VflowError
from vflow_live.base.outputs import REPORT
from vflow_live.base.progress import Listener, Progress
from vflow_live.browser.loader import reusing
from vflow_live.browser.session import Browsers
from vflow_live.project.file import is_project

INSTRUCTIONS = f"""Predicts where visitors look on a web page, and what share see a path of components in turn.
The loop: `inspect` the page, write CSS, `compare` it, mend each problem as its `help` says, and `compare` again.
Order and size move the gaze most. The model does not read words. Rates are predictions, and an A/B test is the proof.
{replies.QUOTED}"""
_ARGUMENTS = """

`target` is a URL, or an HTML file or a folder under the server's folder. `path` lists selectors, in CSS or as
Playwright's text=Buy, in the order in which visitors should see them; without it, the page's suggested path is used.
A `viewport` is desktop (the default), phone, tablet or a size such as 1280x800. Visitors begin at the element `start`,
or else at the top. `hide` takes banners off the page, and `click` clicks elements once it has loaded."""

Call = Context[Any, Any]


class Tools:
    def __init__(self, bounds: Bounds, out: Path, model: Path | None) -> None:
        self._bounds, self._out, self._model = bounds, out, model
        self.browsers = Browsers()
        self._turn = asyncio.Lock()

    async def inspect(
        self,
        context: Call,
        target: str,
        path: Sequence[str] = (),
        viewport: str | None = None,
        start: str | None = None,
        hide: Sequence[str] = (),
        click: Sequence[str] = (),
    ) -> CallToolResult:
        """Find what is wrong with a page. Gives its findings, a suggested path, its components with their selectors
        and boxes, and a heatmap of predicted gaze."""

        def work(progress: Listener) -> replies.Reply:
            progress(Progress("open", "Opening the page"))
            (page,), options = self._opening([target], hide, click)
            found = vflow_live.inspect(page, path, viewport=viewport, start=start, **options)
            found.save(self._out / "inspect")
            return replies.of_attention(found)

        return await self._answer(context, work, "inspect")

    async def compare(
        self,
        context: Call,
        target: str,
        css: str | list[str] | None = None,
        others: Sequence[str] = (),
        path: Sequence[str] = (),
        viewport: str | list[str] | None = None,
        start: str | None = None,
        regions: Sequence[str] = (),
        hide: Sequence[str] = (),
        click: Sequence[str] = (),
    ) -> CallToolResult:
        """Score designs against the page as it is, and find what they break at any width, theme or state. `css` is
        the text of a stylesheet, or a list of rival ones; each is loaded after the page's own. `others` are further
        pages, such as a branch with new words or markup. A design with a serious problem never wins. If all targets
        are pictures, `regions` gives the steps as x,y,w,h."""

        def work(progress: Listener) -> replies.Reply:
            texts = [css] if isinstance(css, str) else css or []
            named = {f"stylesheet {place}": text for place, text in enumerate(texts, 1)}
            pages, options = self._opening([target, *others], hide, click)
            options |= {"path": path, "viewport": viewport, "start": start, "regions": regions, "progress": progress}
            found = vflow_live.compare(*pages, css=named, **options)
            found.save(self._out / "compare")
            return replies.of_ranking(found)

        return await self._answer(context, work, "compare")

    async def optimize(
        self,
        context: Call,
        target: str,
        path: Sequence[str] = (),
        viewport: str | list[str] | None = None,
        strength: Literal["subtle", "normal", "bold"] = "normal",
        lock: Sequence[str] = (),
        start: str | None = None,
        hide: Sequence[str] = (),
        click: Sequence[str] = (),
    ) -> CallToolResult:
        """Search for a few safe CSS edits that lead more visitors along the path, and give them as a stylesheet.
        `lock` lists elements to leave alone."""

        def work(progress: Listener) -> replies.Reply:
            (page,), options = self._opening([target], hide, click)
            options |= {"viewport": viewport, "strength": strength, "lock": lock, "start": start, "progress": progress}
            found = vflow_live.optimize(page, path, **options)
            found.save(self._out / "optimize")
            return replies.of_variant(found)

        return await self._answer(context, work, "optimize")

    async def check(
        self,
        context: Call,
        target: str,
        baseline: str,
        viewport: str | list[str] | None = None,
        hide: Sequence[str] = (),
        click: Sequence[str] = (),
    ) -> CallToolResult:
        """Say what changed since the baseline that the user recorded in the folder `baseline`, and whether attention
        moved. It records and approves nothing."""

        def work(progress: Listener) -> replies.Reply:
            if is_project(target):
                raise InputError("Check one page at a time, with the folder of its baseline.")
            progress(Progress("open", "Opening the page"))
            (page,), options = self._opening([target], hide, click)
            found = vflow_live.check(page, self._bounds.file(baseline), viewport=viewport, progress=progress, **options)
            found.save(self._out / "check")
            return replies.of_check(found)

        return await self._answer(context, work, "check")

    async def patch(self, context: Call, source: str = ".", results: str | None = None) -> CallToolResult:
        """Turn the latest result of `optimize`, or the one in the folder `results`, into a diff for the site's code in
        the folder `source`. It changes nothing there: run `git apply` on `diff_file` yourself."""

        def work(_: Listener) -> replies.Reply:
            folder = self._bounds.file(results) if results else self._out / "optimize"
            found = vflow_live.patch(folder, self._bounds.file(source))
            found.save(self._out / "patch")
            return replies.of_patch(found, self._out / "patch")

        return await self._answer(context, work, None)

    def _opening(
        self, targets: Sequence[str], hide: Sequence[str], click: Sequence[str]
    ) -> tuple[list[str], dict[str, Any]]:
        pages = list(map(self._bounds.target, targets))
        return pages, {"access": self._bounds.access_to(pages, hide, click), "model": self._model}

    async def _answer(
        self, context: Call, work: Callable[[Listener], replies.Reply], folder: str | None
    ) -> CallToolResult:
        """Calls take turns, and each loads its page anew. One whose browser dies is made again in another."""
        count, clean = itertools.count(1), self._bounds.without_logins
        progress = Bridge().listener(lambda update: context.report_progress(next(count), None, clean(update.message)))

        def run() -> replies.Reply:
            with reusing(self.browsers):
                with contextlib.suppress(PageGone):
                    return work(progress)
                self.browsers.close()
                return work(progress)

        try:
            async with self._turn:
                reply = await in_thread(run)
        except VflowError as error:
            return CallToolResult(content=[TextContent(text=f"{clean(str(error))}\n{replies.QUOTED}")], is_error=True)
        report = {"report": str(self._out / folder / REPORT)} if folder else {}
        data = clean(reply.data) | report | {"quoted": replies.QUOTED}
        content: list[ContentBlock] = [TextContent(text=json.dumps(data, ensure_ascii=False, separators=(",", ":")))]
        if jpeg := reply.jpeg:
            content.append(ImageContent(data=base64.b64encode(jpeg).decode(), mime_type="image/jpeg"))
        return CallToolResult(content=content, structured_content=data)


def serve(bounds: Bounds, out: Path, model: Path | None) -> None:
    """On standard input and output, until the input ends."""
    tools, version = Tools(bounds, out, model), importlib.metadata.version("vflow-live")
    # The SDK would log an unexpected error's message, which could quote a cookie.
    server: MCPServer[None] = MCPServer("vflow-live", instructions=INSTRUCTIONS, version=version, log_level="CRITICAL")
    for tool in (tools.inspect, tools.compare, tools.optimize, tools.check, tools.patch):
        about = (tool.__doc__ or "") + _ARGUMENTS * (tool != tools.patch)
        server.add_tool(tool, description=" ".join(about.split()))
    with contextlib.closing(tools.browsers):
        server.run()
