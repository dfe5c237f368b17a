// The user's changes to the work, and the way back from them and forth again.

import { LONGEST_PATH, noEdits, noPath, verdictOn } from "./state.js";

/** @import {Box, Mark, State, Work} from "./state.js" */
/** @typedef {{element: number, name?: string, block?: boolean}} Pick */

const UNDO_LIMIT = 50;
const SMALLEST_REGION = 8;

/** A change replaces parts of the work and never alters them, so a shallow copy remembers it. */
export class Editor {
  /** @type {Work[]} */
  #earlier = [];
  /** @type {Work[]} */
  #later = [];
  /** @type {Mark[] | null} While a stroke is being drawn, the steps that it goes on from. */
  #stem = null;
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  /**
   * One step for Undo.
   * @param {Partial<Work>} parts
   */
  change(parts) {
    if (!this.#stem) this.#keep([...this.#earlier.slice(1 - UNDO_LIMIT), { ...this.#state.work }], []);
    Object.assign(this.#state.work, parts);
  }

  /**
   * @param {Work[]} earlier
   * @param {Work[]} later
   */
  #keep(earlier, later) {
    [this.#earlier, this.#later] = [earlier, later];
    Object.assign(this.#state, { canUndo: earlier.length > 0, canRedo: later.length > 0 });
  }

  /**
   * @param {Pick} pick
   * @returns {Mark[]}
   */
  #markOf({ element, name, block }) {
    const known = [...this.#state.work.path, ...this.#state.components].find((each) => each.element === element);
    if (known) return [{ name: known.name, selector: known.selector, element, ...(block ? { block } : {}) }];
    return name ? [{ name, element, block }] : [];
  }

  /** @param {Mark[]} path */
  #set(path) {
    if (path.length > LONGEST_PATH) this.#state.message = `A path has at most ${LONGEST_PATH} steps.`;
    this.change({ path: path.slice(0, LONGEST_PATH), origin: "", finding: "", first: false });
  }

  /** @param {Pick} pick Added to the end of the path or, if it is in it, taken out. */
  pick(pick) {
    const { path } = this.#state.work;
    const others = path.filter((step) => step.element !== pick.element);
    this.#set(others.length < path.length ? others : [...path, ...this.#markOf(pick)]);
  }

  /** @param {{picks: Pick[], done: boolean}} stroke It replaces the path, unless it starts on the last step. */
  sketch({ picks, done }) {
    const { path } = this.#state.work;
    if (!this.#stem && picks.length) {
      this.#set(path);
      this.#stem = path.at(-1)?.element === picks[0].element ? path : [];
    }
    const stem = this.#stem;
    const added = picks.filter(({ element }) => !stem?.some((step) => step.element === element));
    if (stem) this.#set([...stem, ...added.flatMap((pick) => this.#markOf(pick))]);
    if (done) this.#stem = null;
  }

  /** @param {Box} box */
  region(box) {
    const [{ path }, size] = [this.#state.work, this.#state.size];
    const [x, y] = box.map(Math.round);
    /** @type {Box} */
    const region = [x, y, Math.min(Math.round(box[2]), size[0] - x), Math.min(Math.round(box[3]), size[1] - y)];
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

  /** @param {Pick} pick Locked or, if it is, unlocked. */
  lock(pick) {
    const { locks } = this.#state.work;
    const others = locks.filter((lock) => lock.element !== pick.element);
    this.change({ locks: others.length < locks.length ? others : [...others, ...this.#markOf(pick)] });
  }

  /** @param {Pick} pick Where visitors begin or, if they do, begin no longer. */
  begin(pick) {
    this.change({ start: this.#state.work.start[0]?.element === pick.element ? [] : this.#markOf(pick) });
  }

  /** @param {{list: "start" | "edits" | "locks" | "separate" | "hide", place: number}} item */
  release({ list, place }) {
    this.change({ [list]: this.#state.work[list].toSpliced(place, 1) });
  }

  /** @param {{place: number, on: boolean}} edit */
  edit({ place, on }) {
    const { edits } = this.#state.work;
    this.change({ edits: edits.with(place, { ...edits[place], on }), after: true });
  }

  /** @param {number} place Of the edit to keep to where it is safe. */
  limit(place) {
    const { edits } = this.#state.work;
    const safe = verdictOn(this.#state, [edits[place]])?.safe;
    if (safe) this.change({ edits: edits.with(place, safe) });
  }

  discard() {
    this.change(noEdits());
  }

  /** The page is then as it was found. */
  clear() {
    this.change({ ...noPath(), ...noEdits(), start: [], hide: [] });
  }

  undo() {
    this.#turnTo(this.#earlier.at(-1), this.#earlier.slice(0, -1), [...this.#later, { ...this.#state.work }]);
  }

  redo() {
    this.#turnTo(this.#later.at(-1), [...this.#earlier, { ...this.#state.work }], this.#later.slice(0, -1));
  }

  /** Take back a change that came to nothing. */
  withdraw() {
    this.#turnTo(this.#earlier.at(-1), this.#earlier.slice(0, -1), []);
  }

  /**
   * The viewport and the strength are settings, and stay. So does what has been measured.
   * @param {Work | undefined} remembered
   * @param {Work[]} earlier
   * @param {Work[]} later
   */
  #turnTo(remembered, earlier, later) {
    const { work } = this.#state;
    if (!remembered || this.#stem) return;
    Object.assign(work, remembered, { viewport: work.viewport, device: work.device, strength: work.strength, verdicts: work.verdicts });
    this.#keep(earlier, later);
  }

  /** On a new load of the page, the numbers of its elements mean nothing. */
  forgetElements() {
    const { work } = this.#state;
    const lose = (/** @type {Mark} */ mark) => (mark.region ? mark : { ...mark, element: null });
    [work.path, work.start, work.locks, work.separate] = [work.path, work.start, work.locks, work.separate].map((marks) => marks.map(lose));
    this.#stem = null;
    this.#keep([], []);
  }
}
