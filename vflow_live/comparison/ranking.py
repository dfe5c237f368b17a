"""What `compare` returns: its designs to read, to save, and to show in a notebook."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from vflow_live.ab.folder import DESIGNS
from vflow_live.api.saved import FORMAT
from vflow_live.base.errors import InputError
from vflow_live.base.files import discard, to_json, write_outputs
from vflow_live.comparison import report, summary
from vflow_live.comparison.asked import OUTPUTS
from vflow_live.comparison.designs import Design, DesignScreen, where
from vflow_live.comparison.overview import overview
from vflow_live.comparison.verdict import verdict_on
from vflow_live.measure.results import Finding
from vflow_live.page import images
from vflow_live.variant.verifier.problems import Problem

WORDS_UNREAD = (
    "The model does not read words. It sees where a text is, how large and how strong, and not whether it persuades."
)


class Ranking:
    """Designs beside a control, and which of them is best."""

    def __init__(
        self, designs: Sequence[Design], title: str, final_url: str, notes: Sequence[str], inputs: Sequence[Path]
    ) -> None:
        self.designs = list(designs)
        """The control first, then the other targets, then the stylesheets."""
        self.winner, self.verdict = verdict_on(designs)
        self.notes = list(notes)
        self._title, self._final_url, self._inputs = title, final_url, inputs
        sheets = (each for each in designs if each.export)
        self._files = {id(each): own for each, own in zip(sheets, DESIGNS.items(), strict=False)}

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        control = self.designs[0]
        view = control.view
        return {
            "format": FORMAT,
            "kind": "compare",
            "target": control.name,
            "final_url": self._final_url,
            "title": self._title,
            "verdict": self.verdict,
            "winner": self.winner.name if self.winner else None,
            "strict": view.goal.strict,
            "looks": view.goal.looks,
            "designs": [self._plain(each) for each in self.designs],
            "notes": self.notes,
        }

    def save(self, folder: Path | str) -> None:
        """Write report.html, result.json, summary.md, comparison.png, and design-a.css and so on for `ab export`."""
        folder = Path(folder)
        sheets = {self._files[id(each)][1]: each.export.css for each in self.designs if each.export and each.export.css}
        for file in self._inputs:
            if file.resolve() in {(folder / name).resolve() for name in (*OUTPUTS, *DESIGNS.values())}:
                raise InputError(f"Saving would replace {file}, which was compared. Choose another --out folder.")
        names = [self._variant(each) for each in self.designs]
        page = report.render_report(self.designs, self.verdict, self.winner, self._title, self.notes, names, folder)
        contents = page, to_json(self.to_dict()), summary.markdown(self.designs, self.verdict, self.notes)
        files: dict[str, str | bytes] = dict(zip(OUTPUTS, [*contents, self._repr_png_()], strict=True))
        write_outputs(folder, {**files, **sheets})
        discard(folder, [file for file in DESIGNS.values() if file not in sheets])

    def __repr__(self) -> str:
        """The summary that the terminal shows."""
        return summary.plain(self.designs, self.verdict, self.notes)

    def _repr_png_(self) -> bytes:
        return images.encode(overview(self.designs))

    def _variant(self, design: Design) -> str | None:
        """Its name in an A/B test."""
        return self._files[id(design)][0] if design.export and design.export.css else None

    def _plain(self, design: Design) -> dict[str, Any]:
        variant, export = self._variant(design), design.export
        return {
            "name": design.name,
            "kind": design.kind,
            "match_rate": design.match_rate,
            "lift": design.lift,
            "screens": list(map(_screen, design.screens)),
            "problems": list(map(problem_as_data, design.problems)),
            "export": export and {"variant": variant, "file": DESIGNS.get(variant or ""), "narrowed": export.narrowed},
            "findings_added": list(map(_finding, design.findings_added)),
            "findings_removed": list(map(_finding, design.findings_removed)),
            "changes": design.changes,
            "notes": design.notes,
        }


def _screen(screen: DesignScreen) -> dict[str, Any]:
    view = screen.view
    steps = [view.components[number] for number in view.path] if view else []
    return {
        "viewport": screen.viewport,
        "match_rate": screen.match_rate,
        "lift": screen.lift,
        "path": [asdict(step) | {"box": list(step.box)} for step in steps],
        "forecast": asdict(view.forecast) if view and view.forecast else None,
    }


def problem_as_data(problem: Problem) -> dict[str, Any]:
    keys = "rule", "serious", "message", "subject", "selector", "help", "widths", "theme", "state"
    return {key: getattr(problem, key) for key in keys} | {
        "where": where(problem),
        "windows": [list(each) for each in problem.windows],
        "boxes": [list(each) for each in problem.boxes],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {key: getattr(finding, key) for key in ("rule", "severity", "message", "selector", "help")}
