// The shapes of what the worker, the panel and the overlay share, and the work that is kept for each address.

/** @typedef {[number, number, number, number]} Box x, y, width and height, in CSS pixels. */
/** @typedef {"path" | "style" | "start" | "lock" | "region" | "browse"} Tool */
/** @typedef {{path: boolean, heat: boolean, flow: boolean}} Layers */
/**
 * @typedef {object} Mark A step of the path, or a lock.
 * @property {string} name
 * @property {string | null} [selector] Missing until the server has identified it.
 * @property {boolean} [block] Whether it holds several components.
 * @property {number | null} [element] The injector's number for it on this load of the page; null if it is not found.
 * @property {Box} [region] From the top of the page.
 */
/** @typedef {{element: number, name: string, kind: string, selector: string | null, box: Box}} Component */
/**
 * @typedef {object} Screen What shows where the tab is scrolled to.
 * @property {[number, number]} size
 * @property {Component[]} components
 * @property {string} heat A PNG, in base 64. Empty for a blank screen.
 * @property {{frames: Box[], labels: {text: string, box: Box}[], arrows: {line: number[][], head: number[][]}[]}} flow
 */
/**
 * @typedef {object} Forecast
 * @property {number} rate
 * @property {string} name What the rate is called.
 * @property {string} text
 * @property {string} detail
 * @property {string[]} steps The chance of each.
 * @property {number} weakest
 * @property {string | null} thief What takes the gaze at the weakest step.
 * @property {{order: number[], text: string} | null} better A likelier order of the same steps.
 * @property {string[]} notes
 */
/** @typedef {{key: string, serious: boolean, text: string, help: string}} Problem */
/**
 * @typedef {object} Verdict What `vflow compare` says of a stylesheet.
 * @property {number} before The rate of the page without it.
 * @property {number} lift
 * @property {string} text The lift in words.
 * @property {string} rate
 * @property {Problem[]} problems
 * @property {boolean} everywhere Whether other windows, themes and states were tried too.
 * @property {number[]} [widths] Those that were.
 * @property {Edit | null} [safe] The edit, kept to where it has no serious problem.
 */
/**
 * @typedef {object} Rates
 * @property {Forecast} before
 * @property {Forecast | null} after
 * @property {Verdict | null} verdict On the edits that are on, with only the problems that a photograph shows.
 * @property {boolean} [rough] The verifier has yet to confirm them.
 * @property {string[]} [warnings]
 * @property {string | null} [command]
 */
/** @typedef {Record<string, string | number>} Values By the names of CONTROLS in vflow_live/studio/styling.py. */
/**
 * @typedef {object} Edit A row of the panel: a stylesheet with a source.
 * @property {string} id A fingerprint of its CSS.
 * @property {"proposed" | "adjusted" | "hand" | "devtools" | "pasted"} source
 * @property {string} description
 * @property {string} css
 * @property {string} selector Matches what it changes.
 * @property {(number | null)[]} widths The least and the greatest at which it applies.
 * @property {string} detail Those in words.
 * @property {boolean} on
 * @property {string[]} [notes]
 * @property {string} [finding] The key of the one that it is to mend.
 * @property {string} [goal] A later search with the same goal replaces it; see `goalOf`.
 * @property {{css: string, count: number, command: string, widths: number[]}} [search] The variant that it is one edit of.
 * @property {{lift: number, text: string}} [among] What it adds to the rest of that variant.
 * @property {number} [place] In that variant's stylesheet.
 * @property {Mark[]} [alone] If it changes parallel items, those that the path is about.
 * @property {{values: Values, kind: string}} [hand] What the server needs to change it again.
 */
/** @typedef {{edits: Edit[], approach: string, why?: string[]}} Variant `why` says why it is empty, if it is. */
/**
 * @typedef {object} Selection What the style controls work on.
 * @property {Mark} mark
 * @property {number | null} adjusted The place of the proposed edit that takes the changes.
 * @property {number} count How many elements change with it.
 * @property {Values} values
 * @property {{colours: string[], sizes: number[], weights: number[], spaces: number[]}} offers The site's own values.
 */
/** @typedef {{path: string[], strength: string | null, first: boolean, hide: string[]}} Fix A job, by its selectors. */
/**
 * @typedef {object} Finding
 * @property {string} key
 * @property {string} severity
 * @property {string} message
 * @property {string} consequence
 * @property {string} selector
 * @property {Box[]} boxes
 * @property {boolean} untried Whether it has yet to be seen if an edit can remove it.
 * @property {Fix | null} fix
 * @property {string} help What to do, if no edit can.
 */
/** @typedef {{purpose: string, steps?: string[], fix: Fix | null, findings: Finding[], failed?: boolean}} Audit `purpose` is the suggested path in words, or why there is none. */
/** @typedef {{selector?: string, element?: number | null, boxes?: Box[], reveal?: boolean, unlit?: boolean}} Spot What to light up, or scroll to, or both. */
/**
 * @typedef {object} Work What is kept for an address until Reset.
 * @property {number} format
 * @property {Mark[]} path
 * @property {Mark[]} start At most one: where visitors begin.
 * @property {Mark[]} locks
 * @property {Mark[]} separate What is edited without the items parallel to it.
 * @property {string[]} hide Selectors of banners that are taken away.
 * @property {boolean} first Whether the first step is also to be seen first.
 * @property {string} origin Where the path comes from, unless the user drew it.
 * @property {string} strength
 * @property {[number, number]} viewport Of a desktop.
 * @property {string | null} device "phone" or "tablet", in its place.
 * @property {string} finding The key of the one that the path was suggested for.
 * @property {Edit[]} edits
 * @property {Record<string, Verdict>} verdicts By `keyOf`.
 * @property {Variant[]} variants Those of the latest search, for Try another.
 * @property {number} chosen
 * @property {boolean} after Whether the edits are showing.
 * @property {boolean} exhausted Whether Try another has searched already.
 * @property {string} brief What the variants were made for; see `briefOf`.
 */
/**
 * @typedef {object} State All that the panel shows.
 * @property {"unpaired" | "idle" | "starting" | "live"} phase
 * @property {string} message
 * @property {number | null} tabId
 * @property {string} title
 * @property {number} scale How far the viewport is shrunk to fit the tab.
 * @property {[number, number]} size Of the page's first screen.
 * @property {Tool} tool
 * @property {Layers} layers
 * @property {Work} work
 * @property {Component[]} components
 * @property {Rates | null} rates
 * @property {boolean} rating The rates are for an earlier path or page.
 * @property {boolean} settled Whether nothing is left to measure.
 * @property {Record<string, string>} pictures A close-up of each edit, by its id. They are never stored.
 * @property {Record<string, number>} lifts Of the edits that have been on the page together, by `keyOf`.
 * @property {Selection | null} selection
 * @property {number} pasted How many stylesheets have been taken.
 * @property {string[] | null} fruitless Why the latest search found nothing.
 * @property {Audit | null} audit Of the page without the edits.
 * @property {Finding[] | null} remaining The findings on the page with them.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {{stage: string, message: string, edits: string} | null} job
 */

const FORMAT = 2;
export const LONGEST_PATH = 12;
const SAME_RATE = 0.01;

/** @returns {Work} */
export function newWork() {
  return { format: FORMAT, strength: "normal", viewport: [1280, 800], device: null, start: [], locks: [], hide: [], verdicts: {}, ...noPath(), ...noEdits() };
}

export function noVariants() {
  return { variants: [], chosen: 0, exhausted: false, brief: "" };
}

export function noEdits() {
  return { edits: [], after: true, ...noVariants() };
}

export function noPath() {
  return { path: [], separate: [], first: false, origin: "", finding: "" };
}

/** @returns {State} */
export function newState() {
  const tab = { tabId: null, title: "", scale: 1, components: [], rates: null, rating: false, settled: false, audit: null, remaining: null, job: null };
  const editing = { pictures: {}, lifts: {}, selection: null, pasted: 0, fruitless: null };
  const drawing = { layers: { path: true, heat: false, flow: false }, canUndo: false, canRedo: false };
  return { phase: "idle", message: "", tool: "path", size: [0, 0], work: newWork(), ...drawing, ...editing, ...tab };
}

const namesOf = (/** @type {Mark[]} */ marks) => marks.map((mark) => mark.region ?? mark.selector ?? mark.name);

/** @param {Work} work */
export function goalOf({ finding, device }) {
  return `${device ?? "desktop"} ${finding}`;
}

/**
 * The edits that a search keeps and builds on.
 * @param {Work} work
 */
export function keptBy(work) {
  return work.edits.filter((edit) => edit.goal !== goalOf(work));
}

/** @param {Work} work */
export function briefOf(work) {
  const { path, locks, strength, viewport, device, separate, hide, first, start } = work;
  const kept = keptBy(work).flatMap((edit) => (edit.on ? edit.id : []));
  const rarer = separate.length || hide.length || first ? [namesOf(separate), hide, first] : [];
  return JSON.stringify([namesOf(path), namesOf(locks), strength, device ?? viewport, ...rarer, ...namesOf(start), ...kept]);
}

/**
 * The edits that are switched on, in their order; null if there is no edit. A whole variant keeps its own text.
 * @param {{edits: Edit[]}} work
 */
export function stylesheetOf({ edits }) {
  const on = edits.filter((edit) => edit.on);
  const texts = on.map(({ search, css }) => {
    if (!search) return css;
    const own = on.filter((other) => other.search?.css === search.css).sort((a, b) => Number(a.place) - Number(b.place));
    return own.length === search.count ? search.css : own.map((edit) => edit.css).join("\n");
  });
  return edits.length ? [...new Set(texts)].join("\n") : null;
}

/**
 * @param {Edit} edit
 * @param {State} state
 */
export function appliesHere({ widths: [least, most] }, { size: [width] }) {
  return width >= (least ?? 0) && width <= (most ?? Infinity);
}

/**
 * The search whose whole variant these edits are, if there is one. It has checked them at other widths.
 * @param {Edit[]} edits
 */
export function searchOf(edits) {
  const search = edits[0]?.search;
  return search && stylesheetOf({ edits }) === search.css ? search : null;
}

/**
 * @param {Work} work
 * @param {Edit[]} edits
 */
export function keyOf({ path, start, hide, device, viewport }, edits) {
  return JSON.stringify([edits.map((edit) => edit.id), namesOf(path), namesOf(start), hide, device ?? viewport]);
}

/**
 * A verdict outlasts a reload, unless the page's own rate shows that it has changed.
 * @param {State} state
 * @param {Edit[]} edits
 */
export function verdictOn({ work, rates }, edits) {
  const verdict = work.verdicts[keyOf(work, edits)];
  return rates && verdict && Math.abs(verdict.before - rates.before.rate) <= SAME_RATE * verdict.before ? verdict : null;
}

/**
 * What an edit adds to the others that are on or else to those before it, if the page has been rated both ways.
 * @param {State} state
 * @param {Edit} edit
 */
export function addedBy({ work, lifts }, edit) {
  const on = work.edits.filter((each) => each.on);
  const liftOf = (/** @type {Edit[]} */ edits) => (edits.length ? lifts[keyOf(work, edits)] : 1);
  const added = [on, on.slice(0, on.indexOf(edit) + 1)].map((edits) => liftOf(edits) / liftOf(edits.filter((each) => each !== edit)));
  return edit.on ? added.find((lift) => lift > 0 && lift < 1000) : undefined;
}

/**
 * What holds for the edits that are on, beyond the problems that each has by itself.
 * One that showed only with all of them together stays until those that are left have been checked as far.
 * @param {State} state
 */
export function notesOf(state) {
  const { edits } = state.work;
  const on = edits.filter((edit) => edit.on);
  const [together, whole] = [verdictOn(state, on), verdictOn(state, edits)];
  /** @type {(verdict: Verdict | null | undefined, among: Edit[]) => Problem[]} */
  const jointIn = (verdict, among) => verdict?.problems.filter(({ key }) => !among.some((edit) => verdictOn(state, [edit])?.problems.some((own) => own.key === key))) ?? [];
  const joint = jointIn(together ?? state.rates?.verdict, on);
  const isOpen = on.length > 1 && (!together || (whole?.everywhere && !together.everywhere));
  const earlier = isOpen ? jointIn(whole, edits).filter(({ key }) => !joint.some((each) => each.key === key)) : [];
  const problems = [...joint.map(({ text }) => `${text}.`), ...earlier.map(({ text }) => `With all edits on: ${text}.`)];
  return on.length ? [...new Set([...problems, ...(state.rates?.warnings ?? []), ...on.flatMap((edit) => edit.notes ?? [])])] : [];
}

/**
 * The page's findings as they stand with the edits, and then any that the edits bring.
 * @param {State} state
 * @returns {Finding[] | null}
 */
export function findingsOf({ audit, remaining }) {
  if (!audit || !remaining) return audit?.findings ?? null;
  const own = audit.findings.map((was) => remaining.find(({ key }) => key === was.key) ?? { ...was, severity: "mended" });
  return [...own, ...remaining.filter((each) => !own.includes(each))];
}

/**
 * Format 1 had no edits but those of the chosen variant.
 * @param {any} kept
 * @returns {Work}
 */
function fromFormat1(kept) {
  const work = { ...newWork(), ...kept, format: FORMAT };
  const variants = kept.variants.map((/** @type {any} */ { css, edits, command, approach, notes, rateNotes = [] }, /** @type {number} */ number) => ({
    approach,
    edits: edits.map((/** @type {any} */ edit, /** @type {number} */ place) => ({
      ...{ place, ...edit, id: `${number}-${place}`, source: "proposed", goal: goalOf(work) },
      ...{ widths: [edit.min_width ?? null, edit.max_width ?? null], detail: edit.detail.split(" · ").at(-1) },
      notes: notes.filter((/** @type {string} */ note) => !rateNotes.includes(note)),
      search: { css, count: edits.length, command, widths: [] },
    })),
  }));
  return { ...work, variants, edits: variants[kept.chosen]?.edits ?? [] };
}

/**
 * An address without a fragment that only scrolls. One that routes, as in `#/inbox`, names another page.
 * @param {string} url
 */
export function pageOf(url) {
  return url.replace(/#(?![/!]).*/, "");
}

/**
 * An address may hold a secret, so only its hash is stored.
 * @param {string} page
 */
async function storageKey(page) {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(page));
  return `work ${hex(hash)}`;
}

/** @param {ArrayBuffer} bytes */
export function hex(bytes) {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} page
 * @returns {Promise<Work>}
 */
export async function loadWork(page) {
  const key = await storageKey(page);
  const kept = /** @type {Work | undefined} */ ((await chrome.storage.local.get(key))[key]);
  return kept?.format === FORMAT ? { ...newWork(), ...kept } : kept?.format === 1 ? fromFormat1(kept) : newWork();
}

/** Writes keep their order, though hashing does not. */
let writing = Promise.resolve();

/**
 * @param {string} page
 * @param {Work | null} work Null forgets it.
 */
export function saveWork(page, work) {
  const write = async () => {
    const key = await storageKey(page);
    await (work ? chrome.storage.local.set({ [key]: work }) : chrome.storage.local.remove(key));
  };
  return (writing = writing.then(write, write));
}
