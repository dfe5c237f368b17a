// The user's own edits: by hand, pasted, or made in DevTools. The server turns each change into a row.

/** @import {Rule} from "../overlay/inspecting.js" */
/** @import {Editor, Pick} from "./editing.js" */
/** @import {Measurer} from "./measuring.js" */
/** @import {State, Values} from "./state.js" */

export class Stylist {
  /** @type {Values | null} A control's latest value, until the server has time for it. */
  #waiting = null;
  #state;
  #editor;
  #measurer;

  /**
   * @param {State} state
   * @param {Editor} editor
   * @param {Measurer} measurer
   */
  constructor(state, editor, measurer) {
    this.#state = state;
    this.#editor = editor;
    this.#measurer = measurer;
  }

  /**
   * @param {Pick | null} pick
   * @param {number | null} [adjusted] The place of a proposed edit, which then takes the changes.
   */
  select(pick, adjusted = null) {
    const [state, { server }] = [this.#state, this.#measurer];
    if (!pick && adjusted === null) return void (state.selection = null);
    state.tool = "style";
    this.#measurer.first(async () => {
      const [known] = pick ? (await server.ask("identify", { elements: [pick.element] })).marks : [null];
      const mark = pick?.block ? { ...known, name: pick.name } : known;
      const found = await server.ask("select", { mark, adjusted, edits: state.work.edits, path: state.work.path });
      if (server.open) state.selection = found;
      if (adjusted !== null) this.#measurer.reveal(found.mark);
      this.#measurer.prepare();
    });
  }

  /** The rows have changed under the selection, as by Undo. */
  reselect() {
    const { selection } = this.#state;
    if (selection?.adjusted === null && selection.mark.element != null) this.select({ ...selection.mark, element: selection.mark.element, block: true });
    else this.#state.selection = null;
  }

  /** @param {Values} values */
  restyle(values) {
    const { selection } = this.#state;
    if (!selection) return;
    const earlier = selection.values;
    selection.values = { ...earlier, ...values };
    if (String(Object.keys(this.#waiting ?? {})) === String(Object.keys(values))) return void Object.assign(this.#waiting ?? {}, values);
    const own = (this.#waiting = values);
    this.#change("restyle", async () => {
      if (this.#waiting === own) this.#waiting = null;
      return { mark: selection.mark, adjusted: selection.adjusted, values: own };
    }).then((added) => {
      const colour = added?.hand?.values.colour;
      if (!added) selection.values = earlier;
      else if ("fill" in own && colour) selection.values = { ...selection.values, colour };
    });
  }

  /** @param {{element: number, order: number[]}} drop */
  move(drop) {
    this.#change("move", async () => drop);
  }

  /** @param {string} css */
  paste(css) {
    this.#change("paste", async () => ({ css })).then((added) => (this.#state.pasted += Number(Boolean(added))));
  }

  /** @param {() => Promise<Rule[]>} read What DevTools has changed. Without a rule, it was no change of style. */
  adopt(read) {
    this.#change("adopt", async () => {
      const rules = await read();
      if (!rules.length) this.#measurer.rescan(true);
      return rules.length ? { rules } : null;
    });
  }

  /** @param {() => Promise<Rule[]>} read What DevTools may have changed unnoticed. Most often that is nothing. */
  adoptAny(read) {
    this.#measurer.enqueue(async () => {
      const rules = await read();
      if (rules.length) this.adopt(async () => rules);
    });
  }

  /**
   * @param {string} request
   * @param {() => Promise<object | null>} asked
   * @returns {Promise<State["work"]["edits"][number] | undefined>} The new row.
   */
  #change(request, asked) {
    const [{ work }, measurer] = [this.#state, this.#measurer];
    this.#state.rating = true;
    return new Promise((resolve) => {
      measurer.first(async () => {
        try {
          const more = await asked();
          /** @type {(typeof work.edits)[]} */
          let [was, edits] = [];
          // The user may switch a row meanwhile. Only the place of an adjusted one would then be in doubt.
          do {
            was = work.edits;
            edits = more && (await measurer.server.ask(request, { edits: was, ...more }));
          } while (edits && work.edits !== was && typeof Reflect.get(more ?? {}, "adjusted") !== "number");
          if (edits && work.edits === was && JSON.stringify(edits) !== JSON.stringify(was)) this.#editor.change({ edits, after: true });
          resolve(edits?.find((edit) => !was.some(({ id }) => id === edit.id)) ?? edits?.at(-1));
        } finally {
          resolve(undefined);
          measurer.rescan(false);
        }
      });
    });
  }
}
