"""Commands that are right as copied: they open the same page in the same way as the run that offers them."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vflow_live.base.urls import without_secrets
from vflow_live.browser.access import Access
from vflow_live.browser.device import DESKTOP, Device
from vflow_live.measure.request import Request
from vflow_live.page.components import Box


@dataclass(frozen=True)
class Invocation:
    """How a page was asked for. No command holds a cookie, a password or a header's value."""

    target: str
    """As the user gave it."""
    devices: Sequence[Device] = ()
    access: Access = field(default_factory=Access)
    regions: Sequence[Box] = ()
    structure: Path | str | None = None
    model: Path | str | None = None
    out: str = ""
    """Where the commands write, if the usual folder holds something that they must not replace."""
    strict: bool = False
    start: str | None = None

    def asking(self, request: Request) -> "Invocation":
        return replace(self, regions=request.regions, strict=request.strict, start=request.start)

    def command(self, name: str, *more: object) -> str:
        """Such as `command("optimize", *repeated("--path", path))`."""
        access, target = self.access, without_secrets(self.target)
        words = ["vflow", *name.split(), f"./{target}" if target.startswith("-") else target, *more]
        words += repeated("--viewport", () if list(self.devices) == [DESKTOP] else self.devices)
        words += repeated("--region", (",".join(f"{side:g}" for side in region) for region in self.regions))
        words += ["--strict"] * self.strict
        files = {"--structure": self.structure, "--model": self.model, "--storage-state": access.storage_state}
        files |= {"--from": self.start, "--out": self.out}
        words += [word for option, file in files.items() if file for word in (option, file)]
        words += [*repeated("--click", access.click), *repeated("--hide", access.hide)]
        words += repeated("--allow", map(without_secrets, access.allow))
        words += ["--attach", without_secrets(access.attach)] if access.attach else []
        words += [] if access.sandbox else ["--no-sandbox"]
        return " ".join([shell(words), *(f'--header "{name}: {_variable(name)}"' for name in access.headers)])

    @property
    def note(self) -> str:
        """What the user must supply before a command works, if anything."""
        needs = [f"set {_variable(name)} to the value of your {name} header" for name in self.access.headers]
        needs += ["put the secret parts of the address back"] * (without_secrets(self.target) != self.target)
        return f"Commands leave out your secrets. Before you run one, {' and '.join(needs)}." if needs else ""


def repeated(option: str, values: Iterable[object]) -> list[object]:
    return [word for value in values for word in (option, value)]


def shell(words: Iterable[object]) -> str:
    """One line for this system's shell, in which each word stays one word."""
    if os.name != "nt":
        return shlex.join(map(str, words))
    return " ".join(
        word if re.fullmatch(r"[\w./\\:=-]+", word) else '"' + re.sub(r'(\\*)("|$)', _escaped, word) + '"'
        for word in map(str, words)
    )


def _escaped(found: re.Match[str]) -> str:
    """A doubled quote keeps cmd.exe inside the quotes, where & and > are plain text."""
    return found[1] * 2 + found[2] * 2


def _variable(header: str) -> str:
    name = "VFLOW_" + header.upper().replace("-", "_")
    return f"%{name}%" if os.name == "nt" else f"${name}"
