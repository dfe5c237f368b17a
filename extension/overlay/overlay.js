// The layer over the page. The worker joins the exports of this folder into one script and runs it beside the
// injector, so these files declare nothing at the top level but exported functions and classes.

import { Inspection } from "./inspecting.js";
import { Picker, boxAround, injector } from "./picking.js";
import { flowMarks, frame, lockMark, pathMarks, shape, startMark } from "./shapes.js";

/** @import {Box, Layers, Mark, Screen, Spot, Tool} from "../worker/state.js" */
/** @import {Target} from "./picking.js" */
/**
 * @typedef {object} Drawing
 * @property {Tool} tool
 * @property {Layers} layers
 * @property {Mark[]} path
 * @property {Mark[]} locks
 * @property {Mark[]} start
 * @property {Mark | null} selected
 * @property {number} weakest
 * @property {boolean} searching
 * @property {Screen | null} screen Only when it is new.
 */
/** @typedef {{pressed: boolean, scrolled(): void, catchUp(): void, forget(): void}} Input The user's gestures. */

export class Overlay {
  /** @type {Target | null} */
  pointed = null;
  veiled = false;
  #host = document.createElement("vflow-overlay");
  picker = new Picker(this.#host);
  #stage = document.createElement("div");
  #heat = document.createElement("canvas");
  #label = document.createElement("p");
  #marks = shape("g", {});
  #spots = shape("g", {});
  #hover = shape("g", {});
  #trace = shape("g", {});
  /** Changes the host's style without a mutation that the page, or the injector, would see. */
  #mode = new CSSStyleSheet();
  #life = new AbortController();
  /** @type {Drawing} */
  #drawing = { tool: "path", layers: { path: true, heat: false, flow: false }, path: [], locks: [], start: [], selected: null, weakest: -1, searching: false, screen: null };
  /** @type {Screen | null} Null from a scroll until the next scan. */
  #screen = null;
  /** @type {Map<number, {box: Box, rect: DOMRect}>} Each component's ink, and its element's box at that time. */
  #inks = new Map();
  /** @type {"pointer" | "stroke" | "keyboard"} */
  #pointedBy = "pointer";
  /** @type {Spot | null} */
  #spot = null;
  /** @type {Spot | null} What to scroll to, once the server has let go of the page. */
  #destination = null;
  /** There has been a scroll that the worker has not been told of. */
  #untold = false;
  /** While the pointer is elsewhere, as in DevTools, the page lies open to its picker. */
  #away = true;
  /** Where the user had scrolled to when the server took the page. */
  #home = { left: 0, top: 0 };
  #fragment = location.hash;
  /** The scroll offset at the last tick. */
  #lastRow = 0;
  #gestures;
  #scroll = 0;
  #scrollTimer = 0;
  #unanswered = 0;
  #binding;

  /**
   * @param {string} css
   * @param {(message: string) => void} binding
   * @param {(overlay: Overlay, signal: AbortSignal) => Input} listen
   */
  constructor(css, binding, listen) {
    const [TICK_MS, PATIENCE] = [500, 6];
    const { signal } = this.#life;
    this.#binding = binding;
    const [root, sheet] = [this.#host.attachShadow({ mode: "closed" }), new CSSStyleSheet()];
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet, this.#mode];
    root.append(this.#stage);
    this.#stage.append(this.#heat, shape("svg", { "aria-hidden": "true" }, this.#marks, this.#spots, this.#hover, this.#trace), this.#label);
    this.#label.role = "status";
    this.#host.popover = "manual"; // the top layer: above any z-index, and outside the page's transforms and filters
    this.#paint();
    this.#gestures = listen(this, signal);
    this.inspection = new Inspection(() => this.veiled, () => this.#drawing.searching, signal);
    addEventListener("scroll", () => this.veiled || (scrollY === this.#scroll ? this.#paint() : this.scrolled()), { signal });
    for (const type of ["vflow-takeover", "pagehide"]) addEventListener(type, () => this.quit(), { signal });

    // Once the debugger is detached nobody can reach the page, so it restores itself when the worker falls silent.
    const timer = setInterval(() => {
      this.tell(++this.#unanswered > PATIENCE ? "left" : "alive", [innerWidth, innerHeight]);
      if (this.#unanswered > PATIENCE) this.quit();
      else if (!this.veiled) this.#tick();
    }, TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  #tick() {
    // Visitors begin at the section that the address names. Measuring would cut short the scroll to it.
    if (location.hash !== this.#fragment && scrollY === this.#lastRow) {
      this.#fragment = location.hash;
      this.tell("scrolled");
    }
    this.#lastRow = scrollY;
    const rules = this.inspection.take();
    // The pointer itself changes how things look.
    if (rules && (rules.length || this.#away)) this.tell("inspected", rules);
    this.#paint();
  }

  /** @param {boolean} away */
  notePointer(away) {
    if (away === this.#away) return;
    this.#away = away;
    this.#paint();
    if (!this.veiled) this.inspection.rest();
  }

  get selected() {
    return this.#drawing.selected;
  }

  get tool() {
    return this.#drawing.tool;
  }

  get path() {
    return this.#drawing.path;
  }

  get ready() {
    return !this.veiled && this.#screen !== null;
  }

  /**
   * @param {string} name
   * @param {unknown} [value]
   */
  tell(name, value) {
    this.#binding(JSON.stringify({ name, value }));
  }

  renew() {
    this.#unanswered = 0;
  }

  /** Stop showing, but go on shielding the page from the pointer. The injector skips what has no opacity. */
  veil() {
    if (!this.veiled) this.#home = { left: scrollX, top: scrollY };
    this.veiled = true;
    this.#paint();
  }

  quit() {
    this.#life.abort();
    clearTimeout(this.#scrollTimer);
    this.#host.remove();
    injector()?.run("hold", []);
    injector()?.run("keep", [""]);
    injector()?.run("release", []);
    if (this.veiled) scrollTo({ ...this.#home, behavior: "instant" });
  }

  /** @param {Drawing & {veiled: boolean}} drawing */
  async draw(drawing) {
    const { screen } = drawing;
    if (this.veiled && !drawing.veiled) {
      this.inspection.rest();
      // Our own stylesheet has changed how things look, which may hide a change in one that cannot be read.
      if (this.inspection.isOpen) this.tell("unsure");
    }
    [this.#drawing, this.veiled] = [drawing, drawing.veiled];
    if (screen) {
      [this.#screen, this.#scroll] = [screen, scrollY];
      this.#inks = new Map(screen.components.map(({ element, box }) => [element, { box, rect: this.#rectOf(element) }]));
    }
    if (screen) this.picker.know(screen.components);
    this.#paint();
    this.point(this.tool === "browse" || !this.#screen ? null : this.picker.again(this.pointed));
    if (drawing.searching) this.#gestures.forget();
    else if (!this.veiled) this.#catchUp();
    if (!screen?.heat) return;
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(screen.heat), (byte) => byte.charCodeAt(0))]));
    Object.assign(this.#heat, { width: picture.width, height: picture.height });
    this.#heat.getContext("2d")?.drawImage(picture, 0, 0);
  }

  /** Do what the user asked for while the page was being measured. */
  #catchUp() {
    const destination = this.#destination;
    this.#destination = null;
    this.#gestures.catchUp();
    if (destination && this.picker.reveal(destination, this.path)) this.scrolled();
  }

  /** Whether the page, or any pane of it, shows something else than a visitor finds on arriving. */
  isScrolled() {
    /** @type {(root: Document | ShadowRoot) => boolean} */
    const within = (root) => [...root.querySelectorAll("*")].some((each) => each.scrollTop || each.scrollLeft || (each.shadowRoot && within(each.shadowRoot)));
    return within(document);
  }

  /** The page or a pane of it has scrolled. */
  scrolled() {
    [this.#screen, this.#scroll] = [null, scrollY];
    this.#untold = true;
    this.picker.know(null);
    this.point(null);
    this.#paint();
    this.#gestures.scrolled();
    this.reportScroll();
  }

  /** Once the scrolling has stopped, and not during a stroke: measuring the new screen would interrupt it. */
  reportScroll() {
    clearTimeout(this.#scrollTimer);
    this.#scrollTimer = setTimeout(() => {
      if (!this.#untold || this.#gestures.pressed || this.tool === "browse") return;
      this.tell("scrolled");
      this.#untold = false;
    }, 150);
  }

  /** @param {Spot | null} spot */
  spotlight(spot) {
    if (!spot?.unlit) this.#spot = spot;
    if (spot?.reveal) this.#destination = spot;
    if (!this.veiled) this.#catchUp();
    this.#paint();
  }

  /** @param {number} by 1 for the block around what is pointed at, -1 for what is inside it. */
  widen(by) {
    if (this.ready && !["region", "browse"].includes(this.tool)) this.point(this.picker.widen(by) ?? this.pointed);
  }

  /** @param {number} element */
  #rectOf(element) {
    return injector()?.elementOf(element).getBoundingClientRect() ?? new DOMRect();
  }

  /**
   * @param {Mark} mark
   * @returns {Box | null} Where it is now.
   */
  #boxOf({ region, element }) {
    if (region) return [region[0] - scrollX, region[1] - scrollY, region[2], region[3]];
    if (element == null) return null;
    const [now, ink] = [this.#rectOf(element), this.#inks.get(element)];
    if (ink) return [ink.box[0] + now.x - ink.rect.x, ink.box[1] + now.y - ink.rect.y, ink.box[2], ink.box[3]];
    return now.width ? [now.x, now.y, now.width, now.height] : null;
  }

  #paint() {
    if (this.#life.signal.aborted) return;
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
    if (!this.#host.matches(":popover-open")) this.#host.showPopover();
    const { tool, layers, path, locks, start, selected, weakest } = this.#drawing;
    const browsing = (tool === "browse" || this.#away) && !this.veiled;
    const mode = `opacity: ${this.veiled ? 0 : 1}; pointer-events: ${browsing ? "none" : "auto"}; cursor: ${this.ready || (this.#gestures?.pressed && !this.veiled) ? "crosshair" : "progress"};`;
    const zoom = `zoom: ${1 / (document.documentElement.currentCSSZoom ?? 1)};`;
    this.#mode.replaceSync(`:host { ${(mode + zoom).replaceAll(";", " !important;")} }`);
    if (this.veiled) return;
    this.#heat.hidden = !layers.heat || !this.#screen?.heat;
    const locked = locks.map((lock) => this.#boxOf(lock)).filter((box) => box !== null);
    const flow = layers.flow ? this.#screen?.flow : null;
    const [steps, taken] = [path.map((step) => this.#boxOf(step)), flow?.labels.map(({ box }) => box) ?? []];
    const [lines, labels] = flow ? flowMarks(flow) : ["", ""];
    const begins = start.flatMap(({ element }) => (element == null ? [] : startMark(this.#rectOf(element).y)));
    const content = [...this.#inks.keys()].flatMap((element) => [this.#boxOf({ name: "", element }) ?? []]).filter((box) => box.length > 0);
    const marks = layers.path ? [...begins, ...locked.map(lockMark), ...pathMarks(steps, weakest, taken, /** @type {Box[]} */ (content), tool !== "style")] : [];
    const chosen = selected?.element == null ? "" : frame(boxAround(injector()?.elementOf(selected.element) ?? this.#host), "selected", 3);
    this.#marks.replaceChildren(lines, ...marks, labels, chosen);
    this.#spots.replaceChildren(...(this.#spot ? this.picker.boxesOf(this.#spot) : []).map((box) => frame(box, "spot", 2)));
  }

  /**
   * Light a component or a block up, and say what a click on it would do.
   * @param {Target | null} component
   * @param {"pointer" | "stroke" | "keyboard"} [by]
   */
  point(component, by = this.#pointedBy) {
    const label = this.#label;
    label.hidden = !component || by === "stroke";
    this.#pointedBy = by;
    this.pointed = component;
    // No tint and no label may lie on what is being styled.
    const isShown = component && component.element !== this.selected?.element;
    label.hidden ||= !isShown;
    this.#hover.replaceChildren(isShown ? frame(component.box, this.tool === "style" ? "plain" : component.block ? "pointed block" : "pointed") : "");
    if (!component) return;
    const [x, y, , h] = component.box;
    const { tool, path, locks } = this.#drawing;
    const marked = (tool === "lock" ? locks : path).some((mark) => mark.element === component.element);
    const actions = { lock: marked ? "Unlock" : "Lock", style: "Style or drag", start: "Visitors begin here" };
    const action = Reflect.get(actions, tool) ?? (marked ? "Remove" : `Step ${path.length + 1}`);
    const words = by === "keyboard" || component.block ? `${action}: ${component.name}` : action;
    const keys = [this.picker.can(1) && "W wider", this.picker.can(-1) && "N narrower"].filter(Boolean).join(" · ");
    if (label.textContent !== words + keys) label.replaceChildren(words, Object.assign(document.createElement("small"), { textContent: keys }));
    label.style.left = `${Math.max(4, Math.min(x - 4, innerWidth - label.offsetWidth - 4))}px`;
    label.style.top = `${y > 38 ? y - 34 : y + h < innerHeight - 40 ? y + h + 10 : 8}px`;
  }

  /** @param {number} direction To the next component, or the previous. */
  step(direction) {
    const components = this.#screen?.components ?? [];
    const at = components.findIndex(({ element }) => element === (this.pointed && this.picker.innermost?.element));
    const next = components.at(((at < 0 ? Math.min(0, -direction) : at) + direction) % components.length);
    this.point(next ? this.picker.from(next) : null, "keyboard");
  }

  /** @param {import("./moving.js").Drop | null} drop While something is being dragged. */
  showDrop(drop) {
    this.#trace.replaceChildren(...(drop ? [frame(boxAround(drop.unit), "selected moving", 3), frame(drop.line, "drop", 0)] : []));
  }

  /**
   * Show a stroke or a region while it is being drawn.
   * @param {{x: number, y: number}[] | null} points From the top of the page.
   * @param {Box | null} region
   */
  trace(points, region) {
    const line = points ? shape("polyline", { class: "stroke", points: points.map(({ x, y }) => `${x - scrollX},${y - scrollY}`).join(" ") }) : "";
    this.#trace.replaceChildren(line, region ? frame(region, "pointed", 0) : "");
  }
}
