"""What the extension can ask about one load of one tab. The path and the variant are the extension's to keep."""

from collections.abc import Mapping, Sequence
from typing import Any

from vflow_live.api import calls
from vflow_live.base.errors import InputError, NotOnPage
from vflow_live.base.progress import Progress
from vflow_live.browser.device import Device
from vflow_live.measure.devices import PRESETS, one_device
from vflow_live.measure.request import Selector
from vflow_live.page.roles import Corrections, Roles
from vflow_live.report.optimization import optimization_report
from vflow_live.studio import messages
from vflow_live.studio.commands import VARIANTS, command_for, target_of
from vflow_live.studio.elements import component_around, own_elements
from vflow_live.studio.findings import findings
from vflow_live.studio.link import SocketLink, UsersTab
from vflow_live.studio.marks import Job, Mark, path_of, regions_of
from vflow_live.studio.screens import Scan
from vflow_live.studio.views import Views
from vflow_live.variant.results import AppliedEdit

Message = Mapping[str, Any]
REQUESTS = ("device", "scan", "audit", "marks", "identify", "rate", "worth", "optimize", "report")


class Handlers:
    def __init__(self, link: SocketLink, targets: Mapping[str, str], strict: bool) -> None:
        """`targets` holds, by URL, what the user called a page that we serve from a file."""
        self._link = link
        self._targets = targets
        self._tab = UsersTab(link, strict)
        self._views = Views(self._tab)

    def device(self, asked: Message) -> Message | None:
        """The size and pixel ratio of a phone or tablet."""
        return device.metrics() if (device := _preset(asked["device"])) else None

    def scan(self, asked: Message) -> Message:
        """Leave `css` on the page, describe the screen, and find the `lost` marks of an earlier load."""
        css = str(asked["css"])
        if asked["changed"]:
            self._tab.pose_as(_preset(asked["device"]))
            self._tab.hide = list(map(str, asked["hide"]))
            self._views.start_afresh(css)
        self._views.wear(css)
        self._views.note_the_start()
        scrolled = asked["scrolled"] or self._tab.scrolled()  # the user may have gone on since asking
        scan = Scan(self._tab, scrolled=True) if scrolled else self._views.first_screen(css)
        return {"screen": scan.drawing, "found": [self._find(mark, scan) for mark in Mark.listed(asked["lost"])]}

    def audit(self, _: Message) -> Message:
        """The findings on the page without any variant."""
        scan = self._views.first_screen("")
        with self._views.wearing(""):
            return findings(self._tab, scan)

    def marks(self, asked: Message) -> Message:
        """The steps for the selectors of a finding or of the suggested path."""
        path = list(map(str, asked["path"]))
        found = [self._tab.injector.visible(self._tab.find(selector)) for selector in path]
        if any(len(each) != 1 for each in found):
            raise NotOnPage("The page has changed since it was measured. Measure it again.")
        return {"path": self._marks([each[0] for each in found])}

    def identify(self, asked: Message) -> Message:
        """Marks for elements that no scan has listed: blocks, and what a stroke met beyond the screen."""
        elements = list(map(int, asked["elements"]))
        with self._tab.live() as page:
            capture = page.capture(elements)
        return {"marks": self._marks([component_around(capture, element) for element in elements])}

    def rate(self, asked: Message) -> Message | None:
        """The path's forecast without and with `css`. If `quick`, None where that would take the browser."""
        path, css = path_of(asked), asked["css"]
        sheets = [""] if css is None else ["", str(css)]
        before, *others = (self._views.of(path, sheet, asked["quick"]) for sheet in sheets)
        if not before or not all(others):
            return None
        after = [messages.forecast(view) | {"lift": messages.lift(before, view)} for view in others if view]
        return {"before": messages.forecast(before), "after": after[0] if after else None}

    def worth(self, asked: Message) -> Message | None:
        """What an edit does to the rate that `rate` gives, from the stylesheets `having` and `lacking` it."""
        path = path_of(asked)
        having, lacking = (self._views.of(path, str(asked[key]), asked["quick"]) for key in ("having", "lacking"))
        return messages.worth(having.rate, lacking.rate) if having and lacking else None

    def optimize(self, asked: Message) -> Message:
        """Search for the best variant or, if `several`, for some that differ. The page is left as it was."""
        job, tab = Job.of(asked), self._tab
        scan = self._views.first_screen("")
        target = target_of(tab.injector.about().url, self._targets)
        command = command_for(job, target, tab, scan)
        steps = self._as_in_the_command(job.path, "step")
        options: Any = {
            "lock": self._as_in_the_command(job.locks, "lock"),
            "separate": self._as_in_the_command(job.separate, "item"),
            "regions": regions_of(job.path),
            "strength": job.strength,
            "first": job.first,
            "strict": tab.strict,
            "viewport": tab.device,
            "access": tab.access,
            "progress": self._progress,
        }
        with self._views.wearing(""):
            try:
                if job.several:
                    found = calls.ideas(tab, steps, VARIANTS, options)
                else:
                    found = [calls.optimize(tab, steps, **options)]
            finally:
                self._link.cancelling.clear()
                self._views.forget_the_stylesheet()
            self._views.wear("")
            alone = iter(self._alone(job, [edit for variant in found for edit in variant.edits]))
        sent = [messages.variant(each, target, command, [next(alone) for _ in each.edits]) for each in found]
        separate = {mark.element for mark in job.separate}
        edited = {element for each in found for edit in each.edits for element in tab.injector.select(edit.selector)}
        return {"variants": sent, "untouched": sorted(each for each in separate - edited if each is not None)}

    def report(self, asked: Message) -> Message:
        path, css, variant = path_of(asked), str(asked["css"]), asked["variant"]
        verdict, boxes = self._views.verified(path, css, [edit["selector"] for edit in variant["edits"]])
        if not verdict.after:
            raise NotOnPage("With these edits, part of the path is hidden. Switch the others on, or search again.")
        if not all(edit["on"] for edit in variant["edits"]):
            problems = dict.fromkeys(f"{each.message} with only these edits." for each in verdict.problems)
            variant = {**variant, "notes": [*problems, *variant["notes"]]}
        return {"html": optimization_report(messages.optimization(variant, css, verdict.before, verdict.after, boxes))}

    def _progress(self, update: Progress) -> None:
        self._link.tell(type="progress", stage=update.stage, message=update.message)

    def _as_in_the_command(self, marks: Sequence[Mark], role: str) -> list[Selector]:
        """Rules are written with the path's own selectors, so the search must get those that the command has."""
        return [
            mark.selector if mark.selector and self._tab.injector.select(mark.selector) == [mark.element] else alias
            for mark, alias in zip(marks, self._views.selectors(marks, role, ""), strict=True)
        ]

    def _alone(self, job: Job, edits: Sequence[AppliedEdit]) -> list[list[Message]]:
        """For each edit, what "Only this one" would keep it to. Empty unless it changes parallel items."""
        with self._tab.live() as page:
            capture = page.capture([mark.element for mark in job.path if mark.element is not None], near=None)
        roles = Roles(capture, Corrections())
        own = (own_elements(capture, roles, {*self._tab.injector.select(edit.selector)}) for edit in edits)
        return [marks if all(mark["selector"] for mark in marks) else [] for marks in map(self._marks, own)]

    def _marks(self, elements: Sequence[int]) -> list[Message]:
        names, selectors = self._views.names(elements), self._tab.injector.selector_of_each(elements)
        return [
            {"name": name, "selector": selector, "element": element}
            for name, selector, element in zip(names, selectors, elements, strict=True)
        ]

    def _find(self, mark: Mark, scan: Scan) -> int | None:
        """By its selector or, failing that, as the only component with its words."""
        injector = self._tab.injector
        found = injector.visible(injector.select(mark.selector)) if mark.selector else []
        if len(found) != 1 and (mark.name.startswith("“") or not mark.selector):
            found = [each["element"] for each in scan.drawing["components"] if each["name"] == mark.name]
        return found[0] if len(found) == 1 else None


def _preset(name: object) -> Device | None:
    if name is not None and name not in list(PRESETS):
        raise InputError(f"The panel can show a page as one of these: {', '.join(PRESETS)}.")
    return one_device(str(name)) if name else None
