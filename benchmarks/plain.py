"""The search beside the plain method: the paper's sampler, with a round trip and scikit-learn calls per proposal.

python -m benchmarks.plain [NAME ...] [--paths 0,1,2]
"""

import copy
import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import click
import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn.tree._tree import NODE_DTYPE, Tree

from benchmarks import corpus
from vflow_live.attention.features import COLUMNS
from vflow_live.attention.forest import DEPTH, Forest
from vflow_live.attention.model import Model, load_model
from vflow_live.base.arrays import Floats
from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.browser.tab import Tab
from vflow_live.measure.live_page import LivePage
from vflow_live.measure.request import Request
from vflow_live.page.edits import State
from vflow_live.search.evaluator import Evaluator
from vflow_live.search.sampler import GuidedProposer, Proposer, sample
from vflow_live.search.settings import Settings

WORTHWHILE = 1.15


@dataclass(frozen=True)
class InScikitLearn:
    regressor: Any

    def predict(self, features: Floats) -> Floats:
        return np.asarray(self.regressor.predict(features.reshape(-1, len(COLUMNS)))).reshape(features.shape[:-1])


def in_scikit_learn(forest: Forest) -> InScikitLearn:
    """The same trees, as the estimator that they were fitted in."""
    inner = 2**DEPTH - 1
    regressor = RandomForestRegressor(len(forest.leaves))
    regressor.estimators_ = []
    for columns, thresholds, leaves in zip(forest.columns, forest.thresholds, forest.leaves, strict=True):
        nodes = np.zeros(2 * inner + 1, NODE_DTYPE)
        nodes["left_child"] = nodes["right_child"] = -1
        nodes["left_child"][:inner], nodes["right_child"][:inner] = 2 * np.arange(inner) + [[1], [2]]
        nodes["feature"][:inner], nodes["threshold"][:inner] = columns[1:], thresholds[1:]
        estimator = DecisionTreeRegressor()
        estimator.tree_ = Tree(len(COLUMNS), np.ones(1, np.intp), 1)
        values = np.concatenate([np.zeros(inner), leaves]).reshape(-1, 1, 1)
        estimator.tree_.__setstate__({"max_depth": DEPTH, "node_count": len(nodes), "nodes": nodes, "values": values})
        estimator.n_outputs_, estimator.n_features_in_ = 1, len(COLUMNS)
        regressor.estimators_.append(estimator)
    regressor.n_outputs_, regressor.n_features_in_ = 1, len(COLUMNS)
    return InScikitLearn(regressor)


def evaluator_for(tab: Tab, path: list[str], model: Model, settings: Settings) -> Evaluator:
    live = LivePage(tab, Request.checked(path), model)
    return Evaluator(live.screen(), settings)


def plain(tab: Tab, path: list[str], model: Model) -> tuple[float, float]:
    """The lift after 1,000 proposals, and the seconds that they took."""
    evaluator = evaluator_for(tab, path, model, Settings(objective="paper"))

    def judge(states: Sequence[State], keep: State) -> list[float]:
        evaluator.forget()
        return evaluator.judge(states, keep)

    start = time.perf_counter()
    steps = list(sample(Proposer(evaluator.edits, np.random.default_rng(0)), judge))
    seconds = time.perf_counter() - start
    before, after = evaluator.rates([(), steps[-1].state if steps else ()])
    evaluator.display(())
    return float(after / before), seconds


def ours(tab: Tab, path: list[str], lift: float) -> float:
    """The seconds until the search reaches a lift; infinite if it never does."""
    evaluator = evaluator_for(tab, path, load_model(), Settings())
    start = time.perf_counter()
    proposer = GuidedProposer(evaluator.edits, np.random.default_rng(0))
    steps = [(step.state, time.perf_counter() - start) for step in sample(proposer, evaluator.judge)]
    before, *rates = evaluator.rates([(), *(state for state, _ in steps)])
    evaluator.display(())
    return next((seconds for (_, seconds), rate in zip(steps, rates, strict=True) if rate >= before * lift), math.inf)


def compare(names: Sequence[str], paths: Sequence[int]) -> str:
    model = copy.copy(load_model())
    vars(model)["forests"] = {name: in_scikit_learn(forest) for name, forest in model.forests.items()}
    ratios, cases = [], 0
    for page in corpus.pages(names):
        with corpus.serve(page) as url, opened(url, None, Access()) as loader:
            tab = loader.tab()
            for index in paths:
                cases += 1
                lift, seconds = plain(tab, page["paths"][index], model)
                line = f"{page['name']}-{index}: the plain method reaches {lift:.2f}x in {seconds:.1f} s"
                if lift >= WORTHWHILE:
                    ratios.append(seconds / ours(tab, page["paths"][index], lift))
                    line += f"; the search is {ratios[-1]:.0f}x faster" if ratios[-1] else "; the search ends lower"
                click.echo(line, err=True)
    median = f"{statistics.median(ratios):.0f}x" if ratios else "not measured"
    return (
        f"search against the plain method: median {median} in {len(ratios)} of {cases} cases, {ratios.count(0)} missed"
    )


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--paths", default="0")
def main(names: list[str], paths: str) -> None:
    print(compare(names, [int(index) for index in paths.split(",")]))


if __name__ == "__main__":
    main()
