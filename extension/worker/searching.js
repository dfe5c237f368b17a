// The jobs that the user waits for: Optimize, Try another, a finding's fix, Only this one, and the check at other widths.

import { briefOf, goalOf, keptBy, noPath, noVariants, verdictOn } from "./state.js";

/** @import {Editor} from "./editing.js" */
/** @import {Measurer} from "./measuring.js" */
/** @import {Fix, State, Variant} from "./state.js" */

export class Searcher {
  /** Whether a search has started and has come to no end of its own. */
  unfinished = false;
  #state;
  #editor;
  #measurer;
  #publish;

  /**
   * @param {State} state
   * @param {Editor} editor
   * @param {Measurer} measurer
   * @param {() => void} publish
   */
  constructor(state, editor, measurer, publish) {
    this.#publish = publish;
    this.#state = state;
    this.#editor = editor;
    this.#measurer = measurer;
  }

  /** @param {boolean} several Look for variants unlike the one at hand. */
  optimize(several) {
    this.#run(async () => {
      const found = await this.#search(several);
      const parts = found && this.#adopted(found.variants, several);
      if (parts) this.#editor.change(parts);
    });
  }

  /** The next of the variants that have been found. */
  turn() {
    const { work } = this.#state;
    this.#editor.change(this.#showing(work.variants, (work.chosen + 1) % work.variants.length));
    this.#measurer.rescan(false, true);
  }

  /**
   * @param {Fix} fix
   * @param {{origin: string, finding: string}} about What to say of its path, and what it is for.
   * @param {boolean} [searches] Otherwise it only takes the path.
   */
  fix({ path, strength, first, hide }, about, searches = true) {
    const [state, { work }, measurer] = [this.#state, this.#state, this.#measurer];
    const unveils = String(hide) !== String(work.hide);
    if (!path.length) {
      if (unveils) this.#editor.change({ hide });
      return measurer.rescan(true);
    }
    state.job = { stage: "open", message: "", edits: "" };
    measurer.first(async () => {
      const marks = await measurer.server.ask("marks", { path }).catch((error) => {
        if (measurer.server.open) state.job = null;
        throw error;
      });
      const parts = { ...noPath(), ...noVariants(), ...about, path: marks?.path, start: [], strength: strength ?? work.strength, first, hide };
      // What is left of a finding is mended on top of its earlier fix.
      const edits = work.edits.map((edit) => (edit.on && about.finding && edit.goal === goalOf({ ...work, ...about }) ? { ...edit, goal: undefined } : edit));
      if (marks) this.#editor.change({ ...parts, edits });
      state.rates = null;
      if (unveils) measurer.rescan(true);
      this.#run(async () => {
        const found = marks && searches && (await this.#search(false));
        if (found) Object.assign(work, this.#adopted(found.variants, false));
      });
    });
  }

  /** Try the edits that are on in other windows, themes and states: together, and each by itself. */
  check() {
    const [state, measurer] = [this.#state, this.#measurer];
    const on = state.work.edits.filter((edit) => edit.on);
    this.#run(async () => {
      for (const edits of [on, ...on.map((edit) => [edit])]) {
        if (state.job?.stage === "cancel") return;
        if (verdictOn(state, edits)?.everywhere) continue;
        this.progressed("check", `Checking ${edits === on ? "the edits" : `edit ${on.indexOf(edits[0]) + 1} of ${on.length}`} at other widths`);
        this.#publish();
        await this.#cancellably(() => measurer.verify(edits, true));
      }
    });
  }

  /** @param {number} place The edit to keep to the path's own item. The search runs again, so that all is checked. */
  separate(place) {
    const [state, { work }, measurer] = [this.#state, this.#state, this.#measurer];
    const alone = work.edits[place].alone ?? [];
    this.#run(async () => {
      const marks = await measurer.server.ask("marks", { path: alone.map((mark) => mark.selector) });
      if (!marks) return;
      this.#editor.change({ separate: [...work.separate, ...marks.path] });
      let adopted = false;
      try {
        const found = await this.#search(false);
        adopted = Boolean(found && marks.path.some((/** @type {{element: number}} */ { element }) => !found.untouched.includes(element)));
        const parts = adopted && this.#adopted(found.variants, false);
        if ((adopted = Boolean(parts))) Object.assign(work, parts);
        else if (found) state.message = `Changing only ${alone[0].name} would break a rule or gain too little, so the edits stay as they were.`;
      } finally {
        if (!adopted) this.#editor.withdraw();
      }
    });
  }

  cancel() {
    if (!this.#state.job) return;
    this.#state.job.stage = "cancel";
    if (this.unfinished) this.#measurer.server.cancel();
  }

  /**
   * @param {string} stage
   * @param {string} message
   */
  progressed(stage, message) {
    const { job } = this.#state;
    if (job && job.stage !== "cancel") Object.assign(job, stage === "improved" ? { edits: message } : { stage, message });
  }

  /** @param {() => Promise<void>} job */
  #run(job) {
    const [state, measurer] = [this.#state, this.#measurer];
    state.job ??= { stage: "open", message: "", edits: "" };
    state.selection = null;
    measurer.first(async () => {
      try {
        await job();
      } finally {
        if (measurer.server.open) {
          state.job = null;
          measurer.rescan(false);
        }
      }
    });
  }

  /**
   * @param {boolean} several
   * @returns {Promise<any>} Null if the user cancelled.
   */
  async #search(several) {
    const state = this.#state;
    await this.#measurer.identify();
    const { path, start, locks, separate, strength, first, finding } = state.work;
    const asked = { path, start, locks, separate, strength, first, finding, several, kept: keptBy(state.work) };
    const found = state.job?.stage === "cancel" ? null : await this.#cancellably(() => this.#measurer.server.ask("optimize", asked));
    if (!found) state.message = "Cancelled. The page is as it was.";
    return found;
  }

  /** @param {() => Promise<any>} ask */
  async #cancellably(ask) {
    this.unfinished = true;
    const answer = await ask();
    this.unfinished = false;
    return answer;
  }

  /**
   * @param {Variant[]} variants
   * @param {number} chosen
   */
  #showing(variants, chosen) {
    const { work } = this.#state;
    const found = variants[chosen].edits.map((edit) => ({ ...edit, goal: goalOf(work) }));
    return { variants, chosen, edits: [...keptBy(work), ...found], after: true };
  }

  /**
   * @param {Variant[]} variants
   * @param {boolean} several
   * @returns {Partial<State["work"]> | null} Null if there is nothing new.
   */
  #adopted(variants, several) {
    const [state, { work }] = [this.#state, this.#state];
    /** @type {(part: Variant, whole: Variant) => boolean} Its switches already turn the one into the other. */
    const within = (part, whole) => part.edits.every((edit) => whole.edits.some((other) => other.description === edit.description));
    const known = several ? work.variants : [];
    const fresh = variants.filter((each) => each.edits.length && !known.some((other) => within(each, other)));
    if (fresh.length) this.#measurer.reveal(work.path.at(-1));
    if (fresh.length) return { ...this.#showing([...known, ...fresh], known.length), brief: briefOf(work), exhausted: several };
    state.fruitless = several ? ["No other approach helps this path."] : (variants[0].why ?? []);
    work.exhausted = several;
    return null;
  }
}
