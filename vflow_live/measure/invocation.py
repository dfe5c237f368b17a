"""Commands that are right as copied: they open the same page in the same way as the run that offers them."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from vflow_live.base.outputs import NEXT, OUT
from vflow_live.base.shell import shell as shell
from vflow_live.base.urls import without_secrets
from vflow_live.browser.access import Access
from vflow_live.browser.device import DESKTOP, Device
from vflow_live.measure.request import Request
from vflow_live.page.components import Box

_OUT = ContextVar("out", default=Path(OUT))


@contextlib.contextmanager
def saving_to(folder: Path) -> Iterator[None]:
    """Within the block, `out_folder` is this one."""
    token = _OUT.set(folder)
    try:
        yield
    finally:
        _OUT.reset(token)


def out_folder() -> Path:
    """The --out of the command that is running, which the commands that it offers keep."""
    return _OUT.get()


def next_folder(report: Path) -> str:
    """Where the commands of the report in this folder write, so that they leave it alone."""
    return (report / NEXT).as_posix()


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
    """Where the commands write, if not to the usual folder."""
    strict: bool = False
    start: str | None = None

    def asking(self, request: Request) -> "Invocation":
        return replace(self, regions=request.regions, strict=request.strict, start=request.start)

    def command(self, name: str, *more: object) -> str:
        """Such as `command("optimize", *repeated("--path", path))`."""
        access = self.access
        options = {
            "--viewport": () if list(self.devices) == [DESKTOP] else self.devices,
            "--region": [",".join(f"{side:g}" for side in region) for region in self.regions],
            "--strict": self.strict,
            "--structure": self.structure,
            "--model": self.model,
            "--storage-state": access.storage_state,
            "--from": self.start,
            "--out": self.out,
            "--click": access.click,
            "--hide": access.hide,
            "--allow": [*map(without_secrets, access.allow)],
            "--attach": without_secrets(access.attach or ""),
            "--no-sandbox": not access.sandbox,
        }
        line = offered(name, without_secrets(self.target), *more, options=options)
        return " ".join([line, *(f'--header "{name}: {_variable(name)}"' for name in access.headers)])

    @property
    def note(self) -> str:
        """What the user must supply before a command works, if anything."""
        needs = [f"set {_variable(name)} to the value of your {name} header" for name in self.access.headers]
        needs += ["put the secret parts of the address back"] * (without_secrets(self.target) != self.target)
        return f"Commands leave out your secrets. Before you run one, {' and '.join(needs)}." if needs else ""


def offered(name: str, *words: object, options: Mapping[str, object] | None = None) -> str:
    """A command such as `ab export`, for a report or the terminal. The first of `words` is its argument."""
    argument = [f"./{word}" if str(word).startswith("-") else word for word in words[:1]]
    return shell(["vflow", *name.split(), *argument, *words[1:], *spelt(options or {})])


def spelt(options: Mapping[str, object]) -> list[object]:
    """True is a flag, and a list repeats its option. What is empty, and the usual --out, is left out."""
    words: list[object] = []
    for option, value in options.items():
        if value is True:
            words.append(option)
        elif value and (option != "--out" or Path(str(value)) != Path(OUT)):
            words += repeated(option, value if isinstance(value, list | tuple) else [value])
    return words


def repeated(option: str, values: Iterable[object]) -> list[object]:
    return [word for value in values for word in (option, value)]


def _variable(header: str) -> str:
    name = "VFLOW_" + header.upper().replace("-", "_")
    return f"%{name}%" if os.name == "nt" else f"${name}"
