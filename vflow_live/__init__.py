"""Find the few CSS edits that make more visitors see a web page in the order you intend."""

from typing import TYPE_CHECKING

from vflow_live.base.lazy import on_first_use

if TYPE_CHECKING:
    from vflow_live import ab as ab
    from vflow_live import aio as aio
    from vflow_live.ab.analysis import Analysis as Analysis
    from vflow_live.ab.analysis import Measured as Measured
    from vflow_live.ab.applying import Applied as Applied
    from vflow_live.ab.planning import Plan as Plan
    from vflow_live.ab.weights import Split as Split
    from vflow_live.api.calls import inspect as inspect
    from vflow_live.api.calls import optimize as optimize
    from vflow_live.api.calls import variants as variants
    from vflow_live.api.results import Attention as Attention
    from vflow_live.api.results import Variant as Variant
    from vflow_live.attention.prediction import PathForecast as PathForecast
    from vflow_live.base.errors import BrowserError as BrowserError
    from vflow_live.base.errors import InputError as InputError
    from vflow_live.base.errors import VflowError as VflowError
    from vflow_live.base.progress import Listener as Listener
    from vflow_live.base.progress import Progress as Progress
    from vflow_live.batch.api import run_batch as run_batch
    from vflow_live.batch.jobs import Row as Row
    from vflow_live.batch.running import Batch as Batch
    from vflow_live.browser.access import Access as Access
    from vflow_live.browser.clock import Moment as Moment
    from vflow_live.browser.clock import pin as pin
    from vflow_live.browser.loader import Target as Target
    from vflow_live.comparison.api import compare as compare
    from vflow_live.comparison.asked import CompareOptions as CompareOptions
    from vflow_live.comparison.asked import Stylesheets as Stylesheets
    from vflow_live.comparison.designs import Design as Design
    from vflow_live.comparison.designs import DesignScreen as DesignScreen
    from vflow_live.comparison.designs import Export as Export
    from vflow_live.comparison.ranking import Ranking as Ranking
    from vflow_live.measure.devices import Viewport as Viewport
    from vflow_live.measure.request import Region as Region
    from vflow_live.measure.request import SelectorLike as SelectorLike
    from vflow_live.measure.results import Finding as Finding
    from vflow_live.page.components import Box as Box
    from vflow_live.page.components import Component as Component
    from vflow_live.page.structure import Group as Group
    from vflow_live.page.structure import Item as Item
    from vflow_live.project.check_settings import CheckOptions as CheckOptions
    from vflow_live.regression import findings as _findings
    from vflow_live.regression.api import check as check
    from vflow_live.regression.findings import Outcome as Outcome
    from vflow_live.regression.findings import Varying as Varying
    from vflow_live.regression.result import Check as Check
    from vflow_live.search.options import Options as Options
    from vflow_live.search.settings import Weights as Weights
    from vflow_live.source.api import patch as patch
    from vflow_live.source.results import Comparison as Comparison
    from vflow_live.source.results import Difference as Difference
    from vflow_live.source.results import PatchedEdit as PatchedEdit
    from vflow_live.source.results import SourcePatch as SourcePatch
    from vflow_live.variant.results import AppliedEdit as AppliedEdit
    from vflow_live.variant.results import MatchRate as MatchRate
    from vflow_live.variant.verifier.problems import Problem as Problem

    CheckFinding = _findings.Finding

_NAMES = {
    "ab.analysis": "Analysis Measured",
    "ab.applying": "Applied",
    "ab.planning": "Plan",
    "ab.weights": "Split",
    "api.calls": "inspect optimize variants",
    "api.results": "Attention Variant",
    "attention.prediction": "PathForecast",
    "base.errors": "BrowserError InputError VflowError",
    "base.progress": "Listener Progress",
    "batch.api": "run_batch",
    "batch.jobs": "Row",
    "batch.running": "Batch",
    "browser.access": "Access",
    "browser.clock": "pin Moment",
    "browser.loader": "Target",
    "comparison.api": "compare",
    "comparison.asked": "CompareOptions Stylesheets",
    "comparison.designs": "Design DesignScreen Export",
    "comparison.ranking": "Ranking",
    "measure.devices": "Viewport",
    "measure.request": "Region SelectorLike",
    "measure.results": "Finding",
    "page.components": "Box Component",
    "page.structure": "Group Item",
    "project.check_settings": "CheckOptions",
    "regression.api": "check",
    "regression.findings": "Outcome Varying",
    "regression.findings:Finding": "CheckFinding",
    "regression.result": "Check",
    "search.options": "Options",
    "search.settings": "Weights",
    "source.api": "patch",
    "source.results": "Comparison Difference PatchedEdit SourcePatch",
    "variant.results": "AppliedEdit MatchRate",
    "variant.verifier.problems": "Problem",
}
"""The public names of each module. They load on first use, so that the command line starts quickly."""
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = list(_HOMES)
__getattr__ = on_first_use(__name__, ["ab", "aio"], _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "ab", "aio"]
