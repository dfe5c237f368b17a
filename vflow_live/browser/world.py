"""The isolated world in which the scripts in injector/ run, and how a command reaches it."""

import functools
import json
from collections.abc import Callable
from typing import Any

from vflow_live.base.errors import BrowserError, PageGone
from vflow_live.base.files import bundled

Send = Callable[[str, dict[str, Any] | None], dict[str, Any]]
IN_THE_PAGES_WORLD = "clock.js", "timers.js"


@functools.cache
def _source() -> str:
    """All other scripts in one scope, main.js last."""
    folder = bundled("injector")
    files = [
        *(file for file in sorted(folder.glob("*/*.js")) if file.name not in IN_THE_PAGES_WORLD),
        folder / "main.js",
    ]
    source = "\n".join(file.read_text("utf-8") for file in files)
    return f"if (!globalThis.vflow?.run) (() => {{ 'use strict';\n{source}\n}})()"


class World:
    def __init__(self, send: Send, frame: str | None = None) -> None:
        """For the page itself, or for the `frame` that DevTools knows by this name."""
        self._send = send
        self._frame = frame
        self.context: int | None = None
        """The number of our world in the current document."""

    def start(self) -> None:
        """Run the scripts in the current document, in a world that the page's own cannot reach."""
        self.context = None
        frame = self._frame or self._send("Page.getFrameTree", None)["frameTree"]["frame"]["id"]
        world = self._send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "vflow"})
        self.context = world["executionContextId"]
        self._evaluate(_source())

    def _evaluate(self, expression: str) -> dict[str, Any]:
        reply = self._send(
            "Runtime.evaluate", {"expression": expression, "contextId": self.context, "awaitPromise": True}
        )
        if failure := reply.get("exceptionDetails"):
            cause = failure.get("exception", {}).get("description", failure["text"]).splitlines()[0]
            raise BrowserError(f"Cannot work on this page: {cause.removeprefix('Error: ')}.")
        return dict(reply["result"])

    def _run(self, command: str, *args: object) -> Any:
        reply = self._evaluate(f"globalThis.vflow?.run({json.dumps(command)}, {json.dumps(args)})")
        if "value" not in reply:  # a new document has reused the number of our context
            raise PageGone
        return json.loads(reply["value"])
