// Starts the overlay, turns the pointer and the keyboard into its commands, and keeps both away from the page.

import { dropAt } from "./moving.js";
import { Overlay } from "./overlay.js";
import { boxAround, commandOf, gapTo, injector, lineOf } from "./picking.js";
import { taken } from "./stroke.js";

/** @import {Box} from "../worker/state.js" */
/** @import {Target} from "./picking.js" */
/** @import {Point} from "./stroke.js" */

/**
 * @param {string} css
 * @param {(message: string) => void} binding
 * @returns {Promise<string>} The page's title.
 */
export async function install(css, binding) {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  if (!(document.documentElement instanceof HTMLHtmlElement)) throw "it is not an HTML page.";
  dispatchEvent(new Event("vflow-takeover")); // an overlay that has lost its worker may not have noticed yet
  Object.assign(globalThis, { vflowOverlay: new Overlay(css, binding, (overlay, signal) => new Gestures(overlay, signal)) });
  return document.title.toWellFormed();
}

export class Gestures {
  /** @type {Point[]} The pointer's way since it was pressed, from the top of the page. */
  #points = [];
  #dragging = false;
  #sent = "";
  /** @type {Map<number, string>} What the stroke has met. */
  #names = new Map();
  /** Where the pointer is on the screen. */
  #at = { x: 0, y: 0 };
  /** @type {{x: number, y: number} | null} Where it was when the page scrolled beneath it. */
  #rested = null;
  /** @type {Target | null} What was lit up when it was pressed. */
  #aimed = null;
  /** @type {{clicks: {x: number, y: number}[], wheel: number}} What came while the page was being measured. */
  #owed = { clicks: [], wheel: 0 };
  /** @type {import("./moving.js").Drop | null} */
  #drop = null;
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
        if (!event.isTrusted) return;
        this.#notePointer(event);
        if (overlay.tool === "browse" && !overlay.veiled) return;
        event.stopImmediatePropagation();
        handler(event);
      };
      addEventListener(type, listener, { capture: true, passive: false, signal });
    }
  }

  /**
   * DevTools is reached by leaving the page, by the other button's menu, or by a shortcut.
   * @param {Event} event
   */
  #notePointer(event) {
    if (event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey) && event.code === "KeyC") this.#overlay.notePointer(true);
    if (!(event instanceof PointerEvent)) return;
    if (event.type === "pointermove") this.#overlay.notePointer(false);
    else if (event.type === "pointerout" ? !event.relatedTarget : event.type === "pointerdown" && event.button === 2) this.#overlay.notePointer(true);
  }

  get pressed() {
    return this.#points.length > 0;
  }

  /**
   * What a scroll happens to bring under the pointer is not meant, unless the stroke ends there.
   * @param {PointerEvent} event
   * @returns {Point}
   */
  #pointOf({ clientX: x, clientY: y, timeStamp: time, type }) {
    if (this.#rested && (type === "pointerup" || Math.hypot(x - this.#rested.x, y - this.#rested.y) > 24)) this.#rested = null;
    const target = this.#rested || this.#overlay.veiled ? null : this.#overlay.picker.componentAt(x, y);
    if (target) this.#names.set(target.element, target.name);
    return { x: x + scrollX, y: y + scrollY, time, element: target?.element ?? null };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const overlay = this.#overlay;
    if (event.button !== 0) return;
    this.#at = { x: event.clientX, y: event.clientY };
    if (overlay.veiled) return void this.#owed.clicks.push(this.#at);
    this.#points = [this.#pointOf(event)];
    this.#aimed = overlay.ready ? overlay.picker.at(event.clientX, event.clientY) : null;
    overlay.tell("pressed", true);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [overlay, points] = [this.#overlay, this.#points];
    const { x, y } = (this.#at = { x: event.clientX, y: event.clientY });
    const pressedAt = this.#owed.clicks.at(-1);
    if (event.buttons && pressedAt && !points.length && Math.hypot(x - pressedAt.x, y - pressedAt.y) > 8) this.#owed.clicks.pop();
    if (overlay.tool === "region" || overlay.veiled) overlay.point(null);
    else if (this.#dragging && overlay.tool === "style") overlay.point(null);
    else if (this.#dragging) overlay.point(overlay.picker.componentAt(x, y), "stroke");
    else overlay.point(overlay.picker.at(x, y), "pointer");
    if (!points.length) return;
    if (!event.buttons) return this.#finish();
    const coalesced = event.getCoalescedEvents?.() ?? [];
    points.push(...(coalesced.length ? coalesced : [event]).map((each) => this.#pointOf(each)));
    this.#extend();
  }

  /** The stroke goes on down the page. */
  scrolled() {
    const last = this.#points.at(-1);
    if (!last) return;
    this.#rested = this.#at;
    this.#points.push({ x: this.#at.x + scrollX, y: this.#at.y + scrollY, time: last.time, element: null });
    this.#dragging = true;
    this.#extend();
  }

  #extend() {
    const [overlay, points] = [this.#overlay, this.#points];
    const [first, last] = [points[0], points[points.length - 1]];
    this.#dragging ||= Math.hypot(last.x - first.x, last.y - first.y) > 8;
    if (!this.#dragging) return;
    if (overlay.tool === "region") {
      const [x, y, w, h] = this.#dragged();
      overlay.trace(null, [x - scrollX, y - scrollY, w, h]);
    }
    if (overlay.tool === "style") overlay.showDrop((this.#drop = this.#dropOf(first)));
    if (overlay.tool !== "path") return;
    overlay.trace(points, null);
    // Until the stroke leaves its first component, it may be only an unsteady click.
    const elements = this.#wandered() ? taken(points, false) : [];
    if (String(elements) !== this.#sent) this.#sketch(elements, false);
    this.#sent = String(elements);
  }

  /** @param {Point} from A drag that starts inside the selection takes all of that. */
  #dropOf({ x, y }) {
    const [selected, aimed] = [this.#overlay.selected, this.#aimed].map((each) => (each?.element == null ? null : injector()?.elementOf(each.element)));
    const element = selected && !gapTo(boxAround(selected), x - scrollX, y - scrollY) ? selected : aimed;
    return element ? dropAt(element, this.#at.x, this.#at.y) : null;
  }

  /**
   * @param {number[]} elements
   * @param {boolean} done
   */
  #sketch(elements, done) {
    this.#overlay.tell("sketch", { picks: elements.map((element) => ({ element, name: this.#names.get(element) })), done });
  }

  /** @param {Target | null} target */
  #choose(target, tool = this.#overlay.tool) {
    if (target) this.#overlay.tell(commandOf(tool), { element: target.element, name: target.name, block: target.block });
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
    if (overlay.tool === "region") overlay.tell("region", this.#dragged());
    else if (this.#drop) overlay.tell("move", { element: injector()?.idOf(this.#drop.unit), order: this.#drop.order.map((each) => injector()?.idOf(each)) });
    else if (!this.#dragging && !this.#aimed) this.#owed.clicks.push(this.#at);
    else if (!this.#dragging || (!this.#wandered() && points[0].element !== null)) this.#choose(this.#aimed);
    this.#finish();
    this.catchUp();
  }

  #finish() {
    const overlay = this.#overlay;
    if (overlay.tool === "path" && this.#wandered()) this.#sketch(taken(this.#points, true), true);
    [this.#points, this.#dragging, this.#sent, this.#rested, this.#drop] = [[], false, "", null, null];
    this.#names.clear();
    overlay.trace(null, null);
    overlay.tell("pressed", false);
    overlay.reportScroll();
  }

  /** Measuring takes the page away for a moment. No click and no turn of the wheel is lost to that. */
  catchUp() {
    const overlay = this.#overlay;
    if (!overlay.ready) return;
    const { clicks, wheel } = this.#owed;
    this.forget();
    if (!["region", "browse"].includes(overlay.tool)) for (const { x, y } of clicks) this.#choose(overlay.picker.at(x, y));
    if (wheel && !this.#scrollPane(0, wheel)) scrollBy({ top: wheel, behavior: "instant" });
  }

  forget() {
    this.#owed = { clicks: [], wheel: 0 };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const overlay = this.#overlay;
    const { key, shiftKey } = event;
    const { pointed, path } = overlay;
    const [letter, command] = [key.toLowerCase(), event.ctrlKey || event.metaKey];
    if (command && (letter === "z" || letter === "y")) overlay.tell(letter === "y" || shiftKey ? "redo" : "undo");
    else if (command || event.altKey || /^F\d/.test(key)) return;
    else if (!overlay.veiled && /^(Page|Home|End)/.test(key)) return;
    else if (overlay.selected && /^(Escape|Backspace|Delete)$/.test(key)) overlay.tell("select", null);
    else if (key === "Backspace" || key === "Delete") overlay.tell("arrange", [...path.keys()].slice(0, -1));
    else if (key === "Escape") overlay.tell("tool", "browse");
    else if (!overlay.ready) return event.preventDefault();
    else if (key === "Tab" || key.startsWith("Arrow")) overlay.step(/Left|Up/.test(key) || (key === "Tab" && shiftKey) ? -1 : 1);
    else if (key === "Enter" || key === " ") this.#choose(pointed);
    else if (letter === "l") this.#choose(pointed, "lock");
    else if (letter === "w" || letter === "n") overlay.widen(letter === "w" ? 1 : -1);
    event.preventDefault();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const { veiled, tool } = this.#overlay;
    this.#at = { x: event.clientX, y: event.clientY };
    if (veiled && !event.ctrlKey) this.#owed.wheel += event.deltaY;
    if (veiled || event.ctrlKey || (this.pressed && tool !== "path" && tool !== "style") || this.#scrollPane(event.deltaX, event.deltaY)) event.preventDefault();
  }

  /**
   * The page scrolls by itself through the overlay, but its inner panes do not.
   * @param {number} left
   * @param {number} top
   * @returns {boolean} Whether one under the pointer has moved.
   */
  #scrollPane(left, top) {
    const sideways = Math.abs(left) > Math.abs(top);
    for (const pane of [...lineOf(this.#overlay.picker.elementAt(this.#at.x, this.#at.y)), document.body]) {
      if (pane === document.scrollingElement || !/auto|scroll/.test(getComputedStyle(pane)[sideways ? "overflowX" : "overflowY"])) continue;
      const { scrollLeft, scrollTop } = pane;
      pane.scrollBy({ ...(sideways ? { left } : { top }), behavior: "instant" });
      const [across, down] = [pane.scrollLeft - scrollLeft, pane.scrollTop - scrollTop];
      if (!across && !down) continue;
      this.#points = this.#points.map((point) => ({ ...point, x: point.x - across, y: point.y - down }));
      this.#overlay.scrolled();
      return true;
    }
    return false;
  }
}
