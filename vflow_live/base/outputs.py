"""The names of the files that each kind of job writes."""

OUT = "vflow-out"
"""The folder that they go to, unless another is named."""
NEXT = "next"
"""The folder within it to which the commands of a report write, if they would replace that report."""
REPORT, RESULT = "report.html", "result.json"
STYLESHEET = "variant.css"
DIFF, LEFTOVER = "changes.patch", "leftover.css"
OUTPUTS = {
    "inspect": (REPORT, RESULT, "attention.png"),
    "optimize": (REPORT, RESULT, STYLESHEET, "before.png", "after.png"),
    "check": (REPORT, RESULT, "junit.xml", "summary.md"),
}
SET_ASIDE = {
    "variants": {RESULT: "variants.json", REPORT: "variants.html"},
    "optimize": {RESULT: "optimize.json"},
    "compare": {RESULT: "compare.json", REPORT: "compare.html"},
}
"""The names that files of these jobs get when another kind of job takes their place, so that they can be exported."""


def named(job: str, *contents: str | bytes) -> dict[str, str | bytes]:
    """The contents of a job's files, given in the order of OUTPUTS, under their names."""
    return dict(zip(OUTPUTS[job], contents, strict=True))
