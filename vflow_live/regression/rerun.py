"""The commands that run a check again, and that approve what it found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vflow_live.base.errors import InputError
from vflow_live.browser.clock import is_off
from vflow_live.measure.invocation import Invocation, repeated, shell, spelt

if TYPE_CHECKING:
    from vflow_live.project.check_settings import CheckOptions
    from vflow_live.regression.findings import Outcome


@dataclass(frozen=True)
class Rerun:
    check: str
    update: str
    note: str = ""
    """What the user must supply first, if anything."""
    placed: bool = True
    """Whether the commands already say where their report goes."""

    def into(self, folder: Path) -> Rerun:
        """For a report in this folder, which the commands replace in place of another."""
        if self.placed or not (out := spelt({"--out": folder})):
            return self
        return Rerun(f"{self.check} {shell(out)}", f"{self.update} {shell(out)}", self.note)


class NeedsRecording(InputError):
    """There is no baseline that could answer the check, so an update is the remedy."""

    rerun: Rerun | None = None


def rerun_of(
    invocation: Invocation,
    place: Sequence[object],
    options: CheckOptions,
    outcomes: Sequence[Outcome],
    pages: Sequence[str] | None = None,
) -> Rerun | None:
    """`place` is the words that find the baselines. `pages` is those asked for in a project, and None without one."""
    if options.get("hover"):  # the command line cannot ask for it
        return None
    words = [*place]
    given: dict[str, object] = {**options}
    for name in ("pixels", "layout", "attention", "clock"):
        if (value := given.get(name, True)) is not True:
            words += [f"--{name}", "off" if is_off(value) else value]
    words += ["--variant", variant] if (variant := options.get("variant")) else []
    masks = options.get("mask", ())
    masks = [masks] if isinstance(masks, str) else [*masks]
    if masks and pages is None:  # A check adds its masks to the baseline's, but an update replaces those.
        masks = [*(mask for each in outcomes for mask in each.masks), *masks]
    words += repeated("--mask", dict.fromkeys(masks))
    # An update keeps the baseline's path, which is safer than numbers that may name other components by now.
    if not outcomes or any(each.needs_recording for each in outcomes):
        words += repeated("--path", options.get("path", ()))
    waiting = [] if pages is None else list(dict.fromkeys(each.name for each in outcomes if each.approvable)) or pages
    return Rerun(
        invocation.command("check", *words, *repeated("--page", pages or ())),
        invocation.command("check", *words, *repeated("--page", waiting), "--update"),
        invocation.note,
        placed=bool(invocation.out),
    )
