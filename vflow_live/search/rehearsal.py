"""A finding's command is offered only if its search, tried beforehand, removes the finding."""

from dataclasses import replace

import numpy as np

from vflow_live.audit.evidence import Evidence
from vflow_live.audit.fault import Fault
from vflow_live.base.errors import NotOnPage
from vflow_live.browser.screenshots import Camera
from vflow_live.measure.live_page import LivePage, Screen
from vflow_live.measure.results import Fix
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.sampler import GuidedProposer, sample
from vflow_live.search.settings import Settings


def can_mend(screen: Screen, fix: Fix, fault: Fault, evidence: Evidence, camera: Camera | None = None) -> bool:
    """It stops at the first edits that do, and takes them off the page again."""
    page, settings = screen.page, Settings(strength=fix.strength or Settings.strength, first=fix.first)
    request = replace(page.request, path=fix.path, start="body", hide=(), strict=False)
    try:
        evaluator = Evaluator(LivePage(page.tab, request, page.model, camera).screen(), settings, (fault, evidence))
    except NotOnPage:
        return False
    steps = sample(GuidedProposer(evaluator.edits, np.random.default_rng(settings.seed)), evaluator.judge)
    try:
        return any(min(evaluator.mended(step.state), default=0) >= 1 for step in steps)
    finally:
        evaluator.display(())
