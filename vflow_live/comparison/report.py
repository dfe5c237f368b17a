"""The report of `compare`."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from vflow_live.comparison import summary
from vflow_live.comparison.designs import Design, where
from vflow_live.measure.results import View
from vflow_live.page.components import Box
from vflow_live.regression.pixels import NOISE
from vflow_live.report import layers, pictures
from vflow_live.report.document import render
from vflow_live.report.marks import Sheet, slider_start
from vflow_live.report.shipping import Step, export_command
from vflow_live.variant.verifier.verify import Evidence


def render_report(
    designs: Sequence[Design],
    verdict: str,
    winner: Design | None,
    title: str,
    notes: Sequence[str],
    variants: Sequence[str | None],
    folder: Path,
) -> str:
    """`variants` has each design's name in an A/B test, if it is exported."""
    return render(
        "comparison",
        "comparison",
        designs=designs,
        verdict=verdict,
        winner=winner,
        page_title=title,
        notes=notes,
        variants=variants,
        step=_next_step(designs, winner, any(variants), folder),
        heatmap=pictures.view_heatmap,
        path_of=_path,
        marks_of=_marks,
        split_of=_split,
        where=where,
        tally=summary.tally,
    )


def _next_step(designs: Sequence[Design], winner: Design | None, is_exported: bool, folder: Path) -> Step:
    best = max(designs[1:], key=lambda each: each.mean_lift)
    if winner and winner.kind != "control":
        if is_exported and winner.kind == "stylesheet":
            about = "Writes a script that tests each exported stylesheet against the page as it is."
            return Step("Test on real visitors", about, export_command(folder))
        return Step("Test on real visitors", "vflow ab plan says how many visitors a test needs.", "")
    if best.serious:
        return Step(
            "Mend the problems", f"Each problem of {best.name} below says what to change. Then compare again.", ""
        )
    return Step("Try a bolder design", "Order and size move the gaze most. Colour and spacing move it little.", "")


def _path(view: View) -> layers.Layer:
    return layers.path(view, layers.sheet_for(view))


def _split(was: View, now: View) -> int:
    """Nothing says where a design differs from the control, so their pixels must."""
    rows, columns = map(min, was.screenshot.shape[:2], now.screenshot.shape[:2])
    differs = cv2.absdiff(was.screenshot[:rows, :columns], now.screenshot[:rows, :columns]).max(axis=0) > NOISE
    return slider_start([Box(x, 0, 1, rows) for x in differs.nonzero()[0][:1].tolist()], columns)


def _marks(number: int, evidence: Evidence) -> layers.Layer:
    height, width = evidence.picture.shape[:2]
    return layers.changed(str(number), evidence.boxes, Sheet(width, height, []))
