"""The verdict on some rates, and the text of an exported stylesheet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vflow_live.comparison.designs import Design, DesignScreen
from vflow_live.comparison.export import confined
from vflow_live.comparison.verdict import verdict_on
from vflow_live.variant.verifier.problems import Problem

HARM = Problem("overlap", "Content would overlap", None, ((1280, 800),))


def ranked(*others):
    """Each is its lifts on two viewports, and whether it does harm."""
    return [
        Design(
            name,
            kind,
            [DesignScreen(at, lift / 10, lift, None) for at, lift in zip("xy", lifts, strict=True)],
            [HARM] * harms,
        )
        for name, kind, (lifts, harms) in zip(
            "oabc", ["control", *["stylesheet"] * 3], [((1, 1), 0), *others], strict=False
        )
    ]


@pytest.mark.parametrize(
    ("others", "winner", "words"),
    [
        ([((2, 1.5), 0)], "a", "a is best: a predicted 10% → 20% (2.0×) at x; 10% → 15% (1.50×) at y."),
        ([((1.02, 1.03), 0)], None, "Too close to call: a scores"),
        ([((2, 2), 0), ((2.02, 2), 0)], None, "Too close to call between the best two"),
        ([((3, 0.7), 0)], None, "No design is best on every viewport"),
        ([((0.5, 0.5), 0), ((4, 4), 1)], "o", "The control is best. a scores 0.50× at x and 0.50× at y. b scores 4.0×"),
        (
            [((0.5, 0.5), 0), ((1.04, 1.04), 1)],
            "o",
            "The control is best. a scores 0.50× at x and 0.50× at y. b scores",
        ),
    ],
)
def test_the_verdict(others, winner, words):
    verdict = verdict_on(ranked(*others))
    assert (verdict.winner and verdict.winner.name, verdict.words[: len(words)]) == (winner, words)


@given(st.lists(st.tuples(st.tuples(st.floats(0, 9), st.floats(0, 9)), st.booleans()), min_size=1, max_size=3))
def test_a_design_that_does_harm_never_wins(others):
    winner = verdict_on(ranked(*others)).winner
    assert not (winner and winner.problems)


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("a, :is(b, c) > d::after, e:before { top: 0 }", "a!T, :is(b, c) > d!T::after, e!T:before { top: 0 }"),
        ('[a="{,"] /* } */{ b: url(x;{) ; & c { top: 0 } }', '[a="{,"]!T { b: url(x;{) ; & c { top: 0 } }'),
        ("@import 'a';@media print { a{} } @keyframes a { to {} }", "@media print { a!T{} } @keyframes a { to {} }"),
        (r".md\:a\,b { top: 0 }} c { top: 0", r".md\:a\,b!T { top: 0 }! c!T { top: 0}"),
    ],
)
def test_every_selector_gets_the_guard_and_no_block_stays_open(css, expected):
    assert confined(css, "!T") == expected


def test_the_root_is_tested_itself():
    assert confined("html.a, :root a {}", ":where(.b *)") == "html.a:where(.b), :root a:where(.b *) {}"
