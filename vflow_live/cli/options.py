"""Options and output that several commands share."""

import contextlib
import dataclasses
import functools
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from vflow_live.base.errors import FolderBusy, InputError
from vflow_live.base.files import to_json
from vflow_live.base.outputs import OUT as OUT
from vflow_live.base.progress import Progress
from vflow_live.browser.access import Access

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _kept(context: click.Context, _: click.Parameter, folder: Path) -> Path:
    from vflow_live.measure.invocation import saving_to

    context.with_resource(saving_to(folder))
    return folder


out = click.option(
    "--out", type=Path, default=OUT, callback=_kept, show_default=True, metavar="DIR", help="Folder for the results."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON instead of a summary.")
model = click.option("--model", type=Path, metavar="FILE", help="A model from `vflow train`, for the bundled one.")
everywhere = click.option("--everywhere", is_flag=True, help="Leave out the guard that keeps a stylesheet to its page.")


def remark(message: str) -> None:
    click.secho(message, err=True, dim=True)


def progress(update: Progress) -> None:
    """A failed run says one thing, so nothing is printed until the input has proved usable."""
    if update.stage != "improved" and (update.stage != "open" or sys.stderr.isatty()):
        remark(update.message)


def finish(result: Mapping[str, object], summary: str, as_json: bool) -> None:
    click.echo(to_json(result) if as_json else summary + "\n", nl=False)


def _header(_: click.Context, __: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise InputError("A header must be one line of the form 'Name: value'.")
    headers = {name.strip(): value.strip() for name, value in (line.split(":", 1) for line in lines)}
    # Without quotes, the rest would be taken for a page or a file, and be named in an error.
    if any(value.lower() in ("", "bearer", "basic", "token") for value in headers.values()):
        raise InputError("A header has no value. Put all of it in quotes, as in --header 'Name: value'.")
    return headers


def _one_viewport(_: click.Context, __: click.Parameter, sizes: tuple[str, ...]) -> str | None:
    if len(sizes) > 1:
        raise InputError("This command takes one --viewport. Run it once for each size.")
    return sizes[0] if sizes else None


def reporting(on_error: Callable[[Path, Exception], None]) -> type[click.Command]:
    """A kind of command that hears of its --out folder when it cannot run, even if its options are at fault."""

    class Reporting(click.Command):
        def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
            with _heard(on_error, _out_in(args)):
                return super().parse_args(ctx, args)

        def invoke(self, ctx: click.Context) -> Any:
            with _heard(on_error, ctx.params["out"]):
                return super().invoke(ctx)

    return Reporting


def _out_in(args: list[str]) -> Path:
    words = [part for word in args for part in (word.split("=", 1) if word.startswith("--out=") else [word])]
    return Path([OUT, *(value for name, value in itertools.pairwise(words) if name == "--out")][-1])


@contextlib.contextmanager
def _heard(on_error: Callable[[Path, Exception], None], out: Path) -> Iterator[None]:
    try:
        yield
    except (click.exceptions.Exit, FolderBusy):
        raise
    except Exception as error:
        with contextlib.suppress(InputError):  # the first error is the news
            on_error(out, error)
        raise


def together(*options: Decorator) -> Decorator:
    """Several options as one decorator."""
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def selectors(name: str, help: str) -> Decorator:
    return click.option(name, multiple=True, metavar="SEL", help=help)


_DEVICE = "phone, tablet, desktop, a device that Playwright knows, or a size"
path = selectors("--path", "A component of the path, by selector or number. Give one, or several in order.")
strict = click.option(
    "--strict", is_flag=True, help="Give the paper's rate instead: first looks in order, within 30 looks."
)
visit = together(
    click.option("--from", "start", metavar="SEL", help="Visitors begin at this element, as if they followed a link."),
    strict,
)
viewport = click.option(
    "--viewport", multiple=True, callback=_one_viewport, metavar="NAME|WxH", help=f"{_DEVICE}.  [default: desktop]"
)
viewports = click.option(
    "--viewport", multiple=True, metavar="NAME|WxH", help=f"{_DEVICE}; may be repeated.  [default: desktop]"
)
components = together(
    click.option("--region", "regions", multiple=True, metavar="X,Y,W,H", help="A fixed component, such as a face."),
    click.option("--structure", type=Path, metavar="FILE", help="Corrections to the designed structure."),
)
_ATTACH = click.option("--attach", metavar="ADDRESS", help="Use the open browser at this DevTools address or port.")
_ACCESS = together(
    selectors("--hide", "Take this off the page while measuring, such as a cookie banner."),
    selectors("--click", "Click this once the page has loaded."),
    click.option("--storage-state", type=Path, metavar="FILE", help="A login, as Playwright saves it."),
    click.option(
        "--header",
        "headers",
        multiple=True,
        callback=_header,
        metavar="'NAME: VALUE'",
        help="Sent to the target's origin only.",
    ),
    click.option(
        "--allow", multiple=True, metavar="ADDRESS", help="Go on if this request fails, or this page is a sign-in page."
    ),
    click.option("--no-sandbox", "sandbox", flag_value=False, default=True, help="Run Chromium without its sandbox."),
)


def access_in_own_browser(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how to get at a page. The command receives them as one `access` argument."""

    @functools.wraps(command)
    def with_access(**given: Any) -> None:
        chosen = {each.name: given.pop(each.name) for each in dataclasses.fields(Access) if each.name in given}
        command(access=Access(**chosen), **given)

    return _ACCESS(with_access)


access = together(access_in_own_browser, _ATTACH)
