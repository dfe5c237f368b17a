// The user's changes to the path and the locks, and the way back from them.

import { LONGEST_PATH } from "./state.js";

/** @import {Box, Mark, State} from "./state.js" */

const UNDO_LIMIT = 50;
const SMALLEST_REGION = 8;

export class Editor {
  /** @type {Mark[][]} */
  #earlier = [];
  /** @type {Mark[] | null} While a stroke is being drawn, the steps that it goes on from. */
  #stem = null;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  get drawing() {
    return this.#stem !== null;
  }

  /** @param {number} element */
  #markOf(element) {
    const component = this.#state.components.find((each) => each.element === element);
    return component ? [{ name: component.name, selector: component.selector, element }] : [];
  }

  /** @param {Mark[]} path */
  #set(path) {
    if (!this.drawing) this.#earlier = [...this.#earlier.slice(1 - UNDO_LIMIT), this.#state.work.path];
    if (path.length > LONGEST_PATH) this.#state.message = `A path has at most ${LONGEST_PATH} steps.`;
    this.#state.work.path = path.slice(0, LONGEST_PATH);
    this.#state.canUndo = true;
  }

  /** @param {number} element Added to the end of the path or, if it is in it, taken out. */
  pick(element) {
    const { path } = this.#state.work;
    const others = path.filter((step) => step.element !== element);
    this.#set(others.length < path.length ? others : [...path, ...this.#markOf(element)]);
  }

  /** @param {{elements: number[], done: boolean}} stroke It replaces the path, unless it starts on the last step. */
  sketch({ elements, done }) {
    const { path } = this.#state.work;
    if (!this.#stem && elements.length) {
      this.#set(path);
      this.#stem = path.at(-1)?.element === elements[0] ? path : [];
    }
    const stem = this.#stem;
    if (stem) this.#set([...stem, ...elements.filter((e) => !stem.some((step) => step.element === e)).flatMap((e) => this.#markOf(e))]);
    if (done) this.#stem = null;
  }

  /** @param {Box} box */
  region(box) {
    const { path, viewport } = this.#state.work;
    const [x, y] = box.map(Math.round);
    /** @type {Box} */
    const region = [x, y, Math.min(Math.round(box[2]), viewport[0] - x), Math.min(Math.round(box[3]), viewport[1] - y)];
    if (!(Math.min(x, y) >= 0 && Math.min(region[2], region[3]) >= SMALLEST_REGION)) {
      this.#state.message = `A region is at least ${SMALLEST_REGION} pixels each way, on the page's first screen.`;
    } else if (!path.some((step) => String(step.region) === String(region))) {
      this.#set([...path, { name: `region ${region[2]} × ${region[3]}`, region }]);
      this.#state.tool = "path";
    }
  }

  /** @param {number[]} order The places of the steps to keep, in their new order. */
  arrange(order) {
    const { path } = this.#state.work;
    this.#set(order.flatMap((place) => path[place] ?? []));
  }

  /** @param {number} element Locked or, if it is, unlocked. */
  lock(element) {
    const { work } = this.#state;
    const others = work.locks.filter((lock) => lock.element !== element);
    const step = work.path.filter((each) => each.element === element);
    work.locks = others.length < work.locks.length ? others : [...others, ...(step.length ? step : this.#markOf(element))];
  }

  /** @param {number} place */
  unlock(place) {
    this.#state.work.locks = this.#state.work.locks.toSpliced(place, 1);
  }

  undo() {
    this.#state.work.path = this.#earlier.pop() ?? this.#state.work.path;
    this.#state.canUndo = this.#earlier.length > 0;
  }

  /** On a new load of the page, the numbers of its elements mean nothing. */
  forgetElements() {
    const { work } = this.#state;
    const lose = (/** @type {Mark} */ mark) => (mark.region ? mark : { ...mark, element: null });
    [work.path, work.locks] = [work.path.map(lose), work.locks.map(lose)];
    [this.#earlier, this.#stem, this.#state.canUndo] = [[], null, false];
  }
}
