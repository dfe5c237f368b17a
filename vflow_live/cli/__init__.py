"""The `vflow` command: thin wrappers over the Python API, which they import only when they run."""

import atexit
import gc
import importlib
import io
import sys
from collections import UserDict
from typing import Any

import click

from vflow_live.base import closing
from vflow_live.cli import errors

COMMANDS = [
    "pages.demo",
    "tutorial.tutorial",
    "pages.inspect",
    "pages.optimize",
    "compare.compare",
    "ab.variants",
    "ab.apply",
    "ab.ab",
    "patch.patch",
    "check.check",
    "batch.batch",
    "models.train",
    "models.evaluate",
    "gaze.gaze",
    "studio.studio",
    "studio.serve",
    "studio.extension",
    "assistant.mcp",
]
"""Each command, as module.function within this package."""


class _OnFirstUse(UserDict[str, Any]):
    """Commands by name. One that runs need not wait for the others to be imported."""

    def __getitem__(self, name: str) -> click.Command:
        if isinstance(module := self.data[name], str):
            self.data[name] = _with_verbose(getattr(importlib.import_module(f"{__name__}.{module}"), name))
        command: click.Command = self.data[name]
        return command


def _with_verbose(command: click.Command) -> click.Command:
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _with_verbose(each)
    return errors.verbose(command)


@click.group(
    cls=errors.Commands,
    commands=_OnFirstUse({name: module for module, name in (entry.split(".") for entry in COMMANDS)}),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="vflow-live")
@errors.verbose
def vflow() -> None:
    """Find the few CSS edits that make more visitors see a page in the order you intend."""


@errors.logged_to_terminal()
def main() -> None:
    """Status 1 means that a check failed, so no error may end with it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(50_000)  # a capture is a great many small objects, none of them garbage
    sys.setswitchinterval(0.0005)  # a call to the browser changes threads several times, and each may wait so long
    atexit.register(gc.freeze)  # which spares a last collection
    try:
        with closing.at_the_end():
            sys.exit(vflow(standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)  # Ctrl-C
    except Exception as error:
        errors.show(error)
    sys.exit(2)
