"""The `vflow` command: thin wrappers over the Python API, which they import only when they run."""

import atexit
import gc
import importlib
import io
import sys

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


@click.group(cls=errors.Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="vflow-live")
def vflow() -> None:
    """Find the few CSS edits that make more visitors see a page in the order you intend."""


def _add_verbose(command: click.Command) -> None:
    errors.verbose(command)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            _add_verbose(each)


for _module, _name in (entry.split(".") for entry in COMMANDS):
    vflow.add_command(getattr(importlib.import_module(f"{__name__}.{_module}"), _name))
_add_verbose(vflow)


@errors.logged_to_terminal()
def main() -> None:
    """Status 1 means that a check failed, so no error may end with it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(50_000)  # a capture is a great many small objects, none of them garbage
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
