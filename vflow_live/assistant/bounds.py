"""What an assistant may read, where its logins may go, and what must stay out of its replies."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from vflow_live.base.errors import InputError
from vflow_live.base.urls import origin, web_address, without_secrets
from vflow_live.browser.access import Access
from vflow_live.browser.targets import site_of
from vflow_live.comparison.asked import is_picture

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_SHORTEST_SECRET = 8
"""A shorter value, such as a cookie's "true", is an ordinary word."""


@dataclass(frozen=True)
class Bounds:
    root: Path
    access: Access
    sites: Sequence[str] = ()
    """The addresses whose origins get the headers of `access`. Without any, servers on this machine do."""

    def file(self, name: str | Path) -> Path:
        """From the root, if it lies under it once every link is followed."""
        found = (self.root / Path(name).expanduser()).resolve()
        if not found.is_relative_to(self.root):
            raise InputError(f"{name} lies outside the folder in which the server was started. Name something in it.")
        return found.relative_to(self.root)

    def target(self, given: str) -> str:
        """A whole web address, or a local page or picture from which nothing outside the root is served."""
        given = given.strip()
        if re.match("https?://", given, re.I):
            return given
        place, *fragment = (given,) if os.path.lexists(self.root / given) else given.partition("#")
        place = url2pathname(urlsplit(place).path) if place.startswith("file:") else place
        if not os.path.lexists(self.root / place) and (address := web_address(given)):
            return address
        if not (self.root / (local := self.file(place))).exists():
            raise InputError(
                f"{without_secrets(given)!r} is not a file, a folder or an http(s) URL. Check its spelling."
            )
        if not is_picture(local):
            self._check_served(site_of(self.root / local)[1])
        return str(local) + "".join(fragment)

    def _check_served(self, served: Path) -> None:
        if not served.is_relative_to(self.root):
            raise InputError("That page takes files from above the server's folder. Serve it, and give its URL.")
        for folder, folders, files in os.walk(served):
            folders[:] = [name for name in folders if not name.startswith(".")]  # which are never served
            for link in (Path(folder, name) for name in (*folders, *files) if not name.startswith(".")):
                if link.is_symlink() and not link.resolve().is_relative_to(self.root):
                    raise InputError(
                        f"{link.relative_to(self.root)} leads out of the server's folder, and would be served with "
                        "that page. Serve the page yourself, and give its URL."
                    )

    def access_to(self, targets: Sequence[str], hide: Sequence[str], click: Sequence[str]) -> Access:
        """A page may talk an assistant into opening any address, so headers go only where the user meant them to."""

        def is_meant(target: str) -> bool:
            if not re.match("https?://", target, re.I):
                return True
            own = origin(target)
            return own in map(origin, self.sites) if self.sites else own[1] in _THIS_MACHINE

        headers = self.access.headers if all(map(is_meant, targets)) else {}
        return replace(
            self.access, headers=headers, hide=[*self.access.hide, *hide], click=[*self.access.click, *click]
        )

    def without_logins(self, data: Any) -> Any:
        """A page may show a cookie or a header's value in its own words."""
        login = self.access.stored_login() or {}
        stored = [
            *login.get("cookies", ()),
            *(e for own in login.get("origins", ()) for e in own.get("localStorage", ())),
        ]
        values = [*self.access.headers.values(), *(str(each.get("value", "")) for each in stored)]
        secrets = [part for value in values for part in re.split(r"[\s;=]+", value) if len(part) >= _SHORTEST_SECRET]

        def cleaned(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: cleaned(each) for key, each in value.items()}
            if isinstance(value, list):
                return list(map(cleaned, value))
            for secret in secrets if isinstance(value, str) else ():
                for length in (
                    range(len(secret), _SHORTEST_SECRET - 1, -1) if secret[:_SHORTEST_SECRET] in value else ()
                ):
                    value = value.replace(secret[:length], "[secret]")  # long words are quoted only in part
            return value

        return cleaned(data)
