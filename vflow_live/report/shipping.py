"""The commands that take a variant from a report to a site."""

from dataclasses import dataclass
from pathlib import Path

from vflow_live.measure.invocation import Invocation, next_folder, offered, out_folder
from vflow_live.variant.results import Optimization


@dataclass(frozen=True)
class Step:
    title: str
    about: str
    command: str


def ways_to_ship(target: str, folder: Path | None, stylesheet: str, variant: str | None = None) -> list[Step]:
    """The usual way first. Without a folder there is only the stylesheet, which the reader must save."""
    page = _file_of(target)
    about = "Copies the stylesheet beside the page and links it. --undo takes it out again."
    about += "" if page else " Put your own HTML file in the place of index.html."
    link = offered("apply", (folder or Path()) / stylesheet, argument(page or Path("index.html")))
    if folder is None:
        return [Step("Link it into a static page", f"First save the stylesheet as {stylesheet}. {about}", link)]
    return [
        into_source(folder, variant),
        Step("Link it into a static page", about, link),
        Step(
            "Test on real visitors",
            "Writes a script that runs an A/B test against the page as it is. GrowthBook and PostHog work too.",
            export_command(folder),
        ),
    ]


def export_command(folder: Path) -> str:
    return offered("ab export", folder, options={"--to": "snippet", "--out": out_folder()})


def into_source(folder: Path, variant: str | None) -> Step:
    return Step(
        f"Put variant {variant} in your code" if variant else "Put it in your code",
        "Writes a diff for you to review, and changes nothing yet. --source is the folder of your site’s code.",
        offered("patch", folder, options={"--source": ".", "--variant": variant, "--out": out_folder()}),
    )


def another_try(result: Optimization) -> Step:
    """What to do when no edit helps."""
    if result.settings.get("strength") == "bold":
        about = "If you gave options to open the page, such as --storage-state or --hide, add them again."
        command = Invocation(result.target, [result.before[0].device], out=next_folder(out_folder())).command("inspect")
        return Step("See what holds the page back", about, command)
    if not result.again:
        return Step("Allow bolder edits", 'Call optimize again with strength="bold".', "")
    about = "The same run, with wider limits on each edit. A command never holds a password or a header’s value."
    return Step("Allow bolder edits", about, f"{result.again} --strength bold")


def _file_of(target: str) -> Path | None:
    if "://" in target:
        return None
    page = Path(target)
    return page if page.suffix.lower() in (".html", ".htm") else page / "index.html" if page.is_dir() else None


def argument(path: Path) -> str:
    """A name that starts with a dash would be read as an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
