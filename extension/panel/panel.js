// The side panel's controls. It holds no work of its own: it sends commands to the worker, and shows the state.

import { commandOf } from "../overlay/picking.js";
import { findingsOf, newState, stylesheetOf } from "../worker/state.js";
import { part } from "./parts.js";
import { stepped } from "./styling.js";
import { render } from "./view.js";

/** @import {Spot} from "../worker/state.js" */

/** Opened in a tab of its own, the panel works on the tab that `?tab=` names. */
const named = Number(new URLSearchParams(location.search).get("tab"));
const activeTab = async () => named || (await chrome.tabs.query({ active: true, currentWindow: true }))[0]?.id;
let here = await activeTab();
let state = newState();
/** @type {chrome.runtime.Port | null} */
let worker = null;
/** The commands sent on this connection that may change the state. */
let count = 0;

function connect() {
  const port = chrome.runtime.connect();
  count = 0;
  // A state from before the last command would turn a switch back under the user's hand.
  port.onMessage.addListener((news) => news.heard === count && render((state = news), here));
  // Chrome stops an idle worker, and may stop a busy one. Connecting wakes it, to say what became of the session.
  port.onDisconnect.addListener(() => (worker = ["starting", "live"].includes(state.phase) ? connect() : null));
  return port;
}

/**
 * @param {string} name
 * @param {unknown} [value]
 */
function send(name, value) {
  worker ??= connect();
  if (!["spotlight", "widen"].includes(name)) [count, part("live").ariaBusy] = [count + 1, "true"];
  worker.postMessage({ name, value, count });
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
  ...Object.fromEntries(["stop", "reset", "unpair", "measure", "undo", "redo", "clear", "optimize", "another", "suggested", "cancel", "discard", "dismiss", "follow", "check", "bolder"].map((name) => [name, () => send(name)])),
  start: () => send("start", here),
  switch: () => send("start", here),
  return: () => chrome.tabs.update(Number(state.tabId), { active: true }).then((tab) => tab && chrome.windows.update(tab.windowId, { focused: true })),
  "give-up": () => send("stop"),
  phone: () => send("device", state.work.device === "phone" ? null : "phone"),
  fix: (place) => send("fix", place),
  alone: (place) => send("alone", place),
  adjust: (place) => send("adjust", place),
  limit: (place) => send("limit", place),
  drop: (place) => send("release", { list: "edits", place }),
  unstart: (place) => send("release", { list: "start", place }),
  deselect: () => send("select", null),
  "by-hand": () => {
    const step = state.work.path[state.rates?.before.weakest ?? 0];
    send(step?.element == null ? "tool" : "select", step?.element == null ? "style" : step);
  },
  reorder: () => send("arrange", ((state.work.after && state.rates?.after) || state.rates?.before)?.better?.order ?? places()),
  up: nudge("up", -1),
  down: nudge("down", 1),
  remove: (place) => send("arrange", places().toSpliced(place, 1)),
  lock: (place) => send("lock", state.work.path[place]),
  unlock: (place) => send("release", { list: "locks", place }),
  rejoin: (place) => send("release", { list: "separate", place }),
  unhide: (place) => send("release", { list: "hide", place }),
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
  viewport: ({ value }) => (/^\d/.test(value) ? send("viewport", value.split("x").map(Number)) : send("device", value)),
  edit: ({ checked }, place) => send("edit", { place, on: checked }),
};

/** @type {Record<string, () => unknown>} */
const forms = {
  unpaired: () => send("pair", { code: part("code").value, tabId: here }),
  "by-list": () => part("component").value && send(commandOf(state.tool), { element: Number(part("component").value) }),
  "by-text": () => send("paste", part("css").value),
  "by-numbers": () => {
    const numbers = part("box").value.trim().split(/[\s,;x×]+/i).map(Number);
    send("region", numbers.length === 4 && numbers.every(Number.isFinite) ? numbers : [0, 0, 0, 0]);
  },
};

/** @type {(id: string) => [string, number]} */
const split = (id) => [id.replace(/-\d+$/, ""), Number(id.split("-").at(-1))];
const targetOf = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * What on the page a part of the panel stands for.
 * @param {Element} inside
 * @returns {Spot | null}
 */
function spotOf(inside) {
  const { work, audit } = state;
  if (inside.closest("#suggestion")) return { selector: audit?.fix?.path.filter((step) => !step.startsWith("text=")).join() };
  const item = inside.closest("#edits > li") ?? inside.closest("li");
  const place = [...(item?.parentElement?.children ?? [])].findIndex((each) => each === item);
  const [list, step, finding] = [item?.parentElement?.id, work.path[place], findingsOf(state)?.[place]];
  if (list === "edits") return { selector: work.edits[place]?.selector };
  if (list === "steps" && step) return step.region ? { boxes: [step.region] } : { element: step.element };
  // A finding's boxes are where things lie without the variant.
  if (list === "findings" && finding) return work.after && stylesheetOf(work) ? { selector: finding.selector } : { boxes: finding.boxes };
  return null;
}

let lit = "null";

/** @param {Spot | null} spot */
function light(spot) {
  if (JSON.stringify(spot) !== lit) send("spotlight", spot);
  lit = JSON.stringify(spot);
}

addEventListener("mouseover", (event) => light(spotOf(targetOf(event))));
addEventListener("focusin", (event) => targetOf(event).matches(":focus-visible") && light(spotOf(targetOf(event))));
addEventListener("focusout", () => light(spotOf([...document.querySelectorAll(":hover")].at(-1) ?? document.body)));
document.documentElement.addEventListener("mouseleave", () => light(null));

addEventListener("click", (event) => {
  const { control, colour, by } = targetOf(event).closest("button")?.dataset ?? {};
  if (control && state.selection) {
    // The next click may come before the worker's answer, and must step on from here.
    const value = (state.selection.values[control] = colour ?? stepped(state.selection, control, Number(by)));
    return send("restyle", { [control]: value });
  }
  const [name, place] = split(targetOf(event).closest("button")?.id ?? "");
  if (name in buttons) return buttons[name](place);
  const spot = targetOf(event).matches("input") ? null : spotOf(targetOf(event));
  if (spot) send("spotlight", { ...spot, reveal: true });
});
addEventListener("change", (event) => {
  const { dataset, type, value } = targetOf(event);
  if (dataset.control) return value && send("restyle", { [dataset.control]: type === "color" ? value : Number(value) });
  const [name, place] = split(targetOf(event).name || targetOf(event).id);
  inputs[name]?.(targetOf(event), place);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  forms[targetOf(event).id]();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && state.job) send("cancel");
  if (targetOf(event).matches("input:not([type]), [type=number], textarea") || event.altKey) return;
  const [letter, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  if (command && (letter === "z" || letter === "y")) send(letter === "y" || event.shiftKey ? "redo" : "undo");
  // The pointer may be over the page while the focus is still here.
  if (!command && (letter === "w" || letter === "n") && !targetOf(event).matches("select")) send("widen", letter === "w" ? 1 : -1);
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

chrome.tabs.onActivated.addListener(async () => {
  here = await activeTab();
  part("elsewhere").hidden = here === state.tabId;
});
send("opened", here);
