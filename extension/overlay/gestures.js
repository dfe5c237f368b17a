// Turns the pointer and the keyboard into commands, and keeps both away from the page's own links and scripts.

import { taken } from "./stroke.js";

/** @import {Box} from "../worker/state.js" */
/** @import {Overlay} from "./overlay.js" */
/** @import {Point} from "./stroke.js" */

export class Gestures {
  /** @type {Point[]} The pointer's way since it was pressed. */
  #points = [];
  #dragging = false;
  #sent = "";
  #overlay;

  /**
   * @param {Overlay} overlay
   * @param {AbortSignal} signal
   */
  constructor(overlay, signal) {
    this.#overlay = overlay;
    /** @type {Record<string, (event: any) => unknown>} */
    const handlers = {
      pointerdown: (event) => this.#press(event),
      pointermove: (event) => this.#move(event),
      pointerup: (event) => this.#lift(event),
      pointercancel: () => this.#finish(),
      pointerout: (event) => event.relatedTarget || overlay.point(null),
      keydown: (event) => this.#key(event),
      wheel: (event) => this.#wheel(event),
    };
    for (const type of ["mousedown", "mouseup", "click", "auxclick", "dblclick", "dragstart"]) handlers[type] = (event) => event.preventDefault();
    for (const type of ["mousemove", "keyup", "keypress", "touchstart", "touchend"]) handlers[type] = () => {};
    for (const [type, handler] of Object.entries(handlers)) {
      const listener = (/** @type {Event} */ event) => {
        if (!event.isTrusted || (overlay.tool === "browse" && !overlay.veiled)) return;
        event.stopImmediatePropagation();
        handler(event);
      };
      addEventListener(type, listener, { capture: true, passive: false, signal });
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #pointOf({ clientX: x, clientY: y, timeStamp: time }) {
    return { x, y, time, element: this.#overlay.componentAt(x, y)?.element ?? null };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button === 0 && this.#overlay.ready) this.#points = [this.#pointOf(event)];
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [overlay, points] = [this.#overlay, this.#points];
    overlay.point(overlay.tool === "region" ? null : overlay.componentAt(event.clientX, event.clientY), this.#dragging ? "stroke" : "pointer");
    if (!points.length) return;
    if (!event.buttons) return this.#finish();
    const coalesced = event.getCoalescedEvents?.() ?? [];
    points.push(...(coalesced.length ? coalesced : [event]).map((each) => this.#pointOf(each)));
    this.#dragging ||= Math.hypot(event.clientX - points[0].x, event.clientY - points[0].y) > 8;
    if (!this.#dragging) return;
    if (overlay.tool === "region") overlay.trace(null, this.#dragged());
    if (overlay.tool !== "path") return;
    overlay.trace(points, null);
    // Until the stroke leaves its first component, it may be only an unsteady click.
    const elements = this.#wandered() ? taken(points, false) : [];
    if (String(elements) !== this.#sent) overlay.tell("sketch", { elements, done: false });
    this.#sent = String(elements);
  }

  #wandered() {
    return this.#dragging && this.#points.some((point) => point.element !== this.#points[0].element);
  }

  /** @returns {Box} */
  #dragged() {
    const [from, to] = [this.#points[0], this.#points[this.#points.length - 1]];
    const [x, y] = [Math.max(0, Math.min(from.x, to.x)), Math.max(0, Math.min(from.y, to.y))];
    return [x, y, Math.max(from.x, to.x) - x, Math.max(from.y, to.y) - y];
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const [overlay, points] = [this.#overlay, this.#points];
    if (!points.length) return;
    points.push(this.#pointOf(event));
    if (overlay.tool === "region") {
      const [x, y, w, h] = this.#dragged();
      overlay.tell("region", [x + scrollX, y + scrollY, w, h]);
    } else if (!this.#wandered() && points[0].element !== null) {
      overlay.tell(overlay.tool === "lock" ? "lock" : "pick", points[0].element);
    }
    this.#finish();
  }

  #finish() {
    if (this.#overlay.tool === "path" && this.#wandered()) this.#overlay.tell("sketch", { elements: taken(this.#points, true), done: true });
    [this.#points, this.#dragging, this.#sent] = [[], false, ""];
    this.#overlay.trace(null, null);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const overlay = this.#overlay;
    const { key, shiftKey } = event;
    const { pointed, path } = overlay;
    if ((event.ctrlKey || event.metaKey) && key === "z") overlay.tell("undo");
    else if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(key)) return;
    else if (!overlay.ready) return event.preventDefault();
    else if (/^(Page|Home|End)/.test(key)) return;
    else if (key === "Tab" || key.startsWith("Arrow")) overlay.step(/Left|Up/.test(key) || (key === "Tab" && shiftKey) ? -1 : 1);
    else if (pointed && (key === "Enter" || key === " ")) overlay.tell(overlay.tool === "lock" ? "lock" : "pick", pointed.element);
    else if (pointed && key.toLowerCase() === "l") overlay.tell("lock", pointed.element);
    else if (key === "Backspace" || key === "Delete") overlay.tell("arrange", [...path.keys()].slice(0, -1));
    else if (key === "Escape") overlay.tell("tool", "browse");
    event.preventDefault();
  }

  /**
   * The page scrolls by itself through the overlay, but its inner panes do not.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (this.#overlay.veiled || this.#points.length || event.ctrlKey) return event.preventDefault();
    for (const pane of document.elementsFromPoint(event.clientX, event.clientY)) {
      if (pane === document.scrollingElement || !/auto|scroll/.test(getComputedStyle(pane).overflowY)) continue;
      const from = pane.scrollTop;
      pane.scrollBy({ top: event.deltaY, behavior: "instant" });
      if (pane.scrollTop === from) continue;
      this.#overlay.scrolled(true);
      return event.preventDefault();
    }
  }
}
