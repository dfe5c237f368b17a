// Keeps what the panel shows in step with one load of the page: its screen, its findings, the rates and each edit's verdict.

import { appliesHere, keyOf, searchOf, stylesheetOf, verdictOn } from "./state.js";

/** @import {Server} from "./server.js" */
/** @import {Edit, Mark, Rates, Screen, State} from "./state.js" */
/** @import {ChosenTab, Metrics} from "./tab.js" */

/** What scrolls the page, or takes edits off it for a moment, waits for a pause in the user's work. */
const PAUSE_MS = 700;
const MOST_VERDICTS = 80;

/**
 * @param {State["work"]} work
 * @returns {Metrics}
 */
export function desktopOf({ viewport: [width, height] }) {
  return { width, height, deviceScaleFactor: 0, mobile: false };
}

/** @type {(purpose: string) => NonNullable<State["audit"]>} */
const failed = (purpose) => ({ purpose, fix: null, findings: [], failed: true });

/** A request has made way for something that the user is waiting for. */
class Interrupted extends Error {}

export class Measurer {
  /** @type {Screen | null} Until the overlay has been sent it. */
  #screen = null;
  /** @type {{changed: boolean} | null} A scan is due; `changed` if earlier ones no longer hold. */
  #stale = null;
  #queue = Promise.resolve();
  #tasks = 0;
  /** How many of them the user is waiting for. */
  #urgent = 0;
  /** Whether the request that is running may be cancelled for those. */
  #yields = false;
  #refreshing = false;
  #pressed = false;
  #pause = 0;
  /** The stylesheet that is on the page. */
  #worn = "";
  #seeks = false;
  /** Whether an edit has just been judged for the first time. */
  #isNews = false;
  /** The stylesheet for which `state.remaining` is. */
  #audited = "";
  /** @type {Set<string>} The verdicts that could not be had on this page. */
  #refused = new Set();
  /** The message of the last measurement that failed. */
  #complaint = "";
  #state;
  #tab;
  #changed;

  /**
   * @param {Server} server
   * @param {ChosenTab} tab
   * @param {State} state
   * @param {() => void} changed Shows the state.
   */
  constructor(server, tab, state, changed) {
    this.server = server;
    this.#tab = tab;
    this.#state = state;
    this.#changed = () => server.open && changed();
  }

  /** Whether the server has the page, or is about to. */
  get busy() {
    return this.#tasks > 0;
  }

  get settled() {
    const { rating, rates } = this.#state;
    return !rating && !rates?.rough && !this.#unjudged && this.#audited === this.#toAudit && !this.#isUntried;
  }

  /** The overlay can place it only once the page is back where the user has scrolled to. */
  takeScreen() {
    if (this.busy) return null;
    const screen = this.#screen;
    this.#screen = null;
    return screen;
  }

  /**
   * The server works on one thing at a time.
   * @param {() => Promise<unknown>} task
   */
  enqueue(task) {
    this.#tasks++;
    return (this.#queue = this.#queue.then(async () => {
      if (this.server.open) await task().catch((error) => this.#complain(error));
      this.#tasks--;
      this.resume();
      this.#changed();
    }));
  }

  /**
   * For what the user is waiting for. Whatever can be done later makes way.
   * @param {() => Promise<unknown>} task
   */
  first(task) {
    clearTimeout(this.#pause);
    this.#urgent++;
    if (this.#yields) this.server.cancel();
    return this.enqueue(() => (this.#urgent--, task()));
  }

  /**
   * @param {string} name
   * @param {object} asked
   */
  async #askInPassing(name, asked) {
    if (this.#urgent) throw new Interrupted();
    this.#yields = true;
    const answer = await this.server.ask(name, asked).finally(() => (this.#yields = false));
    if (answer === null) throw new Interrupted();
    return answer;
  }

  /** @param {Error} error */
  #complain(error) {
    if (this.server.open && !(error instanceof Interrupted)) this.#state.message = error.message;
  }

  /**
   * @param {boolean} changed
   * @param {boolean} [seeks] Whether to bring the path into view.
   */
  rescan(changed, seeks = false) {
    const queued = this.#stale !== null;
    this.#stale = { changed: changed || Boolean(this.#stale?.changed) };
    this.#seeks ||= seeks;
    Object.assign(this.#state, { rating: true }, changed ? { audit: null } : {});
    if (queued) return;
    const scan = () => this.#scan().catch((error) => (error instanceof Interrupted ? this.rescan(false) : Promise.reject(error)));
    if (this.#shown === this.#worn) this.enqueue(scan);
    else this.first(scan);
  }

  get #shown() {
    const { work } = this.#state;
    return (work.after && stylesheetOf(work)) || "";
  }

  /** A page that has changed is first measured without its edits, so that they come and go only once. */
  async #scan() {
    const [state, { work }, changed] = [this.#state, this.#state, Boolean(this.#stale?.changed)];
    this.#stale = null;
    if (changed) {
      [this.#worn, this.#audited, state.remaining] = ["", "", null];
      this.#refused.clear();
      state.lifts = {};
      await this.#look(true);
      if (this.#shown && work.path.length) await this.server.ask("rate", { ...this.#visit, css: "", quick: false, ahead: true }).catch(() => {});
      if (this.#shown) await this.#audit();
    }
    const wears = this.#shown !== this.#worn;
    if (wears) await this.#wear();
    if (wears && !state.job) await this.#rate(false);
    if (wears || !changed) await this.#look(false);
    if (state.job) return;
    await this.#rate(false);
    await this.#audit();
  }

  async #wear() {
    const [{ work, selection }, css, seek] = [this.#state, this.#shown, this.#seeks];
    const follow = [...work.path, ...(selection ? [selection.mark] : [])].flatMap((mark) => mark.element ?? []);
    await this.server.ask("wear", { css, follow, seek });
    [this.#worn, this.#seeks] = [css, false];
  }

  /** @param {boolean} changed */
  async #look(changed) {
    const [state, { work }, { server }] = [this.#state, this.#state, this];
    const { device, hide } = work;
    const lost = this.#marks.filter((mark) => mark.element === null);
    try {
      if (changed) state.scale = await this.#tab.fit(device ? await server.ask("device", { device }) : desktopOf(work));
      const asked = { changed, scrolled: await this.#tab.isScrolled(), lost, device, hide };
      const { screen, found } = await (changed ? server.ask("scan", asked) : this.#askInPassing("scan", asked));
      lost.forEach((mark, place) => (mark.element = found[place]));
      [this.#screen, state.components, state.size] = [screen, screen.components, screen.size];
    } catch (error) {
      if (server.open && !(error instanceof Interrupted)) {
        Object.assign(state, { rates: null, rating: false });
        state.audit ??= failed("The page could not be measured. Press ↻ to try again.");
      }
      throw error;
    } finally {
      if (server.open) state.phase = "live";
    }
  }

  async #audit() {
    const [state, { server }] = [this.#state, this];
    if (state.audit || this.#stale) return;
    this.#changed();
    const audit = await server.ask("audit", { css: "" }).catch(({ message }) => failed(message));
    if (server.open && !(/** @type {{changed: boolean} | null} */ (this.#stale)?.changed)) state.audit = audit;
  }

  get #marks() {
    const { path, start, locks, separate } = this.#state.work;
    return [...path, ...start, ...locks, ...separate];
  }

  get #visit() {
    const { path, start, strength, edits } = this.#state.work;
    return { path, start, strength, edits: edits.map(({ selector, widths, on, finding, description }) => ({ selector, widths, on, finding, description })) };
  }

  get #unidentified() {
    return this.#marks.filter((mark) => mark.element != null && mark.selector === undefined);
  }

  /** Have the server name what was picked outside the components that it had listed. */
  async identify() {
    const [unknown, { work }] = [this.#unidentified, this.#state];
    if (!unknown.length) return;
    const { marks } = await this.server.ask("identify", { elements: unknown.map((mark) => mark.element) });
    unknown.forEach((mark, place) => Object.assign(mark, mark.block ? { selector: marks[place].selector } : marks[place]));
    const once = work.path.filter((step, place) => step.element == null || work.path.findIndex((each) => each.element === step.element) === place);
    if (once.length < work.path.length) work.path = once;
  }

  /** @param {boolean} pressed While the pointer is down, the page must stay where it is. */
  press(pressed) {
    this.#pressed = pressed;
    if (pressed) clearTimeout(this.#pause);
    else if (!this.settled) this.#quicklyThenFully();
  }

  /** An edit is about to be made, whose rate will need the page without it. */
  prepare() {
    const asked = { ...this.#visit, css: "", quick: false, ahead: true };
    if (asked.path.length && !this.#worn) this.enqueue(() => this.#askInPassing("rate", asked));
  }

  /** The path has changed. */
  refresh() {
    this.#state.rating = true;
    this.#quicklyThenFully();
  }

  #quicklyThenFully() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    this.first(async () => {
      this.#refreshing = false;
      await this.#rate(true);
    });
  }

  /** Go on with whatever is left to measure, after a pause. */
  resume() {
    clearTimeout(this.#pause);
    if (this.busy || this.settled || this.#pressed || !this.server.open) return;
    this.#pause = setTimeout(() => this.settled || this.busy || this.#state.job || this.enqueue(() => this.#catchUp()), PAUSE_MS);
  }

  async #catchUp() {
    const state = this.#state;
    if (state.rating || state.rates?.rough) await this.#rate(false);
    for (let edits; !state.rating && (edits = this.#unjudged); ) {
      this.#changed();
      const key = keyOf(state.work, edits);
      await this.verify(edits, false).catch((error) => (error instanceof Interrupted ? Promise.reject(error) : this.#refused.add(key)));
      this.#isNews = edits.length === 1;
    }
    this.#isNews = false;
    const [css, { audit }] = [this.#toAudit, state];
    if (!this.#isUntried && css === this.#audited) return;
    const found = await this.#askInPassing("audit", { css, rehearses: true }).catch((error) => (error instanceof Interrupted ? Promise.reject(error) : null));
    if (audit && (!css || !found)) audit.findings = found?.findings ?? audit.findings.map((each) => ({ ...each, untried: false }));
    [this.#audited, state.remaining] = [css, (css && found?.findings) || null];
  }

  /** The findings are listed at once, and their fixes tried afterwards. With edits, those that remain are tried. */
  get #isUntried() {
    return !this.#toAudit && Boolean(this.#state.audit?.findings.some((each) => each.untried));
  }

  /** The stylesheet that may have mended findings. */
  get #toAudit() {
    const { audit, work } = this.#state;
    return (audit?.findings.length && stylesheetOf(work)) || "";
  }

  /**
   * Each edit by itself and, after a new one, all together. One that is switched off is never put on the page.
   * That takes edits off the page, so it waits until the style controls are closed.
   */
  get #unjudged() {
    const [state, { work }] = [this.#state, this.#state];
    if (!work.path.length || !state.rates || state.selection) return undefined;
    const on = work.edits.filter((edit) => edit.on);
    const due = [...on.filter((edit) => appliesHere(edit, state)).map((edit) => [edit]), ...(this.#isNews && on.length && !searchOf(on) ? [on] : [])];
    return due.find((edits) => !verdictOn(state, edits) && !this.#refused.has(keyOf(work, edits)));
  }

  /**
   * Have the verifier judge some edits together, as `vflow compare` would.
   * @param {Edit[]} edits
   * @param {boolean} everywhere Also in other windows, themes and states.
   * @returns {Promise<boolean>} False if the user cancelled.
   */
  async verify(edits, everywhere) {
    const { work } = this.#state;
    const [key, css] = [keyOf(work, edits), stylesheetOf({ edits })];
    const asked = { ...this.#visit, css, everywhere, edit: edits.length === 1 ? edits[0] : null };
    const verdict = await (everywhere ? this.server.ask("verify", asked) : this.#askInPassing("verify", asked));
    if (!verdict) return false;
    const others = Object.entries(work.verdicts).filter(([other]) => other !== key);
    work.verdicts = Object.fromEntries([...others.slice(-MOST_VERDICTS), [key, verdict]]);
    if (key === keyOf(work, edits) && !verdictOn(this.#state, edits)) this.#refused.add(key); // the page changes by itself
    return true;
  }

  /** @param {boolean} quick Only if that does not disturb the page. */
  async #rate(quick) {
    const [state, { work }, { server }] = [this.#state, this.#state, this];
    if (quick && this.#unidentified.length) return;
    if (state.message === this.#complaint) state.message = "";
    let [{ path, start }, css, rates] = [work, stylesheetOf(work), null];
    try {
      await this.identify();
      [{ path, start }, css] = [work, stylesheetOf(work)];
      const asked = { ...this.#visit, css, quick };
      if (path.length && !(rates = await (quick ? server.ask("rate", asked) : this.#askInPassing("rate", asked)))) return;
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      this.#complain(/** @type {Error} */ (error));
      this.#complaint = state.message;
    }
    if (!server.open || path !== work.path || start !== work.start || css !== stylesheetOf(work)) return;
    const { pictures = {}, ...rest } = /** @type {Partial<Rates> & {pictures?: Record<string, string>}} */ (rates ?? {});
    if (rest.verdict) state.lifts[keyOf(work, work.edits.filter((edit) => edit.on))] = rest.verdict.lift;
    const shown = work.edits.map(({ id, selector, on }) => [id, (on && pictures[selector]) || state.pictures[id]]);
    Object.assign(state, { rates: rates && rest, rating: Boolean(this.#stale), pictures: Object.fromEntries(shown) });
    this.#changed();
  }

  /** @param {Mark | undefined} mark An edit may have moved the path off the screen, and a suggested path may lie anywhere. */
  reveal(mark) {
    const { element, region } = mark ?? {};
    this.#tab.spotlight({ element, boxes: region && [region], reveal: true, unlit: true }).catch(() => {});
  }
}
