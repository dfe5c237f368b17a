"""What `inspect` and `optimize` return: their results to read, to save, and to show in a notebook."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from vflow_live.attention.prediction import PathForecast
from vflow_live.base.arrays import Floats, Image
from vflow_live.base.files import to_json, write_outputs
from vflow_live.base.numbers import counted, percent
from vflow_live.base.outputs import named
from vflow_live.measure.results import Finding, Inspection, Remark, View
from vflow_live.page import images
from vflow_live.page.components import Component
from vflow_live.page.structure import Group
from vflow_live.report import pictures
from vflow_live.report.inspection import inspection_report
from vflow_live.report.optimization import optimization_report
from vflow_live.variant.results import AppliedEdit, MatchRate, Optimization
from vflow_live.variant.worth import Worth

FORMAT = 1


class Attention:
    """Predicted attention on a page."""

    def __init__(self, inspection: Inspection) -> None:
        self.inspection = inspection
        self._view = inspection.view
        self.components: list[Component] = self._view.components
        self.groups: list[Group] = self._view.groups
        self.screenshot: Image = self._view.screenshot
        self.notes: list[str] = inspection.notes
        self.findings: list[Finding] = inspection.audit.findings
        self.suggested_path: list[str] = inspection.audit.suggested_path

    @property
    def order(self) -> Floats:
        """(n, n): the share of viewers predicted to see i before j."""
        return self._view.prediction.order

    @property
    def transition(self) -> Floats:
        """(n, n): the share of viewers predicted to go from i straight to j."""
        return self._view.prediction.transition

    @property
    def viewing_order(self) -> list[int]:
        return self._view.prediction.viewing_order

    def match_rate(self, path: Sequence[int], looks: int | None = None) -> float:
        """The share of viewers predicted to see each of these components in its turn, or the strict rate.

        By default a path gets five looks a step on each screen, and ten at least. With `strict`, it gets 30.
        """
        return self._view.prediction.match_rate(path, looks)

    def explain(self, path: Sequence[int]) -> PathForecast:
        return self._view.prediction.explain(path)

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        found = self.inspection
        view = self._view
        head = {"format": FORMAT, "kind": "inspect", "target": found.target, "final_url": found.final_url}
        rate = {"match_rate": view.rate if view.path else None} | _time(view)
        audit = {
            "findings": [asdict(each) | {"boxes": [list(box) for box in each.boxes]} for each in self.findings],
            "suggested_path": self.suggested_path,
            "purpose": found.audit.purpose,
        }
        return head | {"title": found.title} | audit | _screen(view) | _attention(view) | rate | {"notes": found.notes}

    def save(self, folder: Path | str) -> None:
        """Write report.html, result.json and attention.png."""
        result = to_json(self.to_dict())
        with ThreadPoolExecutor(1) as painter:
            picture, report = painter.submit(self._repr_png_), inspection_report(self.inspection)
        write_outputs(Path(folder), named("inspect", report, result, picture.result()))

    def __repr__(self) -> str:
        return f"<Attention: {len(self.components)} components of {self.inspection.target}>"

    def _repr_png_(self) -> bytes:
        return _png([pictures.attention_picture(self._view)])


class BaseVariant:
    """A stylesheet, and what it is predicted to do."""

    def __init__(self, optimization: Optimization, staged: bool = False) -> None:
        """`staged` says that it will be moved on from where it is saved, so its report must not name that folder."""
        self._staged = staged
        self.optimization = optimization
        self.css: str = optimization.css
        self.match_rate: MatchRate = optimization.match_rate
        self.edits: list[AppliedEdit] = optimization.edits
        self.notes: list[str] = optimization.notes
        self.worth: Worth = optimization.worth

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        found = self.optimization
        return {
            "format": FORMAT,
            "kind": "optimize",
            "target": found.target,
            "final_url": found.final_url,
            "title": found.title,
            "settings": found.settings,
            "strict": found.after[0].goal.strict,
            "approach": found.approach,
            "worth": found.worth,
            "verdict": found.verdict,
            "differs_on": found.differs_on,
            "match_rate": asdict(found.match_rate) | _time(found.after[0]),
            "first": {"before": found.before[0].first, "after": found.after[0].first},
            "edits": [asdict(edit) for edit in found.edits],
            "findings_removed": [_remark(e, view) for view in found.after for e in found.findings_removed(view)],
            "findings_remaining": [_remark(each, view) for view in found.after for each in view.findings],
            "dropped": [asdict(edit) for edit in found.dropped],
            "screens": [
                {
                    "viewport": str(after.device),
                    "match_rate": {"before": before.rate, "after": after.rate},
                    "first": {"before": before.first, "after": after.first},
                    "notes": after.notes,
                    "before": _screen(before),
                    "after": _screen(after),
                }
                for before, after in zip(found.before, found.after, strict=True)
            ],
            "energy": {name: {"before": before, "after": after} for name, (before, after) in found.energy.items()},
            "verification": asdict(found.verification),
            "notes": found.notes,
            "origins": found.origins,
        }

    def save(self, folder: Path | str) -> None:
        """Write variant.css, report.html, result.json, before.png and after.png."""
        found = self.optimization
        before, after = (_png([view.screenshot for view in views]) for views in (found.before, found.after))
        report, result = optimization_report(found, None if self._staged else Path(folder)), to_json(self.to_dict())
        write_outputs(Path(folder), named("optimize", report, result, found.css, before, after))

    def __repr__(self) -> str:
        rate, edits = self.match_rate, counted(len(self.edits), "edit")
        name = self.optimization.after[0].goal.name
        return f"<Variant: {edits}, predicted {name} {percent(rate.before)} to {percent(rate.after)}>"

    def _repr_png_(self) -> bytes:
        return _compared([self])


class Variant(BaseVariant):
    """A stylesheet, and what it is predicted to do. It may be on a caller's Page."""

    def __init__(
        self, optimization: Optimization, undo: Callable[[], None] | None = None, staged: bool = False
    ) -> None:
        super().__init__(optimization, staged)
        self._undo = undo

    def revert(self) -> None:
        """Take the variant off the Page that it was made on. Does nothing if it is not on one."""
        undo, self._undo = self._undo, None
        if undo:
            undo()


V = TypeVar("V", bound=BaseVariant)


class Variants(list[V]):
    """A list that a notebook shows as one picture."""

    def _repr_png_(self) -> bytes | None:
        return _compared(self) if self else None


def _compared(variants: Sequence[BaseVariant]) -> bytes:
    """The page as it was, then with each variant."""
    views = [*variants[0].optimization.before, *(view for each in variants for view in each.optimization.after)]
    return _png([view.screenshot for view in views])


def _png(screens: list[Image]) -> bytes:
    return images.encode(screens[0] if len(screens) == 1 else pictures.stack(screens))


def _component(component: Component) -> dict[str, Any]:
    return asdict(component) | {"box": list(component.box)}


def _remark(remark: Remark, view: View) -> dict[str, str]:
    return {"rule": remark.rule, "severity": remark.severity, "message": remark.message, "viewport": str(view.device)}


def _time(view: View) -> dict[str, Any]:
    return {"looks": view.goal.looks, "seconds": view.goal.seconds, "strict": view.goal.strict}


def _screen(view: View) -> dict[str, Any]:
    return {
        "viewport": list(view.device.size),
        "device": view.device.name or None,
        "start": view.start,
        "path": [_component(view.components[number]) for number in view.path],
        "forecast": asdict(view.forecast) if view.forecast else None,
    }


def _attention(view: View) -> dict[str, Any]:
    predicted = view.prediction
    chances = zip(
        view.components, predicted.share.tolist(), predicted.seen.tolist(), predicted.first.tolist(), strict=True
    )
    return {
        "components": [
            _component(c) | {"share": share, "seen": seen, "first": first} for c, share, seen, first in chances
        ],
        "viewing_order": predicted.viewing_order,
        "groups": [asdict(group) for group in view.groups],
    }
