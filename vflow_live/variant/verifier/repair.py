"""Taking back as little as possible of a variant that does harm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vflow_live.variant.verifier.parts import Part, Variants
from vflow_live.variant.verifier.problems import Harm

Examine = Callable[[Variants], Sequence[Sequence[Harm]]]
"""The harm that each candidate does."""


@dataclass(frozen=True)
class Repaired:
    kept: list[Part]
    removed: list[tuple[Part, str]]
    """With the harm that each did."""


def repair(parts: Sequence[Part], examine: Examine, soften: bool = False) -> Repaired:
    """Remove, one by one, the part that does the most harm for the least lift. `soften` tries a milder step first."""
    kept, removed = list(parts), []
    found = examine([kept])[0] if kept else []
    while found and kept:
        without = [kept[:place] + kept[place + 1 :] for place in range(len(kept))]
        left = examine(without)
        place = min(range(len(kept)), key=lambda i: (sum(len(harm.elements) or 1 for harm in left[i]), kept[i].lift))
        if soften and (milder := kept[place].milder):
            kept[place] = milder
            found = examine([kept])[0]
        else:
            cured = [harm for harm in found if harm not in left[place]] or found
            removed.append((kept[place], cured[0].rule.reason))
            kept, found = without[place], left[place]
    # Where no single removal helped, an innocent part may have gone before the guilty ones.
    for part, reason in sorted(removed[:-1], key=lambda each: -each[0].lift):
        if not examine([[*kept, part]])[0]:
            kept.append(part)
            removed.remove((part, reason))
    return Repaired(kept, removed)
