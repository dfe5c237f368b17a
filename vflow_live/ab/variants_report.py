"""The report of `variants`: each beside the control."""

from collections.abc import Mapping
from pathlib import Path

from vflow_live.report import shipping
from vflow_live.report.document import render
from vflow_live.report.optimization import compared
from vflow_live.variant.results import Optimization


def variants_report(
    variants: Mapping[str, Optimization], notes: list[str], folder: Path, files: Mapping[str, str]
) -> str:
    """`variants` has the best first, and `files` names their stylesheets."""
    return render(
        "ab",
        "variants",
        best=next(iter(variants.values()), None),
        variants=variants,
        screens={name: list(compared(variant)) for name, variant in variants.items()},
        ways={name: shipping.ways_to_ship(each.target, folder, files[name], name) for name, each in variants.items()},
        notes=notes,
    )
