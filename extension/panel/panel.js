// The side panel's controls. It holds no work of its own: it sends commands to the worker, and shows the state.

import { newState, stylesheetOf } from "../worker/state.js";
import { part, render } from "./view.js";

/** Opened in a tab of its own, the panel works on the tab that `?tab=` names. */
const named = Number(new URLSearchParams(location.search).get("tab"));
const activeTab = async () => named || (await chrome.tabs.query({ active: true, currentWindow: true }))[0]?.id;
let here = await activeTab();
let state = newState();
/** @type {chrome.runtime.Port | null} */
let worker = null;

function connect() {
  const port = chrome.runtime.connect();
  port.onMessage.addListener((news) => render((state = news), here));
  // Chrome stops an idle worker, and may stop a busy one. Connecting wakes it, to say what became of the session.
  port.onDisconnect.addListener(() => (worker = ["starting", "live"].includes(state.phase) ? connect() : null));
  return port;
}

/**
 * @param {string} name
 * @param {unknown} [value]
 */
function send(name, value) {
  (worker ??= connect()).postMessage({ name, value });
}

/**
 * @param {string} id
 * @param {string} text
 */
async function copy(id, text) {
  const button = part(id);
  button.dataset.label ??= button.textContent;
  button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Could not copy");
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), 1500);
}

function download() {
  const href = URL.createObjectURL(new Blob([stylesheetOf(state.work) ?? ""], { type: "text/css" }));
  Object.assign(document.createElement("a"), { href, download: "variant.css" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const places = () => [...state.work.path.keys()];

/**
 * @param {number} from
 * @param {number} to
 */
function move(from, to) {
  if (to in state.work.path && to !== from) send("arrange", places().toSpliced(from, 1).toSpliced(to, 0, from));
}

/** @type {(name: string, step: number) => (place: number) => void} The keyboard's focus follows the step. */
const nudge = (name, step) => (place) => {
  part(`${name}-${place + step}`)?.focus();
  move(place, place + step);
};

/** @type {Record<string, (place: number) => unknown>} By the button's id, less the place that ends it in a list. */
const buttons = {
  ...Object.fromEntries(["stop", "reset", "unpair", "measure", "undo", "optimize", "another", "cancel", "discard"].map((name) => [name, () => send(name)])),
  start: () => send("start", here),
  switch: () => send("start", here),
  return: () => chrome.tabs.update(Number(state.tabId), { active: true }).then((tab) => tab && chrome.windows.update(tab.windowId, { focused: true })),
  "give-up": () => send("stop"),
  clear: () => send("arrange", []),
  reorder: () => send("arrange", ((state.work.after && state.rates?.after) || state.rates?.before)?.better?.order ?? places()),
  up: nudge("up", -1),
  down: nudge("down", 1),
  remove: (place) => send("arrange", places().toSpliced(place, 1)),
  lock: (place) => send("lock", state.work.path[place].element),
  unlock: (place) => send("unlock", place),
  copy: () => copy("copy", stylesheetOf(state.work) ?? ""),
  "copy-command": () => copy("copy-command", part("command").textContent),
  download,
  report: () => chrome.tabs.create({ url: "/report/report.html" }),
};

/** @type {Record<string, (input: HTMLInputElement, place: number) => unknown>} By the input's name or id. */
const inputs = {
  tool: ({ value }) => send("tool", value),
  strength: ({ value }) => send("strength", value),
  side: ({ value }) => send("after", value === "after"),
  layer: ({ value, checked }) => send("layers", { [value]: checked }),
  viewport: ({ value }) => send("viewport", value.split("x").map(Number)),
  edit: ({ checked }, place) => send("edit", { place, on: checked }),
};

/** @type {Record<string, () => unknown>} */
const forms = {
  unpaired: () => send("pair", { code: part("code").value, tabId: here }),
  "by-list": () => part("component").value && send(state.tool === "lock" ? "lock" : "pick", Number(part("component").value)),
  "by-numbers": () => {
    const numbers = part("box").value.trim().split(/[\s,;x×]+/i).map(Number);
    send("region", numbers.length === 4 && numbers.every(Number.isFinite) ? numbers : [0, 0, 0, 0]);
  },
};

/** @type {(id: string) => [string, number]} */
const split = (id) => [id.replace(/-\d+$/, ""), Number(id.split("-").at(-1))];
const targetOf = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target);

addEventListener("click", (event) => {
  const [name, place] = split(targetOf(event).closest("button")?.id ?? "");
  buttons[name]?.(place);
});
addEventListener("change", (event) => {
  const [name, place] = split(targetOf(event).name || targetOf(event).id);
  inputs[name]?.(targetOf(event), place);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  forms[targetOf(event).id]();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && state.job) send("cancel");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !targetOf(event).matches("input:not([type])")) send("undo");
});

const steps = part("steps");
const placeOf = (/** @type {Event} */ event) => (targetOf(event).closest("li")?.value ?? 0) - 1;
const highlight = (/** @type {number} */ place) => [...steps.children].forEach((item, at) => item.classList.toggle("target", at === place));
let dragged = -1;
steps.addEventListener("dragstart", (event) => (dragged = placeOf(event)));
steps.addEventListener("dragend", () => highlight((dragged = -1)));
steps.addEventListener("drop", (event) => move(dragged, placeOf(event)));
steps.addEventListener("dragover", (event) => {
  if (dragged < 0) return;
  event.preventDefault();
  highlight(placeOf(event));
});

chrome.tabs.onActivated.addListener(async () => render(state, (here = await activeTab())));
send("opened", here);
