"""How a failure reaches the terminal: one line, and with --verbose the traceback before it."""

import contextlib
import logging
import re
from collections.abc import Iterator

import click

from vflow_live.base.errors import VflowError
from vflow_live.base.urls import without_secrets

_log = logging.getLogger("vflow_live")
_FRAME = re.compile(r'(^  File ".*", line \d+.*\n(?:    .*\n)*)', re.M)
_QUOTED = re.compile(r"""(?<!\w)b?(['"]).*\1""")
_LOGIN = re.compile(r"((?:cookie|authorization)\s*[:=]|Call log:(?=\n)).*(\n +\S.*)*", re.I)
_URL = re.compile(r"\w+://\S+")
_STRAY_WORDS = "An option is unknown, or a word is left over. Put all of a header in quotes: --header 'Name: value'."
_ABOUT_CODE = ("AttributeError:", "ImportError:", "ModuleNotFoundError:", "NameError:", "TypeError:")
"""What these errors quote is a name in the program, not the user's data."""


def _show_tracebacks(_: click.Context, __: click.Parameter, wanted: bool) -> None:
    if wanted:
        _log.setLevel(logging.DEBUG)


verbose = click.option(
    "--verbose",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_tracebacks,
    help="Show the traceback of an error.",
)


class _WithoutLogins(logging.Formatter):
    """Frames stay whole. Messages lose what could hold a login: quoted values, headers and a URL's secrets."""

    def format(self, record: logging.LogRecord) -> str:
        parts = _FRAME.split(super().format(record))
        parts[::2] = ["\n".join(map(_cleaned, _LOGIN.sub(r"\1 …", text).split("\n"))) for text in parts[::2]]
        return "".join(parts)


def _shown(url: re.Match[str]) -> str:
    return without_secrets(re.sub("//.*@", "//", url[0]))


def _cleaned(line: str) -> str:
    line = _URL.sub(_shown, line)
    return line if line.startswith(_ABOUT_CODE) else _QUOTED.sub(r"\1…\1", line)


@contextlib.contextmanager
def logged_to_terminal() -> Iterator[None]:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutLogins())
    _log.addHandler(handler)
    try:
        yield
    finally:
        _log.removeHandler(handler)
        _log.setLevel(logging.NOTSET)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        has_header = any(word.startswith("--header") for word in ctx.args)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if has_header and not isinstance(error, click.BadParameter):
                raise click.UsageError(_STRAY_WORDS, error.ctx) from None
            if (message := _URL.sub(_shown, error.format_message())) != error.format_message():
                raise click.UsageError(message, error.ctx) from None
            raise
        except (EOFError, BrokenPipeError) as error:  # click would take one for Ctrl-C, and exit with 1 for the other
            raise VflowError(message_of(error)) from error


def show(error: Exception) -> None:
    _log.debug("The command failed.", exc_info=error)
    click.echo(f"vflow: {message_of(error)}", err=True)


def message_of(error: Exception) -> str:
    """Another library's message could quote a cookie or a URL's password."""
    if isinstance(error, VflowError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {without_secrets(str(error.filename))}: {error.strerror}. Check its name and permissions."
    return f"Stopped by an unexpected {type(error).__name__}. --verbose shows where."
