"""The one client of the scripts in injector/. Each method is a command of injector/main.js, which describes it.

An element is known by the number that the injector gives it, which holds until the document is replaced.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from vflow_live.base.errors import Refused
from vflow_live.browser.replies import (
    About,
    Conditions,
    Description,
    Dormant,
    Fit,
    FrameFound,
    Front,
    Late,
    LaterChanges,
    NotedComponent,
    Parts,
    Pinned,
    Place,
    Placement,
    Places,
    ScriptedColours,
    ShownText,
    SurfaceFound,
    SurfaceWindow,
)
from vflow_live.browser.selector_calls import SelectorCalls

if TYPE_CHECKING:
    from vflow_live.page.capture import Capture
    from vflow_live.page.layout import Layout

InlineStyles = Sequence[tuple[Sequence[int], Mapping[str, str]]]
"""Declarations for lists of elements."""
Rest = Literal["still", "loading", "moving"]


class Injector(SelectorCalls):
    # Waiting

    def hold(self) -> None:
        self._run("hold")

    def release(self) -> None:
        self._run("release")

    def settle(self, loading_ms: float, moving_ms: float, quiet_ms: int | None) -> Rest:
        state: Rest = self._run("settle", {"loading": loading_ms, "moving": moving_ms, "quiet": quiet_ms})
        return state

    def next_frame(self) -> None:
        self._run("nextFrame")

    def cover_videos(self) -> bool:
        return bool(self._run("coverVideos"))

    def uncover_videos(self) -> None:
        self._run("uncoverVideos")

    def front(self) -> Front:
        return Front(**self._run("pageFront"))

    def failed_parts(self) -> list[tuple[str, str, int]]:
        """The address, kind and HTTP status of the stylesheets and scripts that the browser remembers as errors."""
        return [(url, kind, status) for url, kind, status in self._run("failedParts")]

    def parts(self, failed: Sequence[str], styles: bool = True) -> Parts:
        return Parts(**self._run("pageParts", failed, styles))

    def lift_scroll_lock(self) -> bool:
        """Returns whether there was one."""
        return bool(self._run("liftScrollLock"))

    # What a page does by itself

    def late(self, marks: Sequence[str], selector: str) -> Late:
        return Late(**self._run("lateMarks", marks, selector))

    def scripted_colours(self, selector: str) -> ScriptedColours:
        return ScriptedColours(**self._run("scriptedColours", selector))

    def nudge(self, by: int) -> bool:
        """Scroll as a visitor would, if the page's content is out of the reach of the browser's own scrolling."""
        return bool(self._run("nudge", by))

    def unroll(self) -> None:
        self._run("unroll")

    # Elements

    def about(self) -> About:
        found = self._run("about")
        return About(**found | {"size": tuple(found["size"])})

    def find(self, selector: str) -> list[int] | None:
        """None where it takes Playwright to tell."""
        found: list[int] | None = self._run("find", selector)
        return found

    def select(self, css: str) -> list[int]:
        return list(self._run("select", css))

    def listen(self, event: str) -> None:
        self._run("listen", event)

    def collect(self, event: str) -> list[int]:
        return list(self._run("collect", event))

    def visible(self, elements: Sequence[int]) -> list[int]:
        return list(self._run("visible", elements))

    def boxes_of(self, elements: Sequence[int]) -> list[list[float]]:
        return list(self._run("boxesOf", elements))

    def linked_row(self, element: int) -> float | None:
        """The row of the screen that a link to an element would bring to the top. None if it is not displayed."""
        row: float | None = self._run("linkedRow", element)
        return row

    def describe(self, elements: Sequence[int]) -> list[Description]:
        return [Description(**each) for each in self._run("describe", elements)]

    def handle(self, element: int) -> str:
        """The element as a remote object of DevTools."""
        return str(self._evaluate(f"vflow.elementOf({element})")["objectId"])

    # Measuring

    def capture(
        self,
        path: Sequence[int] = (),
        *,
        near: Sequence[str] | None = (),
        detail: bool = False,
        depth: float = 0,
        surface: int | None = 0,
        name: str = "",
    ) -> Capture:
        """The screen and the stretch of page that the selectors `near` reach; with None, the whole page."""
        from vflow_live.page.capture import Capture  # NumPy loads while the browser starts

        asked = {"name": name, "path": path, "near": near, "detail": detail, "depth": depth, "surface": surface}
        return Capture.unpack(self._run("capture", asked))

    def layout(self) -> Layout:
        return _layout(self._run("layout"))

    def styles_of(self, elements: Sequence[int]) -> list[dict[str, str]]:
        return list(self._run("stylesOf", elements))

    def site_variables(self, elements: Sequence[int]) -> dict[str, str]:
        return dict(self._run("siteVariables", elements))

    def colours_of(self, element: int) -> list[list[float]]:
        return list(self._run("coloursOf", element))

    def paints(self, selectors: Sequence[str]) -> list[str]:
        return list(self._run("paints", selectors))

    def conditions(self, foreign: Sequence[str] = (), queries: Sequence[str] = ()) -> Conditions:
        found = self._run("conditions", foreign, queries)
        return Conditions(scripts_may_ask=found.pop("scriptsMayAsk"), **found)

    def defers_resizing(self) -> bool:
        return bool(self._run("defersResizing"))

    def placements(self, edits: Sequence[tuple[str, Sequence[str], bool]]) -> list[Placement]:
        """Each edit is a selector, the properties to read, and whether its colours matter."""
        asked = [dict(zip(("selector", "properties", "painted"), edit, strict=True)) for edit in edits]
        return [Placement(**each) for each in self._run("placements", asked)]

    def theme_markers(self, selectors: Sequence[str]) -> list[dict[str, bool]]:
        return list(self._run("themeMarkers", selectors))

    def theme_switches(self, selector: str) -> list[str]:
        return list(self._run("themeSwitches", selector))

    def switch_theme(self, name: str) -> None:
        self._run("switchTheme", name)

    def dormant_rules(self, edits: Sequence[tuple[str, bool]]) -> list[Dormant]:
        """For each selector, with whether its edit is one of colour."""
        asked = [{"selector": selector, "recolours": recolours} for selector, recolours in edits]
        return [Dormant(**each) for each in self._run("dormantRules", asked)]

    def rendering(self) -> dict[str, str]:
        return dict(self._run("rendering"))

    # Editing

    def set_sheet(self, name: str, css: str) -> None:
        self._run("setSheet", name, css)

    def hide(self, elements: Sequence[int]) -> None:
        self._run("hide", elements)

    def watch(self, capture: str, shapes: Sequence[int], layout: Layout) -> None:
        self._run("watch", capture, shapes, layout.pack())

    def trial(self, candidates: Sequence[InlineStyles | str], keep: InlineStyles = ()) -> list[Layout]:
        return [_layout(each) for each in self._run("trial", candidates, keep)]

    def trial_design(self, css: str) -> tuple[Layout, list[list[float]]]:
        values, facts = self._run("trialDesign", css)
        return _layout(values), facts

    def doubtful_texts(self, css: str, reached: str) -> dict[str, float]:
        return dict(self._run("doubtfulTexts", css, reached))

    def overruled(self, css: str) -> list[tuple[str, list[str]]]:
        return [(selector, names) for selector, names in self._run("overruled", css)]

    def stateful(self, css: str, reached: str, most: int | None = None) -> list[int]:
        return list(self._run("stateful", css, reached, most))

    def boost_needed(self, selector: str, declarations: Mapping[str, str]) -> int:
        return int(self._run("boostNeeded", selector, declarations))

    def set_aside(self, path: Sequence[int], selectors: Sequence[str]) -> bool:
        """Until the sheet "aside" is emptied. Returns whether anything is."""
        return bool(self._run("setAside", path, selectors))

    def same_effect(self, css: str, other: str) -> bool:
        return bool(self._run("sameEffect", css, other))

    def keep(self, css: str) -> str:
        return str(self._run("keep", css))

    def forget(self, ticket: str) -> None:
        self._run("forget", ticket)

    # Photographing

    def show(self, elements: Sequence[int]) -> Fit:
        return Fit(**self._run("show", elements))

    def locate(self, elements: Sequence[int], surface: int) -> Places:
        found = self._run("locate", elements, surface)
        return Places(**found | {"elements": [Place(**each) for each in found["elements"]]})

    def under_ornaments(self, texts: Sequence[int]) -> list[int]:
        return list(self._run("underOrnaments", texts))

    def page_version(self) -> int:
        return int(self._run("pageVersion"))

    def shifted_by_scrolling(self, elements: Sequence[int]) -> bool:
        return bool(self._run("shiftedByScrolling", elements))

    def goes_on_below(self, surface: int, rows: int) -> bool:
        return bool(self._run("goesOnBelow", surface, rows))

    def keep_zoom(self) -> bool:
        return bool(self._run("keepZoom"))

    def scroll_page(self, top: float) -> None:
        self._run("scrollPage", top)

    def prepare_camera(self, unhover: bool, whole: bool, steady: bool, as_in_format_2: bool) -> None:
        self._run("prepareCamera", unhover, whole, steady, as_in_format_2)

    def allow_pointer(self) -> None:
        self._run("allowPointer")

    def heeds_scrolling(self) -> bool:
        return bool(self._run("heedsScrolling"))

    def find_surfaces(self) -> list[SurfaceFound]:
        return [SurfaceFound(**each) for each in self._run("findSurfaces")]

    def scroll_surface(self, surface: int, x: int, y: int) -> SurfaceWindow:
        return SurfaceWindow(**self._run("scrollSurface", surface, x, y))

    def window_of(self, surface: int) -> SurfaceWindow:
        return SurfaceWindow(**self._run("windowOf", surface))

    def unpin(self, surface: int, first: bool) -> SurfaceWindow:
        return SurfaceWindow(**self._run("unpin", surface, first))

    def keep_revealed(self) -> bool:
        """Wait for what the page fades in here, and keep it. Returns whether an earlier screenful lacks any of that."""
        return bool(self._run("keepRevealed"))

    def show_stills(self, stills: Mapping[str, str]) -> None:
        self._run("showStills", stills)

    def unfolding(self, surface: int) -> bool:
        return bool(self._run("unfolding", surface))

    def locked_rows(self) -> int | None:
        rows: int | None = self._run("lockedRows")
        return rows

    def list_frames(self) -> list[FrameFound]:
        return [FrameFound(**each) for each in self._run("listFrames")]

    def enter_frame(self, element: int) -> int:
        return int(self._run("enterFrame", element))

    def with_overlays(self, elements: Sequence[int]) -> list[int]:
        return list(self._run("withOverlays", elements, self._top_layer())) if elements else []

    def _top_layer(self) -> list[int]:
        """The open dialogs and popovers. DevTools also knows those in closed shadow roots."""
        self._send("DOM.getDocument", {"depth": 0})
        found = []
        for node in self._send("DOM.getTopLayerElements", None)["nodeIds"]:
            with contextlib.suppress(Refused, KeyError):  # a backdrop, or something in another frame
                handle = self._send("DOM.resolveNode", {"nodeId": node, "executionContextId": self.context})["object"]
                number = "function () { if (this instanceof Element) return vflow.idOf(this) }"
                call = {"objectId": handle["objectId"], "functionDeclaration": number}
                found.append(self._send("Runtime.callFunctionOn", call)["result"]["value"])
        self._send("DOM.disable", None)
        return found

    def mask(self, elements: Sequence[int], selectors: Sequence[str], shallow: Sequence[str] = ()) -> None:
        self._run("mask", elements, selectors, shallow)

    def unmask(self) -> None:
        self._run("unmask")

    def masked_edges(self, elements: Sequence[int]) -> list[list[float]]:
        return list(self._run("maskedEdges", elements))

    def masked_pins(self) -> list[str]:
        return list(self._run("maskedPins"))

    def note_components(self, surface: int, first: bool) -> None:
        self._run("noteComponents", surface, first)

    def noted_components(self) -> Iterator[NotedComponent]:
        return self._rows(self._run("listNoted"))

    def layout_blocks(self, elements: Sequence[int]) -> Iterator[dict[str, Any]]:
        return self._rows(self._run("listBlocks", elements))

    def _rows(self, count: int, at_a_time: int = 250) -> Iterator[Any]:
        for _ in range(0, count, at_a_time):
            yield from self._run("nextRows", at_a_time)

    def has_bars(self) -> bool:
        return bool(self._run("hasBars"))

    def new_bars(self, surface: int) -> list[int]:
        return list(self._run("newBars", surface))

    def show_pinned(self, sticky_too: bool) -> None:
        self._run("showPinned", sticky_too)

    def note_pinned(self, element: int) -> Pinned:
        return Pinned(**self._run("notePinned", element))

    def covered_by_bars(self) -> list[float] | None:
        edges: list[float] | None = self._run("coveredByBars")
        return edges

    # Looking ahead

    def note_texts(self) -> None:
        self._run("noteTexts")

    def watch_later(self) -> None:
        self._run("watchLater")

    def stirred(self) -> bool:
        return bool(self._run("stirred"))

    def passing_texts(self, everywhere: bool) -> list[ShownText]:
        return [ShownText(**each) for each in self._run("passingTexts", everywhere)]

    def later_changes(self) -> LaterChanges:
        return LaterChanges(**self._run("laterChanges"))


def _layout(values: Sequence[float]) -> Layout:
    from vflow_live.page.layout import Layout

    return Layout.unpack(values)
