// Work on one tab, from Start until something ends it: follows its loads, and carries out the user's commands.

import { Editor } from "./editing.js";
import { Measurer, desktopOf } from "./measuring.js";
import { Searcher } from "./searching.js";
import { Server, connect } from "./server.js";
import { findingsOf, loadWork, newWork, notesOf, pageOf, saveWork, searchOf, stylesheetOf, verdictOn } from "./state.js";
import { Stylist } from "./styling.js";
import { ChosenTab } from "./tab.js";

/** @import {Rule} from "../overlay/inspecting.js" */
/** @import {Layers, State, Tool} from "./state.js" */
/** @typedef {{measurer: Measurer, searcher: Searcher, stylist: Stylist}} Crew */

const DRAWING = ["pick", "sketch", "region", "arrange", "lock", "begin", "undo", "redo"];
const EDITING = [...DRAWING, "release", "edit", "limit", "discard", "clear"];
const DURING_A_JOB = ["cancel", "layers", "inspected"];
const FROM_OVERLAY = [...DRAWING, "tool", "scrolled", "pressed", "select", "move", "inspected", "unsure"];
const RELOADED = "The page was reloaded, which stopped the search. Your path is kept: press Optimize to run it again.";

export class Session {
  /** @type {Crew | null} One for each load of the page. */
  #crew = null;
  #loads = 0;
  #page = "";
  #over = false;
  #state;
  #publish;
  #fail;
  #editor;

  /**
   * @param {number} tabId
   * @param {State} state
   * @param {() => void} publish Tells the panel of a new state.
   * @param {(cause: Error) => void} fail Ends the session.
   */
  constructor(tabId, state, publish, fail) {
    this.#state = state;
    this.#publish = publish;
    this.#fail = (/** @type {Error} */ cause) => this.#over || fail(cause);
    this.#editor = new Editor(state);
    this.tab = new ChosenTab(tabId, {
      navigated: (url, fresh) => this.#navigated(url, fresh),
      crashed: () => this.#fail(new Error("The tab crashed.")),
      told: (message) => this.#told(message),
    });
  }

  async start() {
    (await connect()).close(); // without a server, the tab is better left alone
    this.#page = pageOf(await this.tab.attach());
    this.#state.work = await loadWork(this.#page);
    await this.tab.fit(desktopOf(this.#state.work));
    this.#load();
  }

  /** @param {boolean} forget */
  async end(forget) {
    this.#over = true;
    this.#crew?.measurer.server.close();
    await this.tab.detach();
    if (forget) await saveWork(this.#page, null);
  }

  /** Begin on a new document, with a new connection, so that nothing meant for the last one reaches it. */
  async #load() {
    const [state, load] = [this.#state, ++this.#loads];
    const outdated = () => this.#over || load !== this.#loads;
    // The search may have failed on the vanishing document a moment before the browser told us of the new one.
    const interrupted = state.job || (this.#crew?.searcher.unfinished && (state.rating || !state.rates)) || (state.phase === "starting" && state.message);
    this.#crew?.measurer.server.close();
    this.#editor.forgetElements();
    Object.assign(state, { phase: "starting", message: interrupted ? RELOADED : "", job: null, components: [], rating: true, settled: false, selection: null });
    this.#publish();
    try {
      state.title = await this.tab.enter();
      const socket = await connect();
      if (outdated()) return socket.close();
      const server = new Server(socket, {
        command: (method, params) => this.tab.relay(method, params),
        progress: (stage, message) => {
          this.#crew?.searcher.progressed(stage, message);
          this.#publish();
        },
        lost: (message) => this.#fail(new Error(message)),
      });
      const measurer = new Measurer(server, this.tab, state, () => this.#changed());
      this.#crew = { measurer, searcher: new Searcher(state, this.#editor, measurer, this.#publish), stylist: new Stylist(state, this.#editor, measurer) };
      measurer.rescan(true);
    } catch (error) {
      if (!outdated()) this.#fail(/** @type {Error} */ (error));
    }
  }

  /**
   * @param {string} url
   * @param {boolean} fresh A new document, not a script's change to the address. Scripts often rewrite the query.
   */
  #navigated(url, fresh) {
    if (!this.#page) return;
    const [now, then] = [pageOf(url), this.#page].map((page) => (fresh ? page : page.replace(/\?[^#]*/, "")));
    if (now !== then) this.#fail(new Error(`The tab went to another page${this.#state.job ? ", which stopped the search" : ""}.`));
    else if (fresh) this.#load();
  }

  /** @param {{name: string, value?: unknown}} message */
  async #told({ name, value }) {
    if (FROM_OVERLAY.includes(name)) this.command(name, value);
    else if (name === "left" && !this.#over) this.#load();
    else if (name === "alive") await Promise.allSettled([this.tab.renew(), this.#keepViewport(value)]);
  }

  /** @param {unknown} size What the page reports. */
  async #keepViewport(size) {
    const [state, measurer] = [this.#state, this.#crew?.measurer];
    if (!measurer || measurer.busy || state.phase !== "live") return;
    if (await this.tab.reclaim(size, state.size)) return measurer.rescan(true);
    const scale = await this.tab.fit();
    if (scale === state.scale) return;
    state.scale = scale;
    this.#publish();
  }

  /**
   * @param {string} name
   * @param {any} value
   */
  command(name, value) {
    const [state, crew] = [this.#state, this.#crew];
    if (!crew || state.phase !== "live") return;
    if (name === "spotlight" || name === "widen") return void this.tab[name](value).catch(() => {});
    if (name === "pressed") return crew.measurer.press(value);
    if (name === "unsure") return crew.stylist.adoptAny(() => this.tab.takeForeign());
    if (state.job && !DURING_A_JOB.includes(name)) return;
    if (name !== "scrolled") [state.message, state.fruitless] = ["", null];
    if (EDITING.includes(name)) this.#edit(name, value, crew);
    else Reflect.get(this.#commands(crew), name)?.(value);
    crew.measurer.resume();
    this.#changed();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {Crew} crew
   */
  #edit(name, value, { measurer, stylist }) {
    const [state, { work }] = [this.#state, this.#state];
    const shown = () => work.after && stylesheetOf(work);
    const [hide, css, edits] = [String(work.hide), shown(), work.edits];
    Reflect.apply(Reflect.get(this.#editor, name), this.#editor, [value]);
    if (hide !== String(work.hide) || css !== shown()) measurer.rescan(hide !== String(work.hide));
    else measurer.refresh();
    if (edits !== work.edits) stylist.reselect();
    if (name === "begin") state.tool = "path";
  }

  /** @param {Crew} crew */
  #commands({ measurer, searcher, stylist }) {
    const [state, { work, audit }] = [this.#state, this.#state];
    /** @type {(parts: Partial<State["work"]>) => void} */
    const afresh = (parts) => {
      Object.assign(work, parts);
      state.selection = null;
      measurer.rescan(true);
    };
    const suggested = { origin: "Suggested path", finding: "" };
    return {
      tool: (/** @type {Tool} */ tool) => {
        if (state.tool === "browse" && tool !== "browse") measurer.rescan(true);
        [state.tool, state.selection] = [tool, null];
      },
      layers: (/** @type {Partial<Layers>} */ layers) => Object.assign(state.layers, layers),
      strength: (/** @type {string} */ strength) => (work.strength = strength),
      viewport: (/** @type {[number, number]} */ viewport) => afresh({ viewport, device: null }),
      device: (/** @type {string | null} */ device) => afresh({ device }),
      measure: () => afresh({ verdicts: {} }),
      after: (/** @type {boolean} */ after) => {
        work.after = after;
        measurer.rescan(false, true);
      },
      scrolled: () => measurer.rescan(false),
      optimize: () => searcher.optimize(false),
      bolder: () => {
        work.strength = "bold";
        searcher.optimize(false);
      },
      another: () => (work.exhausted ? searcher.turn() : searcher.optimize(true)),
      suggested: () => audit?.fix && searcher.fix(audit.fix, suggested),
      follow: () => audit?.fix && searcher.fix(audit.fix, suggested, false),
      fix: (/** @type {number} */ place) => {
        const finding = findingsOf(state)?.[place];
        if (finding?.fix) searcher.fix(finding.fix, { origin: "Suggested for a finding", finding: finding.key });
      },
      alone: (/** @type {number} */ place) => searcher.separate(place),
      check: () => searcher.check(),
      cancel: () => searcher.cancel(),
      select: stylist.select.bind(stylist),
      adjust: (/** @type {number} */ place) => stylist.select(null, place),
      restyle: stylist.restyle.bind(stylist),
      move: stylist.move.bind(stylist),
      paste: stylist.paste.bind(stylist),
      inspected: (/** @type {Rule[]} */ rules) => stylist.adopt(async () => (rules.length ? rules : this.tab.takeForeign())),
    };
  }

  /** Show the state everywhere, and keep the work. */
  #changed() {
    const measurer = this.#crew?.measurer;
    if (this.#over || !measurer) return;
    const { work, tool, layers, rates, job, selection } = this.#state;
    const weakest = ((work.after && rates?.after) || rates?.before)?.weakest ?? -1;
    const marks = { path: work.path, locks: work.locks, start: work.start, selected: selection?.mark ?? null };
    const drawing = { tool, layers, ...marks, weakest, searching: Boolean(job), screen: measurer.takeScreen() };
    this.#state.settled = measurer.settled && !measurer.busy;
    this.#publish();
    this.tab.draw(drawing, !measurer.busy && !job).catch(() => {});
    saveWork(this.#page, JSON.stringify(work) === JSON.stringify(newWork()) ? null : work).catch(() => {
      this.#state.message = "The browser has no room to keep this work. Reset some other pages.";
      this.#publish();
    });
  }

  /** @returns {Promise<{html: string} | {error: string}>} The report on the edits that are switched on. */
  async report() {
    const [state, { work }, measurer] = [this.#state, this.#state, this.#crew?.measurer];
    let html = "";
    await measurer?.first(async () => {
      const { path, start, edits } = work;
      const on = edits.filter((edit) => edit.on);
      const checked = verdictOn(state, on)?.everywhere ? verdictOn(state, on) : null;
      const widths = (checked ?? searchOf(on))?.widths ?? [];
      const notes = [...(checked?.problems.map(({ text }) => `${text}.`) ?? []), ...notesOf(state)];
      if (!checked && !searchOf(on)) notes.unshift("These edits have not been checked together at other widths.");
      ({ html } = await measurer.server.ask("report", { path, start, edits, css: stylesheetOf(work), widths, notes }));
    });
    return html ? { html } : { error: state.message };
  }
}
