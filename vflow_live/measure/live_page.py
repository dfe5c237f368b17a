"""A request applied to a live tab: its selectors resolved, and the page measured on a device."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vflow_live.attention.model import Model
from vflow_live.base.arrays import Image
from vflow_live.base.errors import InputError, NotOnPage
from vflow_live.browser import selecting
from vflow_live.browser.device import Device
from vflow_live.browser.screenshots import Camera
from vflow_live.browser.survey_calls import Surveyor
from vflow_live.browser.tab import Tab
from vflow_live.measure.invocation import shell
from vflow_live.measure.notes import on_view
from vflow_live.measure.request import Listed, Request, Selector
from vflow_live.measure.results import View
from vflow_live.measure.screen import Measurement, measure, numbered
from vflow_live.measure.tour import MOST_SCREENS, Tour, stand, tour
from vflow_live.page.capture import Capture
from vflow_live.page.components import Box, Component
from vflow_live.page.marks import with_blanks
from vflow_live.page.names import placed, title_of
from vflow_live.page.roles import Corrections, Roles
from vflow_live.page.structure import Group, find_groups
from vflow_live.rules.relations import Relations
from vflow_live.rules.strength import Strength

Step = int | Box
"""An element, or a region of the screen."""


def region_name(region: Box) -> str:
    return f"the region {','.join(f'{side:g}' for side in region)}"


class LivePage:
    def __init__(self, tab: Tab, request: Request, model: Model, camera: Camera | None = None) -> None:
        self._camera = camera
        self.tab = tab
        self.request = request
        self.model = model
        self.watcher: object = None
        """Whoever last told the injector what trials measure, until a capture or a new size undoes that."""
        self._marking: set[int] = set()
        """The elements that have been seen in a picture of the page."""
        self.notes: list[str] = []
        """How selectors were read."""
        selecting.hide(tab, request.hide)
        about = tab.injector.about()
        self._url = about.url
        """As it is now, since some pages rewrite its fragment while they are scrolled."""
        width, height = about.size
        for region in request.regions:
            if region.x >= width or region.y >= height:
                raise InputError(f"The region at {region.x:g},{region.y:g} is off the screen. Give pixels within it.")
        told = {key: [selecting.all_of(tab, each) for each in value] for key, value in request.structure.items()}
        separate, ordered = ([e for found in told.get(key, []) for e in found] for key in ("separate", "ordered"))
        self.corrections = Corrections(told.get("parallel", []), separate, ordered)
        if request.suggest:
            self.request = request = replace(request.suggest(self), suggest=None)
        numbers = [each for each in (*request.path, *request.lock) if isinstance(each, int)]
        self._numbered = self._number(numbers) if numbers else []
        for number in numbers:
            self._one(number)
        locks = (self._all(selector) for selector in request.lock)
        self.locked = [step for steps in locks for step in steps if isinstance(step, int)]

    @property
    def camera(self) -> Camera:
        """The caller's, or else one for the page at its present size that does not linger."""
        return self._camera or Camera(self.tab, quiet_ms=0)

    def _number(self, wanted: Sequence[int]) -> list[Step]:
        """As `inspect` numbers them. The first screen's numbers need no tour."""
        self.tab.injector.find_surfaces()  # which scrolls to the top
        capture = self.marked(self.capture([], detail=True), self.camera.screen())
        first: list[Step] = [*(capture.node_of(shape).element for shape in numbered(capture)), *self.request.regions]
        return first if all(0 <= number < len(first) for number in wanted) else self._toured

    @cached_property
    def _toured(self) -> list[Step]:
        """All components, after a scroll through the page that also brings out what appears on the way."""
        whole = Screen(self, self.tab.device, ()).look(MOST_SCREENS)
        elements = {number: whole.capture.node_of(shape).element for number, shape in whole.shapes.items()}
        return [elements.get(each.number, each.box) for each in whole.view.components]

    def _one(self, selector: Selector) -> Step:
        if selector in (regions := {region_name(region): region for region in self.request.regions}):
            return regions[str(selector)]
        if isinstance(selector, str):
            if not self.tab.injector.visible(self.tab.find(selector)):
                tour(self.tab, self.camera, [], MOST_SCREENS)
            return selecting.one_of(self.tab, selector, self.notes)
        if isinstance(selector, Listed) and not self._is_as_listed(selector):
            raise NotOnPage(
                f"Component {selector:d} is in doubt: it is another one here than in {selector.source}. Numbers change "
                f"with the viewport and the page. For the one listed there, give {shell([selector.selector])} instead."
            )
        if not 0 <= selector < len(self._numbered):
            raise NotOnPage(
                f"There is no component {selector}: the page has {len(self._numbered)}, numbered from 0. "
                "Run `vflow inspect` to see them."
            )
        return self._numbered[selector]

    def start(self) -> int | None:
        """The element at which visitors begin, if any. Like an anchor, it needs a place but need not show."""
        if not (selector := self.request.start):
            return selecting.anchor(self.tab, self._url)
        first, *others = selecting.all_of(self.tab, selector)
        is_sure = not others and self.tab.injector.linked_row(first) is not None
        return first if is_sure else selecting.one_of(self.tab, selector, self.notes)

    def _is_as_listed(self, number: Listed) -> bool:
        return number < len(self._numbered) and self._numbered[number] in self.tab.find(number.selector)

    def _all(self, selector: Selector) -> Sequence[Step]:
        is_css = isinstance(selector, str) and selector not in map(region_name, self.request.regions)
        return selecting.all_of(self.tab, str(selector)) if is_css else [self._one(selector)]

    def portable(self) -> Request:
        """The request without component numbers, which stand for other things on another device."""

        def lasting(given: Selector) -> Selector:
            if not isinstance(given, int):
                return given
            step = self._one(given)
            if found := region_name(step) if isinstance(step, Box) else self.tab.injector.selector_of_each([step])[0]:
                return found
            raise InputError(f"Component {given} has no selector that another device could use. Name it with text=...")

        return replace(self.request, path=[*map(lasting, self.request.path)], lock=[*map(lasting, self.request.lock)])

    def capture(
        self,
        path: Sequence[int],
        *,
        near: Sequence[str] | None = (),
        detail: bool = False,
        name: str = "",
        toured: Tour | None = None,
    ) -> Capture:
        """See `Injector.capture`."""
        self.watcher = None
        depth, surface = (toured.depth, toured.surface) if toured else (0, 0)
        return self.tab.injector.capture(path, near=near, detail=detail, depth=depth, surface=surface, name=name)

    def marked(self, capture: Capture, picture: Image) -> Capture:
        """What cannot be seen is no component. What an edit has wiped out stays one, so that the harm is found."""
        if self._camera and self._camera.as_in_format_2:
            return capture
        capture = with_blanks(capture, picture, self._marking)
        drawn = (place for place, shape in enumerate(capture.shapes) if not shape.blank and shape.kind != "frame")
        tops = capture.layout.edges[:, 1]
        self._marking |= {capture.node_of(place).element for place in drawn if tops[place] < len(picture) - 8}
        return capture

    def emulate(self, device: Device) -> bool:
        self.watcher = None
        return self.tab.emulate(device)

    def screen(self, device: Device | None = None) -> "Screen":
        """The page on this device, or on the present one."""
        if device and self.emulate(device):
            self.tab.settle()
        return Screen(self, self.tab.device, [(selector, self._one(selector)) for selector in self.request.path])


@dataclass(frozen=True)
class Screen:
    """A page on one device, with the path found on it."""

    page: LivePage
    device: Device
    path: Sequence[tuple[Selector, Step]]

    @property
    def elements(self) -> list[int]:
        return [step for _, step in self.path if isinstance(step, int)]

    def show(self) -> None:
        self.page.emulate(self.device)

    def look(self, screens: float = 0, keep_as: str = "", pinned_screens: float = MOST_SCREENS) -> Measurement:
        """Photograph, capture and predict the page from its top; see `tour`.

        With `keep_as`, the whole page is captured, and trials can measure its shapes again under that name.
        """
        self.show()
        page, start = self.page, self.page.start()
        page.tab.stop_timers()  # only now, since one of them may have had to bring a step
        return self._measure(tour(page.tab, page.camera, self.elements, screens, pinned_screens, start), keep_as)

    def first_look(self, screens: float = 0) -> Measurement:
        """One that later looks are compared with. What scripts change when the page is first scrolled is in it."""
        self.show()
        version, measured = self.page.tab.injector.page_version(), self.look(screens)
        is_stale = measured.tour.depth > 0 and version != self.page.tab.injector.page_version()
        return self.look(screens) if is_stale else measured

    def glance(self) -> Measurement:
        """The screen that shows now, as if it were the whole page."""
        return self._measure(stand(self.page.camera, self.elements), "")

    def _measure(self, toured: Tour, name: str) -> Measurement:
        page = self.page
        capture = page.capture(self.elements, near=None if name else (), detail=True, name=name, toured=toured)
        capture = self._worded(page.marked(capture, toured.pictures.page))
        shapes = iter(capture.path)
        path = [next(shapes) if isinstance(step, int) else step for _, step in self.path]
        self._check(capture, len(toured.pictures.page), path)
        roles = Roles(capture, page.corrections)
        toured = self._begun(capture, toured, path)
        request = page.request
        measured = measure(capture, roles, toured, page.model, self.device, request.regions, path, request.strict)
        for (selector, _), step in zip(
            self.path, measured.view.prediction.visit.steps(measured.view.path), strict=True
        ):
            if not step.any():
                raise NotOnPage(f"{selector!r} holds nothing but other steps of the path. Leave it out.")
        return measured

    def _begun(self, capture: Capture, toured: Tour, path: Sequence[Step]) -> Tour:
        """Visitors do not scroll back, so a path that lies above a fragment is for those who begin at the top."""
        top = toured.start + (toured.pictures.window or [0])[0]
        for (selector, _), step in zip(self.path, path if toured.start else (), strict=False):
            if (
                step.y + step.h if isinstance(step, Box) else capture.layout.edges[step, 3] + capture.held[step, 1]
            ) <= top:
                if start := self.page.request.start:
                    raise NotOnPage(f"{selector!r} lies above the start, {start!r}. Change --from or the path.")
                return replace(toured, start=0)
        return toured

    def _worded(self, capture: Capture) -> Capture:
        """With each block of the path called by its heading."""
        shapes = list(capture.shapes)
        for shape in capture.path:
            if shape >= 0 and (members := {*shapes[shape].members}):
                inside = [i for i, each in enumerate(shapes) if each.node in members]
                shapes[shape] = shapes[shape]._replace(text=title_of(capture, inside))
        return replace(capture, shapes=shapes)

    def relations(self, limits: Strength, near: Sequence[str] | None) -> Relations:
        """What edits must keep, on the stretch of page that the selectors `near` reach, or else on all of it."""
        capture = self.page.tab.injector.capture(self.elements, near=near, surface=None)
        self.page.watcher = None
        return Relations(capture, Roles(capture, self.page.corrections), limits)

    def _check(self, capture: Capture, rows: int, path: list[Step]) -> None:
        boxes = capture.layout.on_screen((capture.size[0], rows))
        for place, ((selector, _), step) in enumerate(zip(self.path, path, strict=True)):
            if isinstance(step, int) and (step < 0 or not boxes[step, 2]):
                raise NotOnPage(
                    f"{selector!r} is not visible at {self.device}: it is covered, clipped or off to "
                    "the side. Choose something that shows, or take away what covers it with --hide or --click."
                )
            if step in path[:place]:
                raise NotOnPage(
                    f"{self.path[path.index(step)][0]!r} and {selector!r} are the same component. Name each once."
                )

    def described(self, measured: Measurement, everything: bool) -> View:
        """The view with its forecast, notes and the path's selectors. `everything` adds all selectors and structure."""
        view, capture = measured.view, measured.capture
        numbers = [number for number in measured.shapes if everything or number in view.path]
        elements = [capture.node_of(measured.shapes[number]).element for number in numbers]
        selectors = dict(zip(numbers, self.page.tab.injector.selector_of_each(elements), strict=True))
        shown = {measured.shapes[number]: number for number in numbers if number not in view.prediction.visit.parts}
        mute = {n: (element, "") for n, element in zip(numbers, elements, strict=True) if _is_mute(view.components[n])}
        labels = dict(zip(mute, Surveyor(self.page.tab).better_words([*mute.values()]), strict=True))
        named = [
            replace(each, selector=selectors.get(each.number), text=labels.get(each.number, each.text))
            for each in view.components
        ]
        view = replace(view, components=placed(named))
        groups = find_groups(capture, measured.roles, shown, self.page.corrections.ordered) if everything else []
        return replace(
            view,
            forecast=view.prediction.explain(view.path) if view.path else None,
            groups=[_titled(group, measured, view) for group in groups],
            notes=[*dict.fromkeys(self.page.notes), *on_view(view)],
        )


def _is_mute(component: Component) -> bool:
    """An alt text such as "..." says nothing."""
    return not component.text or (component.kind == "image" and not any(map(str.isalnum, component.text)))


def _titled(group: Group, measured: Measurement, view: View) -> Group:
    def title(numbers: list[int]) -> str:
        return title_of(measured.capture, [measured.shapes[number] for number in numbers]) or (
            view.components[numbers[0]].text or view.components[numbers[0]].name
        )

    return replace(group, items=[replace(item, name=title(item.components)) for item in group.items])
