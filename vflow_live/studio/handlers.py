"""What the extension can ask about one load of one tab. The path and the edits are the extension's to keep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from vflow_live.base.errors import InputError, NotOnPage
from vflow_live.base.progress import Progress
from vflow_live.base.urls import without_secrets
from vflow_live.browser.device import Device
from vflow_live.comparison import export
from vflow_live.measure.devices import PRESETS, one_device
from vflow_live.report.optimization import optimization_report
from vflow_live.studio import edits, messages
from vflow_live.studio.commands import compare_command, target_of
from vflow_live.studio.editing import Editor
from vflow_live.studio.edits import Row
from vflow_live.studio.elements import component_around, marks_for
from vflow_live.studio.findings import Auditor
from vflow_live.studio.link import SocketLink, UsersTab
from vflow_live.studio.marks import Job, Mark, Visit
from vflow_live.studio.screens import glance
from vflow_live.studio.searching import Searcher
from vflow_live.studio.views import Views
from vflow_live.variant.breakpoints import breakpoints
from vflow_live.variant.verifier.verify import Verdict, Verifier

Message = Mapping[str, Any]
REQUESTS = (
    *("device", "scan", "audit", "marks", "identify", "wear", "rate", "verify", "optimize", "report"),
    *("select", "restyle", "move", "paste", "adopt"),
)


class Handlers:
    def __init__(self, link: SocketLink, targets: Mapping[str, str], strict: bool) -> None:
        """`targets` holds, by URL, what the user called a page that we serve from a file."""
        self._link = link
        self._targets = targets
        self._tab = UsersTab(link, strict)
        self._views = Views(self._tab)
        self._editor, self._auditor = Editor(self._tab, self._views.names), Auditor(self._tab)

    def device(self, asked: Message) -> Message | None:
        """The size and pixel ratio of a phone or tablet."""
        return device.metrics() if (device := _preset(asked["device"])) else None

    def scan(self, asked: Message) -> Message:
        """Describe the screen, and find the `lost` marks of an earlier load. If `changed`, the edits come off."""
        if asked["changed"]:
            self._tab.pose_as(_preset(asked["device"]))
            self._tab.hide = list(map(str, asked["hide"]))
            self._views.start_afresh()
            self._editor, self._auditor = Editor(self._tab, self._views.names), Auditor(self._tab)
        self._views.note_the_start()
        scrolled = asked["scrolled"] or self._tab.scrolled()  # the user may have gone on since asking
        screen = glance(self._tab) if scrolled else self._views.first_screen(self._tab.worn or "").drawing
        return {"screen": screen, "found": [self._find(mark, screen) for mark in Mark.listed(asked["lost"])]}

    def wear(self, asked: Message) -> Message:
        """Leave `css` on the page, and keep in view the last of the elements to `follow` that shows."""
        self._tab.wear(str(asked["css"]), list(map(int, asked["follow"])), bool(asked["seek"]))
        return {}

    def audit(self, asked: Message) -> Message:
        """The findings on the page with `css`. If it `rehearses`, also which of them can be fixed."""
        scan = self._views.first_screen(css := str(asked["css"]))
        with self._tab.showing(css), self._tab.from_the_top():
            return self._auditor.findings(scan, bool(asked.get("rehearses")))

    def marks(self, asked: Message) -> Message:
        """The steps for the selectors of a finding or of the suggested path."""
        path = list(map(str, asked["path"]))
        found = [self._tab.injector.visible(self._tab.find(selector)) for selector in path]
        if any(len(each) != 1 for each in found):
            raise NotOnPage("The page has changed since it was measured. Measure it again.")
        return {"path": marks_for([each[0] for each in found], self._tab, self._views)}

    def identify(self, asked: Message) -> Message:
        """Marks for elements that no scan has listed: blocks, and what a stroke met beyond the screen."""
        elements = list(map(int, asked["elements"]))
        with self._tab.live() as page:
            capture = page.capture(elements)
        return {"marks": marks_for([component_around(capture, each) for each in elements], self._tab, self._views)}

    def rate(self, asked: Message) -> Message | None:
        """The path's forecast without and with `css`. If `quick`, None where that would take the browser.

        A scan gives the page's own rate. With a stylesheet, its rates stand only until the verifier has its own.
        Asking `ahead`, while the page is still without its edits, saves taking them off for the verifier.
        """
        visit, css, views = Visit.of(asked), str(asked["css"] or ""), self._views
        edited, worn = asked["css"] is not None, views.known(visit, css)
        if not worn and not asked.get("ahead") and (asked["quick"] or not css):
            before, after = views.at_once(visit, ""), views.at_once(visit, css)
            if before and after:
                return messages.rates(Verdict(before, after, []), edited) | {"rough": bool(css)}
            if asked["quick"]:
                return None
        found, boxes = worn or views.worn(visit, css, [each["selector"] for each in asked["edits"]])
        pictures = {each: messages.close_up(found.after, own) for each, own in boxes.items() if found.after}
        warnings = messages.warnings(found, str(asked["strength"]), asked["edits"]) if css else []
        command = None if asked["quick"] else compare_command(visit, self._target, self._tab, views.first_screen(""))
        return messages.rates(found, edited) | {"pictures": pictures, "warnings": warnings, "command": command}

    def verify(self, asked: Message) -> Message:
        """What `compare` says of a stylesheet: in this window or, if `everywhere`, in all windows and themes."""
        css, everywhere = str(asked["css"]), bool(asked["everywhere"])
        with self._views.verifier(Visit.of(asked)) as verifier:
            found = verifier.verify(css, everywhere)
            widths = sorted(verifier.windows.widths)
            safe = _safe_part(verifier, found, asked["edit"]) if everywhere and asked.get("edit") else None
        return messages.verdict(found, everywhere) | {"widths": widths, "safe": safe}

    def optimize(self, asked: Message) -> Message:
        """Search for the best variant or, if `several`, for some that differ. The page is left as it was."""
        return Searcher(self._tab, self._views, self._target, self._progress).search(Job.of(asked))

    def select(self, asked: Message) -> Message:
        """What the style controls show for a `mark` or, without one, for the edit that is to be `adjusted`."""
        adjusted = _adjusted(asked)
        mark = asked["mark"] or self._mark_in(asked["edits"][int(asked["adjusted"])], Mark.listed(asked["path"]))
        if adjusted and adjusted["source"] == "hand":  # its element's changes go to the row of their kind
            adjusted = None
        described = self._editor.describe(Mark.listed([mark])[0], adjusted)
        return {"mark": mark, "adjusted": asked["adjusted"] if adjusted else None} | described

    def _mark_in(self, edit: Row, path: Sequence[Mark]) -> Message:
        """The element that an edit was made on, else its last step of the path, else its first component."""
        injector, made_on = self._tab.injector, edit.get("hand", {}).get("on")
        if not (
            reached := injector.visible(injector.select(made_on if isinstance(made_on, str) else edit["selector"]))
        ):
            raise NotOnPage("That edit changes nothing that shows here.")
        likely = [*(each.element for each in reversed(path)), *self._views.first_screen("").numbers]
        element = next((each for each in likely if each is not None and each in reached), reached[0])
        return marks_for([element], self._tab, self._views)[0]

    def restyle(self, asked: Message) -> Sequence[Row]:
        return self._editor.restyle(asked["edits"], Mark.listed([asked["mark"]])[0], _adjusted(asked), asked["values"])

    def move(self, asked: Message) -> Sequence[Row]:
        return self._editor.move(asked["edits"], int(asked["element"]), list(map(int, asked["order"])))

    def paste(self, asked: Message) -> Sequence[Row]:
        return [*asked["edits"], edits.pasted(str(asked["css"]), self._tab.injector)]

    def adopt(self, asked: Message) -> Sequence[Row]:
        return self._editor.adopt(asked["edits"], asked["rules"])

    def report(self, asked: Message) -> Message:
        css, rows = str(asked["css"]), [each for each in asked["edits"] if each["on"]]
        with self._views.verifier(Visit.of(asked)) as verifier:
            found = verifier.verify(css, everywhere=False)
            if not found.after:
                raise NotOnPage("With these edits, part of the path is hidden. Switch off the one that hides it.")
            boxes = [[verifier.photographs.boxes(sheet, each["selector"]) for sheet in (css, "")] for each in rows]
            parts = [replace(verifier.part(each["css"]), precedence=place) for place, each in enumerate(rows)]
            lifts = [each.rate for each in verifier.photographs.lifts(parts)]
        about = {"target": without_secrets(self._target), "title": self._tab.injector.about().title}
        return {"html": optimization_report(messages.optimization({**asked, **about}, found, lifts, boxes))}

    @property
    def _target(self) -> str:
        return target_of(self._tab.injector.about().url, self._targets)

    def _progress(self, update: Progress) -> None:
        self._link.tell(type="progress", stage=update.stage, message=update.message)

    def _find(self, mark: Mark, screen: Message) -> int | None:
        """By its selector or, failing that, as the only component with its words."""
        injector = self._tab.injector
        found = injector.visible(injector.select(mark.selector)) if mark.selector else []
        if len(found) != 1 and (mark.name.startswith("“") or not mark.selector):
            found = [each["element"] for each in screen["components"] if each["name"] == mark.name]
        return found[0] if len(found) == 1 else None


def _adjusted(asked: Message) -> Row | None:
    return None if asked["adjusted"] is None else asked["edits"][int(asked["adjusted"])]


def _safe_part(verifier: Verifier, found: Verdict, edit: Row) -> Row | None:
    """The row as `compare` would export it, if that keeps it from some windows or themes."""
    if not any(each.serious for each in found.problems):
        return None
    css, windows = edit["css"], verifier.windows
    scope, part = export.themes_and_heights(verifier, css, found.problems), verifier.part(css)
    breaks = breakpoints([*verifier.conditions.media, *part.media])
    safe = export.exported(css, "", scope, found.problems, [windows.own], windows.widths_of(part), breaks)
    limits = "; ".join(each.removeprefix("It is exported only for ").rstrip(".") for each in safe.narrowed)
    if not safe.css or not limits:
        return None
    kept = {key: edit[key] for key in ("hand", "finding") if key in edit}
    return edits.row(
        edit["source"], edit["description"], safe.css, edit["selector"], edit["widths"], detail=limits, **kept
    )


def _preset(name: object) -> Device | None:
    if name is not None and name not in list(PRESETS):
        raise InputError(f"The panel can show a page as one of these: {', '.join(PRESETS)}.")
    return one_device(str(name)) if name else None
