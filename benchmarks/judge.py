"""Scores any optimizer's stylesheet in one way: on a new load of the page, with a model that no search used."""

import contextlib
import datetime
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import corpus
from vflow_live.attention.model import BUNDLED, RESAMPLES, Model
from vflow_live.base.files import write_atomically
from vflow_live.browser.access import Access
from vflow_live.browser.device import Device
from vflow_live.browser.loader import Repeatable, opened
from vflow_live.cli.options import progress
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.rules.strength import Strength
from vflow_live.studies.loading import read_study
from vflow_live.training.samples import prepare
from vflow_live.training.train import fit_model
from vflow_live.variant.breakpoints import NARROWEST, WIDEST
from vflow_live.variant.verifier.problems import UNMATCHED
from vflow_live.variant.verifier.verify import Verifier

AUDITED = 8
_CLOCK = datetime.datetime(2025, 1, 1, tzinfo=datetime.UTC)


@dataclass(frozen=True)
class Score:
    before: float
    after: float
    edits: int
    damage: list[str]
    """Why it breaks rules, on the device that it was made for."""

    @property
    def lift(self) -> float:
        """A stylesheet that hides the path has a tiny one, so that means stay defined."""
        return max(self.after / self.before, 0.01)


def half(folder: Path, start: int) -> Path:
    """A model of every other training page from `start`. It is kept until the bundled model changes."""
    name = hashlib.sha256(BUNDLED.read_bytes() + bytes(folder.resolve())).hexdigest()[:12]
    file = corpus.CACHE / f"{name}-half-{start}.npz"
    if not file.exists():
        study = read_study(folder)
        samples = prepare(study, [page for page in study.pages if not page.held_out][start::2], progress, recut=True)
        model = fit_model(samples, None, folder.name, progress, resample=False)
        fits = [model.weights()] * (1 + RESAMPLES)  # a model file has room for them, and scoring needs no ranges
        write_atomically(file, Model.of(fits, model.forests, model.origin).to_bytes())
    return file


class Judge(Verifier):
    def score(self, css: str, edits: int) -> Score:
        verdict = self.verify(css, everywhere=False)
        damage = sorted({each.message for each in verdict.problems if each.rule != UNMATCHED})
        return Score(verdict.before.rate, verdict.after.rate if verdict.after else 0, edits, damage)

    def audit(self, css: str, seed: int) -> list[str]:
        """The harm that a stylesheet does to the whole page at widths drawn at random, which no run has checked."""
        page, widths = self.screen.page, np.geomspace(NARROWEST, WIDEST, AUDITED + 1).astype(int)
        part, found = self.part(css), []
        for width in np.random.default_rng(seed).integers(widths[:-1], widths[1:]).tolist():
            if page.emulate(device := self.screen.device.at_width(width)):
                page.tab.settle()
            windows = Verifier(replace(self.screen, device=device), self.limits).windows
            found += [f"at {width} px {each.rule.reason}" for each in windows.harm(windows.own, [part])]
        self.screen.show()
        return found


@contextlib.contextmanager
def judging(url: str, path: Sequence[str], device: Device, model: Model, limits: Strength) -> Iterator[Judge]:
    """The page runs on a virtual clock, so that a countdown or a carousel does not move between scores."""
    with opened(url, device, Access(), Repeatable(_CLOCK)) as loader:
        yield Judge(LivePage(loader.tab(), Request.checked(path), model).screen(), limits)
