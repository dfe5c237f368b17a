"""The rules of an audit. Each is a function of the evidence, and an entry here."""

from vflow_live.audit import damage, hierarchy, visibility
from vflow_live.audit.fault import Rule

RULES = [
    Rule(
        "banner",
        damage.banner,
        "Keep a banner small and off the content. The command inspects the page beneath it.",
        "Keep a banner small and off the content.",
    ),
    Rule(
        "broken-picture",
        damage.broken_pictures,
        "",
        "Correct their addresses, or put the files on the server. Until then, every rate is for a page without them.",
    ),
    Rule(
        "covered",
        damage.covered,
        "",
        "Find the layer on top, often a ::before or a fixed bar. Give it a lower z-index, or make room for it.",
    ),
    Rule("cut-off", damage.cut_off, "", "Let the block shrink or wrap with the window, in place of a fixed width."),
    Rule(
        "faint-action",
        visibility.faint_action,
        "Give the main action the site's primary style: a fill and a legible label.",
        "In the site's own styles, give the main action a fill and a legible label.",
    ),
    Rule(
        "action-below-fold",
        visibility.action_below_the_fold,
        "Bring the main action onto the first screen.",
        "Our edits cannot bring it up that far. In the markup, shorten what stands above it, or repeat it higher up.",
    ),
    Rule(
        "price-below-fold",
        visibility.price_below_the_fold,
        "Bring the price onto the first screen.",
        "Our edits cannot bring it up that far. In the markup, shorten what stands above it, or repeat it higher up.",
    ),
    Rule(
        "faint-text",
        visibility.faint_text,
        "Set it in a colour that stands out from its ground, or on a shade.",
        "In the site's own styles, change its colour or what is behind it.",
        ["covered"],
    ),
    Rule(
        "competing-actions",
        hierarchy.competing_actions,
        "Fill one button, and give the others an outline.",
        "In the markup, give the others the site's secondary style, or take them away.",
    ),
    Rule(
        "plans-alike",
        hierarchy.plans_alike,
        "Fill the button of that plan, and give the others an outline.",
        "In the markup, give the other plans' buttons the site's secondary style.",
    ),
    Rule(
        "action-rarely-seen",
        visibility.tiny_action,
        "Give the main action the size of a usual button.",
        "In the site's own styles, give the main action the size of a usual button, and room for it.",
    ),
    Rule(
        "action-rarely-seen",
        visibility.rarely_seen,
        "Make the main action larger, and give it room.",
        "A larger size would not be enough. In the markup, move it next to the headline or the price.",
        ["faint-action", "action-rarely-seen"],
    ),
    Rule(
        "price-outweighed",
        hierarchy.price_outweighed,
        "Set the price larger than the headings around it.",
        "In the markup, give that heading a lower level, or move it away from the price.",
        ["faint-text"],
    ),
    Rule(
        "decoration-first",
        hierarchy.decoration_first,
        "Make the headline stronger, or do without the decoration.",
        "In the markup, remove the decoration, or make it smaller.",
    ),
    Rule(
        "action-before-reason",
        hierarchy.action_before_reason,
        "Lead with the headline and the price, then ask.",
        "In the markup, move the action after its reason, and set the reason larger.",
        ["faint-text"],
    ),
]
