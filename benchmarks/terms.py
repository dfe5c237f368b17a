"""What each energy term does (Pang et al., section 7.7): the search alone, with each left out in turn.

python -m benchmarks.terms [NAME ...] --study STUDY
"""

import statistics
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks import corpus
from benchmarks.lift import halves
from benchmarks.plain import evaluator_for
from vflow_live.attention.model import load_model
from vflow_live.browser.access import Access
from vflow_live.browser.loader import opened
from vflow_live.search.energy import PRIOR
from vflow_live.search.sampler import GuidedProposer, sample
from vflow_live.search.settings import Settings, Weights

RUNS = [("match", term) for term in ("", *PRIOR, "regularization", "attention")]
RUNS += [("paper", term) for term in ("", "order", "transition")]


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--study", type=Path, required=True, help="Gaze to fit the searching and the scoring model to.")
def main(names: list[str], study: Path) -> None:
    model, judge = map(load_model, halves(study))
    lifts, edits = defaultdict(list), defaultdict(list)
    for page in corpus.pages(names):
        with corpus.serve(page) as url, opened(url, None, Access()) as loader:
            tab = loader.tab()
            for path in page["paths"]:
                evaluator = evaluator_for(tab, path, model, Settings())
                for run in RUNS:
                    settings = Settings(run[0], weights=Weights.of({run[1]: 0} if run[1] else {}))
                    evaluator.weigh(settings)
                    proposer = GuidedProposer(evaluator.edits, np.random.default_rng(0))
                    states = [(), *(step.state for step in sample(proposer, evaluator.judge))]
                    ends = [(), states[-1]]
                    visit = evaluator.energy.visit(ends, evaluator.layouts(ends))
                    before, after = evaluator.measured.view.goal.rates(replace(visit, model=judge))
                    lifts[run].append(float(after / before))
                    edits[run].append(len(states[-1]))
                evaluator.display(())
    for run in RUNS:
        lift, count = statistics.geometric_mean(lifts[run]), statistics.mean(edits[run])
        print(f"{run[0]}, without {run[1] or 'nothing'}: lift {lift:.2f}, {count:.1f} edits, {len(lifts[run])} cases")


if __name__ == "__main__":
    main()
