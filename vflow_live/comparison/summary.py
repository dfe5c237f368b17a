"""A comparison in words: for the terminal, and for a pull request."""

from collections.abc import Iterator, Sequence

from vflow_live.base.numbers import counted, percent, times
from vflow_live.base.text import in_order
from vflow_live.comparison.designs import Design, DesignScreen, told
from vflow_live.regression.report import literal, printable

_LISTED = 8


def plain(designs: Sequence[Design], verdict: str, notes: Sequence[str]) -> str:
    lines = [verdict, _goal(designs[0])]
    for design in designs:
        rates = "; ".join(
            _rate(design, each) + f" at {each.viewport}" * (len(design.screens) > 1) for each in design.screens
        )
        lines += [f"  {title(design)}: {rates}", *(f"    • {line}" for line in _details(design))]
    return "\n".join(map(printable, [*lines, *notes]))


def markdown(designs: Sequence[Design], verdict: str, notes: Sequence[str]) -> str:
    viewports = [literal(screen.viewport) for screen in designs[0].screens]
    lines = [f"**{literal(verdict)}**", "", literal(_goal(designs[0])), ""]
    lines += [f"| Design | {' | '.join(viewports)} | Problems |", "|---" * (len(viewports) + 2) + "|"]
    for design in designs:
        cells = [title(design), *(_rate(design, screen) for screen in design.screens), tally(design)]
        lines.append(f"| {' | '.join(map(literal, cells))} |")
    for design in designs:
        if details := [f"- {literal(line)}" for line in _details(design)]:
            lines += ["", f"### {literal(design.name)}", "", *details]
    proof = "Rates are predictions, not measurements of your visitors. An A/B test is the proof."
    return "\n".join([*lines, *(f"\n{literal(note)}" for note in (*notes, proof))]) + "\n"


def title(design: Design) -> str:
    return f"Control ({design.name})" if design.kind == "control" else design.name


def tally(design: Design) -> str:
    if design.kind in ("control", "picture"):
        return "not checked"
    counts = (len(design.serious), "serious problem"), (len(design.problems) - len(design.serious), "minor problem")
    return ", ".join(counted(*each) for each in counts if each[0]) or "no problems"


def _goal(control: Design) -> str:
    view = control.view
    return f"Predicted {view.goal.name} of {in_order(view.components[n].name for n in view.path)}, {view.goal.within}:"


def _rate(design: Design, screen: DesignScreen) -> str:
    return percent(screen.match_rate) + f" ({times(screen.lift)})" * (design.kind != "control")


def _details(design: Design) -> Iterator[str]:
    problems = [f"{told(each)}. [{each.rule}{', serious' * each.serious}] {each.help}" for each in design.problems]
    yield from _first(problems, "problem")
    yield from (f"New finding: {each.message} [{each.rule}, {each.severity}]" for each in design.findings_added)
    yield from (f"Finding gone: {each.message} [{each.rule}]" for each in design.findings_removed)
    yield from _first(design.changes, "change")
    yield from design.export.narrowed if design.export else ()
    yield from design.notes


def _first(lines: Sequence[str], noun: str) -> list[str]:
    more = len(lines) - _LISTED
    return [*lines[:_LISTED], *[f"and {counted(more, f'more {noun}')}, which the report lists"] * (more > 0)]
