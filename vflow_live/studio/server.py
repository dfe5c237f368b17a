"""The WebSocket server: who may connect, and how requests reach the handlers. extension/README.md has the protocol."""

import contextlib
import hmac
import json
import logging
import secrets
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from vflow_live.base import cancelling
from vflow_live.base.errors import InputError, PageGone, VflowError
from vflow_live.studio import extension
from vflow_live.studio.handlers import REQUESTS, Handlers
from vflow_live.studio.link import SocketLink
from vflow_live.studio.messages import for_the_panel
from vflow_live.studio.pairing import proof

HOST = "127.0.0.1"
PROTOCOL = 3
MAX_MESSAGE = 64 * 2**20
"""In bytes. The largest message is a screenshot."""
GREETING_LIMIT_S = 10

_log = logging.getLogger(__name__)
_sockets_log = logging.getLogger(f"{__name__}.sockets")
_sockets_log.setLevel(logging.CRITICAL)  # a caller that is turned away is not news


class Server(contextlib.AbstractContextManager["Server"]):
    """Listens on loopback from its creation. Port 0 takes any free one."""

    def __init__(
        self, token: str, port: int = 0, targets: Mapping[str, str] | None = None, strict: bool = False
    ) -> None:
        self._token = token
        self._targets = targets or {}
        self._strict = strict
        self._origin = extension.origin()
        self._sockets: set[ServerConnection] = set()
        try:
            self._server = serve(
                self._converse,
                HOST,
                port,
                process_request=self._admit,
                max_size=MAX_MESSAGE,
                compression=None,
                server_header=None,
                close_timeout=1,
                logger=_sockets_log,
            )
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}. If `vflow serve` is running already, use that one; else pass --port."
            ) from error
        self.port: int = self._server.socket.getsockname()[1]
        self.code = f"{self.port}-{token}"
        """What the user pastes into the side panel."""
        threading.Thread(target=self._server.serve_forever, name="vflow-studio", daemon=True).start()

    def __exit__(self, *_: object) -> None:
        for socket in list(self._sockets):
            socket.close(CloseCode.GOING_AWAY)
        self._server.shutdown()

    def _admit(self, socket: ServerConnection, request: Request) -> Response | None:
        """Origin keeps out web pages and other extensions; Host keeps out names that were rebound to loopback."""
        headers = request.headers
        if headers.get_all("Host") == [f"{HOST}:{self.port}"] and headers.get_all("Origin") == [self._origin]:
            return None
        return socket.respond(HTTPStatus.FORBIDDEN, "Only the vflow-live extension may connect.\n")

    def _converse(self, socket: ServerConnection) -> None:
        self._sockets.add(socket)
        try:
            if refusal := self._greet(socket):
                socket.close(CloseCode.POLICY_VIOLATION, refusal)
            else:
                self._attend(socket)
        except (ValueError, RecursionError, TimeoutError):
            socket.close(CloseCode.POLICY_VIOLATION, "The server did not understand the extension.")
        except ConnectionClosed:
            pass
        finally:
            self._sockets.discard(socket)

    def _greet(self, socket: ServerConnection) -> str | None:
        """The reason to refuse, if there is one."""
        ours = secrets.token_hex(16)
        socket.send(json.dumps({"type": "challenge", "challenge": ours}))
        match json.loads(socket.recv(GREETING_LIMIT_S)):
            case {"type": "hello", "format": version, "proof": str(given), "challenge": str(theirs)}:
                expected = proof(self._token, "extension", self.port, ours)
                if not hmac.compare_digest(given.encode(errors="replace"), expected.encode()):
                    return "The server refused the pairing code. Paste the one that `vflow serve` prints."
                if version != PROTOCOL:
                    return (
                        "The extension and the server are of different versions. Run `vflow extension` and reload it."
                    )
                socket.send(json.dumps({"type": "welcome", "proof": proof(self._token, "server", self.port, theirs)}))
                return None
        raise ValueError

    def _attend(self, socket: ServerConnection) -> None:
        link = SocketLink(socket)
        handlers = Handlers(link, self._targets, self._strict)
        worker = ThreadPoolExecutor(1)
        try:
            for text in socket:
                match json.loads(text):
                    case {"type": "answer", "id": int(number)} as answer:
                        link.receive(number, answer)
                    case {"type": "request", "id": int(number), "name": str(name), "asked": dict(asked)} if (
                        name in REQUESTS
                    ):
                        link.cancelling.clear()
                        worker.submit(_serve, link, handlers, number, name, asked)
                    case {"type": "cancel"}:
                        link.cancelling.set()
                    case _:
                        raise ValueError
        finally:
            socket.close(CloseCode.POLICY_VIOLATION, "The server did not understand the extension.")
            link.close()
            worker.shutdown(wait=False, cancel_futures=True)


def _serve(link: SocketLink, handlers: Handlers, number: int, name: str, asked: Mapping[str, Any]) -> None:
    with contextlib.suppress(PageGone):  # nobody is left to tell
        try:
            with cancelling.by(link.cancelling):
                result = getattr(handlers, name)(asked)
            link.tell(type="reply", id=number, result=result)
        except cancelling.Cancelled:
            link.tell(type="reply", id=number, result=None)
        except VflowError as error:
            link.tell(type="reply", id=number, error=for_the_panel(str(error)))
        except Exception:
            _log.exception("The request %r failed", name)
            link.tell(type="reply", id=number, error="That failed unexpectedly. The server's terminal has the cause.")
