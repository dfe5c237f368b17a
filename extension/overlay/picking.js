// What lies under the pointer: a component, or one of the blocks around it.

/** @import {Box, Component, Mark, Spot} from "../worker/state.js" */
/** @typedef {{element: number, name: string, box: Box, block?: boolean}} Target */
/** @typedef {{run(name: string, args: unknown[]): unknown, elementOf(id: number): Element, idOf(element: Element): number}} Injector */

/** @returns {Injector | undefined} Undefined until the server has first measured the page. */
export function injector() {
  return Reflect.get(globalThis, "vflow");
}

/**
 * What choosing something does.
 * @param {string} tool
 * @returns {string}
 */
export function commandOf(tool) {
  return Reflect.get({ lock: "lock", style: "select", start: "begin" }, tool) ?? "pick";
}

/**
 * @param {Element | null} element
 * @returns {Element[]} It and what holds it, through shadow roots, short of the body.
 */
export function lineOf(element) {
  if (!element || element === document.body || element === document.documentElement) return [];
  const root = element.parentNode;
  return [element, ...lineOf(element.assignedSlot ?? (root instanceof ShadowRoot ? root.host : element.parentElement))];
}

/**
 * @param {Element | Range} thing
 * @returns {Box}
 */
export function boxAround(thing) {
  const { x, y, width, height } = thing.getBoundingClientRect();
  return [x, y, width, height];
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
export function gapTo([left, top, w, h], x, y) {
  return Math.max(0, left - x, x - left - w, top - y, y - top - h);
}

/**
 * Whether it shows as a box of its own, as a card does.
 * @param {Element} element
 */
export function isPainted(element) {
  const style = getComputedStyle(element);
  const framed = parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderLeftWidth) > 0;
  return framed || style.boxShadow !== "none" || style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
}

export class Picker {
  /** @type {Component[] | null} Null from a scroll until the new screen is measured. */
  #components = null;
  /** @type {Map<Element, Component[]>} The components in each element. */
  #held = new Map();
  /** @type {Target[]} From a component out to the widest block around it. */
  #ladder = [];
  #rung = -1;
  /** @type {unknown} What the pointer was on when the ladder was made. */
  #foot = null;
  #host;

  /** @param {Element} host The overlay, which is no part of the page. */
  constructor(host) {
    this.#host = host;
  }

  get #injector() {
    return /** @type {Injector} */ (injector());
  }

  get innermost() {
    return this.#ladder.at(0);
  }

  /** @param {Component[] | null} components */
  know(components) {
    [this.#components, this.#held, this.#ladder, this.#foot] = [components, new Map(), [], null];
    for (const component of components ?? []) {
      for (const element of lineOf(this.#injector.elementOf(component.element))) {
        if (!this.#held.get(element)?.push(component)) this.#held.set(element, [component]);
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  elementAt(x, y) {
    let found = document.elementsFromPoint(x, y).find((element) => element !== this.#host) ?? null;
    for (let inner; (inner = found?.shadowRoot?.elementsFromPoint(x, y).find((each) => each.getRootNode() === found?.shadowRoot)); ) found = inner;
    return found;
  }

  /**
   * The smallest component at a point or, failing that, the nearest within a few pixels.
   * @param {number} x
   * @param {number} y
   * @returns {Target | null}
   */
  componentAt(x, y) {
    const REACH = 8;
    if (!this.#components) return this.#unmeasuredAt(x, y, REACH);
    const near = this.#components.filter(({ box }) => gapTo(box, x, y) <= REACH);
    return near.sort((a, b) => gapTo(a.box, x, y) - gapTo(b.box, x, y) || a.box[2] * a.box[3] - b.box[2] * b.box[3])[0] ?? null;
  }

  /**
   * Words, a control or a picture on a screen that a stroke has scrolled to. The server later says which component it is.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   * @returns {Target | null}
   */
  #unmeasuredAt(x, y, reach) {
    const under = injector() ? this.elementAt(x, y) : null;
    const whole = under?.closest("button") ?? under?.closest("input, select, textarea, img, svg, video, canvas, iframe");
    const element = whole ?? lineOf(under).at(0);
    if (!element || !(whole || [...element.childNodes].some((node) => node instanceof Text && node.data.trim()))) return null;
    const ink = new Range();
    ink.selectNodeContents(element);
    const box = boxAround(whole || isPainted(element) ? element : ink);
    const words = element instanceof HTMLElement && !element.isContentEditable ? element.innerText.trim().slice(0, 36).toWellFormed() : "";
    return gapTo(box, x, y) > reach ? null : { element: this.#injector.idOf(element), name: words ? `“${words}”` : "the picture or field", box };
  }

  /**
   * The blocks among some elements, each around the last. A wrapper that adds nothing to see is not one.
   * @param {Element[]} line
   */
  #blocksIn(line) {
    /** @type {Element[]} */
    const blocks = [];
    let count = 1;
    for (const element of line) {
      const [held, box, last] = [this.#held.get(element)?.length ?? 0, boxAround(element), blocks.at(-1)];
      const goesOn = box[1] < -1 || box[1] + box[3] > innerHeight + 1;
      if (!held || !box[2] || !box[3] || !(held > count || goesOn || isPainted(element))) continue;
      if (last && String(boxAround(last)) === String(box)) {
        if (isPainted(element)) blocks[blocks.length - 1] = element;
      } else blocks.push(element);
      count = held;
    }
    return blocks;
  }

  /**
   * @param {Element} block
   * @returns {Target}
   */
  #targetOf(block) {
    const worded = this.#held.get(block)?.filter(({ name }) => name.startsWith("“")) ?? [];
    const heading = worded.find(({ element }) => this.#injector.elementOf(element).closest("h1, h2, h3, h4, h5, h6"));
    const title = (heading ?? worded.find(({ name }) => /\p{L}/u.test(name)))?.name;
    return { element: this.#injector.idOf(block), name: title ? `the ${title} block` : "the block", box: boxAround(block), block: true };
  }

  /**
   * Start from a component.
   * @param {Target} component
   */
  from(component) {
    const around = this.#blocksIn(lineOf(this.#injector.elementOf(component.element)).slice(1));
    [this.#ladder, this.#rung, this.#foot] = [[component, ...around.map((block) => this.#targetOf(block))], 0, component];
    return component;
  }

  /**
   * What a click would pick: a component or, on a blank area, the card or other block that it belongs to.
   * @param {number} x
   * @param {number} y
   * @returns {Target | null}
   */
  at(x, y) {
    if (!this.#components) return null;
    const component = this.componentAt(x, y);
    const foot = component ?? this.elementAt(x, y);
    if (foot !== this.#foot) {
      if (component) this.from(component);
      else this.#fromBlank(/** @type {Element | null} */ (foot), x, y);
    }
    return this.#ladder[this.#rung] ?? null;
  }

  /**
   * @param {Element | null} under
   * @param {number} x
   * @param {number} y
   */
  #fromBlank(under, x, y) {
    const blocks = this.#blocksIn(lineOf(under));
    const fitting = blocks.filter((block) => boxAround(block)[3] <= 1.25 * innerHeight);
    const isCard = (/** @type {Element} */ block) => isPainted(block) && boxAround(block)[2] < innerWidth - 1;
    const chosen = fitting.find(isCard) ?? fitting.at(0);
    const outer = chosen ? blocks.slice(blocks.indexOf(chosen)) : blocks;
    const nearest = this.#held.get(outer[0])?.toSorted((a, b) => gapTo(a.box, x, y) - gapTo(b.box, x, y))[0];
    const line = nearest ? lineOf(this.#injector.elementOf(nearest.element)) : [];
    const inner = this.#blocksIn(line.slice(1, Math.max(1, line.indexOf(outer[0]))));
    this.#ladder = nearest ? [nearest, ...[...inner, ...outer].map((block) => this.#targetOf(block))] : [];
    [this.#rung, this.#foot] = [chosen ? inner.length + 1 : -1, under];
  }

  /**
   * The same target on the screen as it now is.
   * @param {Target | null} target
   */
  again(target) {
    if (!target || this.#ladder.includes(target)) return target;
    const component = this.#components?.find(({ element }) => element === target.element);
    return component ? this.from(component) : null;
  }

  /** @param {number} by */
  can(by) {
    return this.#rung + by in this.#ladder;
  }

  /**
   * @param {number} by
   * @returns {Target | null} Null at the end of the ladder.
   */
  widen(by) {
    return this.can(by) ? this.#ladder[(this.#rung += by)] : null;
  }

  /** @param {Spot} spot */
  #elementsOf({ selector, element }) {
    if (element != null) return [this.#injector.elementOf(element)];
    // Playwright's text=... is no CSS.
    const found = selector && CSS.supports(`selector(:is(${selector}))`) ? [...document.querySelectorAll(selector)] : [];
    // What is edited inside an edited card is the card's. What is larger than the screen only makes way for its parts.
    const shown = found.filter((each) => each.checkVisibility() && !(boxAround(each)[3] > innerHeight && each.querySelector(String(selector))));
    const all = new Set(shown);
    return shown.filter((each) => !lineOf(each.parentElement).some((outer) => all.has(outer)));
  }

  /**
   * @param {Spot} spot
   * @returns {Box[]} On the screen.
   */
  boxesOf(spot) {
    const MOST = 200;
    return spot.boxes?.map(([x, y, w, h]) => [x - scrollX, y - scrollY, w, h]) ?? this.#elementsOf(spot).slice(0, MOST).map(boxAround);
  }

  /**
   * Whether no sticky header, banner or edge of a pane or of the screen hides its top or its bottom.
   * @param {Element} element
   */
  #showsWhole(element) {
    const [x, y, w, h] = boxAround(element);
    const isKin = (/** @type {Element | null} */ front) => front && (lineOf(front).includes(element) || (element.parentElement === front && getComputedStyle(element).display === "inline"));
    return [y + 1, y + h - 1].every((level) => isKin(this.elementAt(x + w / 2, level)));
  }

  /**
   * Scroll to a spot, unless it is in full view. Of several elements, those at the path count.
   * @param {Spot} spot
   * @param {Mark[]} path
   * @returns {boolean} Whether anything moved.
   */
  reveal(spot, path) {
    const [all, steps] = [this.#elementsOf(spot), path.flatMap((step) => this.#elementsOf({ element: step.element }))];
    const near = all.filter((each) => steps.some((step) => each.contains(step) || step.contains(each)));
    const elements = near.length ? near : all;
    const boxes = () => (spot.boxes ? this.boxesOf(spot).slice(0, 1) : elements.map(boxAround));
    const [first] = boxes();
    if (!first || (spot.boxes ? first[1] >= 0 && first[1] + first[3] <= innerHeight : elements.some((each) => this.#showsWhole(each)))) return false;
    if (spot.boxes) scrollBy({ top: first[1] - Math.max(0, innerHeight - first[3]) / 2, behavior: "instant" });
    else elements[0].scrollIntoView({ block: first[3] > innerHeight ? "start" : "center", behavior: "instant" });
    return String(boxes()[0]) !== String(first);
  }
}
